//! The explorer on a pseudo-terminal, with an emulator that shows what a person would see.

use std::io::{Read, Write};
use std::path::Path;
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

const PATIENCE: Duration = Duration::from_secs(30);
pub const RIGHT: &str = "\x1b[C";
pub const DOWN: &str = "\x1b[B";

struct Shown {
    emulator: vt100::Parser,
    bytes: Vec<u8>,
}

pub struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    shown: Arc<(Mutex<Shown>, Condvar)>,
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
        Self::start(
            folder,
            [vec![super::BINARY.to_owned()], super::words(arguments)].concat(),
            columns,
            rows,
        )
    }

    pub fn start(folder: &Path, words: Vec<String>, columns: u16, rows: u16) -> Self {
        let pair = native_pty_system().openpty(size(columns, rows)).unwrap();
        let mut command = CommandBuilder::from_argv(words.into_iter().map(Into::into).collect());
        command.cwd(folder);
        command.env("TERM", "xterm-256color");
        command.env_remove("NO_COLOR");
        let child = pair.slave.spawn_command(command).unwrap();
        let shown = Arc::new((
            Mutex::new(Shown {
                emulator: vt100::Parser::new(
                    rows.try_into().unwrap(),
                    columns.try_into().unwrap(),
                    0,
                ),
                bytes: vec![],
            }),
            Condvar::new(),
        ));
        let (mut output, shared) = (pair.master.try_clone_reader().unwrap(), shown.clone());
        std::thread::spawn(move || {
            let mut buffer = [0; 1 << 16];
            while let Ok(length @ 1..) = output.read(&mut buffer) {
                let mut shown = shared.0.lock().unwrap();
                shown.emulator.process(&buffer[..length]);
                shown.bytes.extend_from_slice(&buffer[..length]);
                shared.1.notify_all();
            }
        });
        Self {
            child,
            keyboard: pair.master.take_writer().unwrap(),
            master: pair.master,
            shown,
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
        self.shown
            .0
            .lock()
            .unwrap()
            .emulator
            .screen_mut()
            .set_size(rows.try_into().unwrap(), columns.try_into().unwrap());
        self.master.resize(size(columns, rows)).unwrap();
        self
    }

    pub fn screen(&self) -> vt100::Screen {
        self.shown.0.lock().unwrap().emulator.screen().clone()
    }

    pub fn text(&self) -> String {
        text_of(&self.screen())
    }

    /// Everything that the program has written.
    pub fn output(&self) -> String {
        String::from_utf8_lossy(&self.shown.0.lock().unwrap().bytes).into_owned()
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, holds: impl Fn(&vt100::Screen) -> bool) -> &mut Self {
        let (shown, changed) = &*self.shown;
        let timed_out = changed
            .wait_timeout_while(shown.lock().unwrap(), PATIENCE, |shown| {
                !holds(shown.emulator.screen())
            })
            .unwrap()
            .1
            .timed_out();
        assert!(!timed_out, "waited in vain for {what}:\n{}", self.text());
        self
    }

    #[track_caller]
    pub fn sees(&mut self, text: &str) -> &mut Self {
        self.until(&format!("\"{text}\""), |screen| {
            text_of(screen).contains(text)
        })
    }

    /// All these pieces on one line.
    #[track_caller]
    pub fn sees_line(&mut self, pieces: &[&str]) -> &mut Self {
        self.until(&format!("{pieces:?}"), |screen| {
            text_of(screen)
                .lines()
                .any(|line| pieces.iter().all(|piece| line.contains(piece)))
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
        let (shown, changed) = &*self.shown;
        while !changed
            .wait_timeout(shown.lock().unwrap(), Duration::from_millis(250))
            .unwrap()
            .1
            .timed_out()
        {}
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
        let start = Instant::now();
        while start.elapsed() < PATIENCE {
            if let Some(status) = self.child.try_wait().unwrap() {
                return status.exit_code();
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        panic!("it does not end:\n{}", self.text());
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            super::send_signal(self.process(), rustix::process::Signal::KILL);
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
