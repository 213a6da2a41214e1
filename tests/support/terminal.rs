//! The explorer on a pseudo-terminal, with an emulator that shows what a person would see.

use std::io::{Read, Write};
use std::path::Path;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use rustix::process::Signal;

use super::process::{BINARY, PATIENCE, send_signal, wait_for, words};

pub const RIGHT: &str = "\x1b[C";
pub const DOWN: &str = "\x1b[B";

/// A screen that has not changed for this long has settled.
const STILLNESS: Duration = Duration::from_millis(250);

struct Shown {
    emulator: vt100::Parser,
    bytes: Vec<u8>,
}

/// Shared with the thread that reads the program's output.
struct Display {
    shown: Mutex<Shown>,
    changed: Condvar,
}

impl Display {
    fn new(columns: u16, rows: u16) -> Self {
        let emulator = vt100::Parser::new(rows.try_into().unwrap(), columns.try_into().unwrap(), 0);
        let shown = Shown {
            emulator,
            bytes: vec![],
        };
        Self {
            shown: Mutex::new(shown),
            changed: Condvar::new(),
        }
    }

    fn lock(&self) -> MutexGuard<'_, Shown> {
        self.shown.lock().unwrap()
    }

    fn show_all(&self, mut output: impl Read) {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = output.read(&mut buffer) {
            let mut shown = self.lock();
            shown.emulator.process(&buffer[..length]);
            shown.bytes.extend_from_slice(&buffer[..length]);
            self.changed.notify_all();
        }
    }

    fn comes_to_show(&self, holds: impl Fn(&vt100::Screen) -> bool) -> bool {
        let is_missing = |shown: &mut Shown| !holds(shown.emulator.screen());
        let waited = self
            .changed
            .wait_timeout_while(self.lock(), PATIENCE, is_missing);
        let (_shown, wait) = waited.unwrap();
        !wait.timed_out()
    }

    fn changes_within(&self, time: Duration) -> bool {
        let (_shown, wait) = self.changed.wait_timeout(self.lock(), time).unwrap();
        !wait.timed_out()
    }
}

pub struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    display: Arc<Display>,
}

fn size(columns: u16, rows: u16) -> PtySize {
    PtySize {
        rows,
        cols: columns,
        ..PtySize::default()
    }
}

impl Terminal {
    pub fn explore(folder: &Path, arguments: &str, columns: u16, rows: u16) -> Self {
        let mut command = vec![BINARY.to_owned()];
        command.extend(words(arguments));
        Self::start(folder, command, columns, rows)
    }

    /// `words` are a program and its arguments.
    pub fn start(folder: &Path, words: Vec<String>, columns: u16, rows: u16) -> Self {
        let pair = native_pty_system().openpty(size(columns, rows)).unwrap();
        let mut command = CommandBuilder::from_argv(words.into_iter().map(Into::into).collect());
        command.cwd(folder);
        command.env("TERM", "xterm-256color");
        command.env_remove("NO_COLOR");
        let child = pair.slave.spawn_command(command).unwrap();
        let display = Arc::new(Display::new(columns, rows));
        let output = pair.master.try_clone_reader().unwrap();
        let readers_display = display.clone();
        std::thread::spawn(move || readers_display.show_all(output));
        Self {
            child,
            keyboard: pair.master.take_writer().unwrap(),
            master: pair.master,
            display,
        }
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Columns and rows count from 0.
    pub fn click(&mut self, column: usize, row: usize) -> &mut Self {
        self.press(&format!(
            "\x1b[<0;{0};{1}M\x1b[<0;{0};{1}m",
            column + 1,
            row + 1
        ))
    }

    pub fn resize(&mut self, columns: u16, rows: u16) -> &mut Self {
        let mut shown = self.display.lock();
        let screen = shown.emulator.screen_mut();
        screen.set_size(rows.try_into().unwrap(), columns.try_into().unwrap());
        drop(shown);
        self.master.resize(size(columns, rows)).unwrap();
        self
    }

    pub fn screen(&self) -> vt100::Screen {
        self.display.lock().emulator.screen().clone()
    }

    pub fn text(&self) -> String {
        text_of(&self.screen())
    }

    /// Everything that the program has written.
    pub fn output(&self) -> String {
        String::from_utf8_lossy(&self.display.lock().bytes).into_owned()
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, holds: impl Fn(&vt100::Screen) -> bool) -> &mut Self {
        let has_come = self.display.comes_to_show(holds);
        assert!(has_come, "waited in vain for {what}:\n{}", self.text());
        self
    }

    #[track_caller]
    pub fn sees(&mut self, text: &str) -> &mut Self {
        self.until(&format!("\"{text}\""), |screen| {
            text_of(screen).contains(text)
        })
    }

    /// All these texts on one line.
    #[track_caller]
    pub fn sees_line(&mut self, texts: &[&str]) -> &mut Self {
        self.until(&format!("{texts:?}"), |screen| {
            text_of(screen)
                .lines()
                .any(|line| texts.iter().all(|text| line.contains(text)))
        })
    }

    #[track_caller]
    pub fn misses(&mut self, text: &str) -> &mut Self {
        self.until(&format!("\"{text}\" to go"), |screen| {
            !text_of(screen).contains(text)
        })
    }

    /// The screen, once it has stopped changing.
    pub fn settled(&mut self) -> String {
        self.misses("planning…");
        while self.display.changes_within(STILLNESS) {}
        self.text()
    }

    pub fn process(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    pub fn is_raw(&self) -> bool {
        // The local mode that makes input come in lines.
        !format!("{:?}", self.master.get_termios().unwrap().local_flags).contains("ICANON")
    }

    #[track_caller]
    pub fn status(&mut self) -> u32 {
        let Some(status) = wait_for(|| self.child.try_wait().unwrap()) else {
            panic!("it does not end:\n{}", self.text());
        };
        status.exit_code()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            send_signal(self.process(), Signal::KILL);
            self.child.wait().unwrap();
        }
    }
}

pub fn text_of(screen: &vt100::Screen) -> String {
    screen
        .rows(0, screen.size().1.get())
        .map(|row| row.trim_end().to_owned())
        .collect::<Vec<_>>()
        .join("\n")
}
