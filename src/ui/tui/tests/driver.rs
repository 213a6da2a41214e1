//! Presses keys, delivers files, and reads the screen.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use crossterm::event::{Event as TerminalEvent, KeyCode, KeyModifiers};
use crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::Terminal;
use ratatui::backend::TestBackend;

use crate::answer::analysis::Thresholds;
use crate::input::rows::CountMode;
use crate::input::{self, HostNames, ListingFile, Liveness, OpenInput, Progress, Source, Update};
use crate::spark::files::InputTree;
use crate::spark::settings::{Key, Reader, Settings, SparkVersion};
use crate::ui::tui::event::Event;
use crate::ui::tui::launch::{Launch, Opening};
use crate::ui::tui::state::Explorer;
use crate::ui::tui::theme::Theme;
use crate::ui::tui::{actions, screen};

const PATIENCE: Duration = Duration::from_mins(1);

pub struct Driver {
    pub explorer: Explorer,
    events: Receiver<Event>,
    terminal: Terminal<TestBackend>,
}

/// On a machine with two cores.
pub fn launch() -> Launch {
    let source = Source::Listing {
        file: ListingFile::Demo,
        select: vec![],
        host_names: HostNames::default(),
    };
    Launch {
        title: "test".to_owned(),
        input: OpenInput::fixed(source.clone()),
        source,
        settings: Settings::new(SparkVersion::default(), 2),
        reader: None,
        opening: Opening::Files,
        thresholds: Thresholds::default(),
        count_mode: CountMode::Footers,
        poll: None,
        theme: Theme::AUTO,
        uses_mouse: true,
    }
}

/// A described listing of these paths and sizes.
pub fn tree_of(files: &[(&str, u64)]) -> InputTree {
    let entry = |(path, size): &(&str, u64)| format!(r#"{{"path": "{path}", "size": {size}}}"#);
    let entries: Vec<String> = files.iter().map(entry).collect();
    let text = format!(
        r#"{{"version": 1, "root": "/data", "files": [{}]}}"#,
        entries.join(",")
    );
    let input = std::io::Cursor::new(text);
    let listing = input::listings::import::read(input, &HostNames::default(), &Progress::default());
    input::select_in(listing.unwrap(), &[]).unwrap()
}

impl Driver {
    /// In a window of 80×24.
    pub fn new(launch: &Launch, tree: InputTree) -> Self {
        let (sender, events) = mpsc::channel();
        let mut driver = Self {
            explorer: Explorer::new(launch, &sender),
            events,
            terminal: Terminal::new(TestBackend::new(80, 24)).unwrap(),
        };
        driver.deliver(tree);
        driver
    }

    pub fn on_files(files: &[(&str, u64)]) -> Self {
        Self::new(&launch(), tree_of(files))
    }

    /// As `--demo` opens, in a window that shows the four linked panes.
    pub fn on_lesson() -> Self {
        let mut launch = launch();
        launch.reader = Some(Reader::WholeTextFiles);
        launch.opening = Opening::Lesson;
        launch.settings.set_from_flag(Key::MinPartitions, 4);
        let mut driver = Self::new(&launch, launch.source.load(&Progress::default()).unwrap());
        driver.resize(140, 48);
        driver
    }

    pub fn resize(&mut self, columns: u16, rows: u16) -> &mut Self {
        self.terminal.backend_mut().resize(columns, rows);
        self.settle()
    }

    pub fn deliver(&mut self, tree: InputTree) -> &mut Self {
        self.send(Event::Files(Update {
            tree: Ok(Arc::new(tree)),
            liveness: Liveness::Live,
            renames: vec![],
        }))
    }

    /// `\r` is Enter, `\x1b` Esc and `\x02` the left arrow.
    pub fn press(&mut self, keys: &str) -> &mut Self {
        for key in keys.chars() {
            let code = match key {
                '\r' => KeyCode::Enter,
                '\x1b' => KeyCode::Esc,
                '\x02' => KeyCode::Left,
                _ => KeyCode::Char(key),
            };
            self.send(Event::Input(TerminalEvent::Key(code.into())));
        }
        self
    }

    /// Clicks on the first place where the text stands.
    #[track_caller]
    pub fn click_on(&mut self, text: &str) -> &mut Self {
        self.sees(text);
        let lines = self.lines();
        let row = lines.iter().position(|line| line.contains(text)).unwrap();
        let (before, _) = lines[row].split_once(text).unwrap();
        self.send(Event::Input(TerminalEvent::Mouse(MouseEvent {
            kind: MouseEventKind::Down(MouseButton::Left),
            column: before.chars().count() as u16,
            row: row as u16,
            modifiers: KeyModifiers::NONE,
        })))
    }

    fn send(&mut self, event: Event) -> &mut Self {
        actions::handle(&mut self.explorer, event);
        self.settle()
    }

    fn settle(&mut self) -> &mut Self {
        self.until("the plan", |driver| {
            let explorer = &driver.explorer;
            let revision = explorer.scene.as_ref().map(|scene| scene.revision);
            !explorer.is_stale() && revision == Some(explorer.feed.revision)
        })
    }

    #[track_caller]
    fn until(&mut self, what: &str, holds: impl Fn(&Self) -> bool) -> &mut Self {
        let start = Instant::now();
        loop {
            self.explorer.advance();
            let explorer = &mut self.explorer;
            self.terminal
                .draw(|frame| screen::draw(frame, explorer))
                .unwrap();
            if holds(self) {
                return self;
            }
            let text = self.lines().join("\n");
            assert!(
                start.elapsed() < PATIENCE,
                "waited in vain for {what}:\n{text}"
            );
            drop(self.events.recv_timeout(Duration::from_millis(100)));
        }
    }

    fn lines(&self) -> Vec<String> {
        let buffer = self.terminal.backend().buffer();
        let rows = buffer.content.chunks(buffer.area.width.into());
        rows.map(|cells| cells.iter().map(ratatui::buffer::Cell::symbol).collect())
            .collect()
    }

    #[track_caller]
    pub fn sees(&mut self, text: &str) -> &mut Self {
        self.sees_line(&[text])
    }

    /// All these parts on one line. It waits for work in the background.
    #[track_caller]
    pub fn sees_line(&mut self, parts: &[&str]) -> &mut Self {
        let has_all = |line: &String| parts.iter().all(|part| line.contains(part));
        self.until(&format!("{parts:?}"), |driver| {
            driver.lines().iter().any(has_all)
        })
    }

    #[track_caller]
    pub fn misses(&mut self, text: &str) -> &mut Self {
        let screen = self.lines().join("\n");
        assert!(!screen.contains(text), "{text} is on screen:\n{screen}");
        self
    }
}
