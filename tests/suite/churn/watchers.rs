//! Two ways to watch a folder from a test: through the binary, and through the library.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde_json::Value;
use splitscope::input::{Pace, Progress, Source, Update};
use splitscope::spark::files::InputTree;
use splitscope::support::cancel::Cancel;

use crate::support::{Scratch, counts};

/// The promise is 10 seconds; tests share the machine, and must not measure it.
pub const PATIENCE: Duration = Duration::from_secs(40);

/// A program whose output is read line by line.
pub struct Running {
    pub child: Child,
    lines: Receiver<String>,
}

impl Running {
    pub fn start(mut command: Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            for line in output.lines().map_while(Result::ok) {
                let _ = sender.send(line);
            }
        });
        Self { child, lines }
    }

    #[track_caller]
    pub fn next_line(&self) -> String {
        self.lines.recv_timeout(PATIENCE).unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

/// `splitscope watch --format json`.
pub struct Watch<'a> {
    scratch: &'a Scratch,
    arguments: &'a str,
    pub running: Running,
    pub latest: Value,
}

impl<'a> Watch<'a> {
    /// `arguments` go to `plan` as well, for comparison.
    pub fn start(scratch: &'a Scratch, arguments: &'a str, for_watch_alone: &str) -> Self {
        let words = format!("watch {arguments} {for_watch_alone} --cores 2 --format json");
        let running = Running::start(scratch.command(&words));
        Self {
            scratch,
            arguments,
            latest: serde_json::from_str(&running.next_line()).unwrap(),
            running,
        }
    }

    #[track_caller]
    pub fn until(&mut self, holds: impl Fn(&Value) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !holds(&self.latest) {
            let time_left = deadline.saturating_duration_since(Instant::now());
            let Ok(line) = self.running.lines.recv_timeout(time_left) else {
                panic!("it stays at {}", self.latest);
            };
            self.latest = serde_json::from_str(&line).unwrap();
        }
    }

    /// Waits for the figures of a fresh plan, which must count this many files.
    #[track_caller]
    pub fn catches_up(&mut self, files: u64) {
        let fresh = self.scratch.plan(self.arguments);
        assert_eq!(fresh["files"], files);
        self.until(|line| {
            let mut fields = ["files", "bytes", "small_files"].into_iter();
            fields.all(|field| line[field] == fresh[field]) && counts(line) == counts(&fresh)
        });
    }

    /// Like [`Self::catches_up`], but a sweep must not be what found the change.
    #[track_caller]
    pub fn hears(&mut self, files: u64) {
        self.catches_up(files);
        assert_eq!(self.latest["polling"], Value::Null);
    }
}

/// `Source::follow`, on a thread of its own.
pub struct Follow {
    source: Source,
    updates: Receiver<Update>,
    stop: Cancel,
    pub latest: Update,
}

impl Follow {
    pub fn start(scratch: &Scratch, path: &str, pace: Pace) -> Self {
        let source = scratch.source(path);
        let stop = Cancel::default();
        let (sender, updates) = mpsc::channel();
        let followed = source.clone();
        let threads_stop = stop.clone();
        std::thread::spawn(move || {
            followed.follow(pace, &Progress::default(), &threads_stop, |update| {
                let _ = sender.send(update);
            });
        });
        Self {
            source,
            latest: updates.recv_timeout(PATIENCE).unwrap(),
            updates,
            stop,
        }
    }

    pub fn tree(&self) -> &Arc<InputTree> {
        self.latest.tree.as_ref().unwrap()
    }

    /// Waits until the listing equals a fresh scan's, and shows `visit` each update on the way.
    #[track_caller]
    pub fn catches_up(&mut self, mut visit: impl FnMut(&Update)) {
        let fresh = self.source.load(&Progress::default()).unwrap();
        while !self.tree().listing.same_files(&fresh.listing) {
            self.latest = self.updates.recv_timeout(PATIENCE).unwrap();
            visit(&self.latest);
        }
    }
}

impl Drop for Follow {
    fn drop(&mut self) {
        self.stop.request();
    }
}
