//! Asks the system for the events of local folders, and collects them.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use notify::{Config, ErrorKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::update::Pace;
use crate::input::local::Changes;
use crate::support::platform::{self, Identity, native_path};

const AS_ASKED: &str = "as asked";
const OUT_OF_WATCHES: &str = "out of watches";
const NO_EVENTS: &str = "no events from this file system";

struct WatchedFolder {
    identity: Identity,
    /// Whether the running sweep has listed it.
    is_listed: bool,
}

/// Keeps every listed folder watched: each by itself or, where the system watches whole trees, from the topmost.
pub struct Watches<W = RecommendedWatcher> {
    watcher: Option<W>,
    mode: RecursiveMode,
    folders: BTreeMap<String, WatchedFolder>,
    /// Why events alone cannot be relied on.
    pub why_polling: Option<&'static str>,
}

impl Watches {
    pub fn new(inbox: &Arc<Inbox>, pace: Pace) -> Self {
        if pace.poll.is_some() {
            return Self::polling(AS_ASKED);
        }
        let inbox = inbox.clone();
        // The default mask reports opens, so each walk would set off the next.
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        match RecommendedWatcher::new(move |event| inbox.receive(event), config) {
            Ok(watcher) => Self::with(watcher, platform::WATCH_MODE),
            Err(_) => Self::polling(OUT_OF_WATCHES),
        }
    }

    fn polling(why: &'static str) -> Self {
        Self {
            watcher: None,
            mode: platform::WATCH_MODE,
            folders: BTreeMap::new(),
            why_polling: Some(why),
        }
    }
}

impl<W: Watcher> Watches<W> {
    fn with(watcher: W, mode: RecursiveMode) -> Self {
        Self {
            watcher: Some(watcher),
            mode,
            folders: BTreeMap::new(),
            why_polling: None,
        }
    }

    pub fn watch(&mut self, path: &str, identity: Identity) {
        if let Some(known) = self.folders.get_mut(path) {
            if known.identity == identity {
                known.is_listed = true;
                return;
            }
            self.forget(path);
        }
        if self.is_watched_from_above(path) {
            return;
        }
        let Some(watcher) = &mut self.watcher else {
            return;
        };
        if platform::is_remote(path) {
            self.why_polling = Some(NO_EVENTS);
        }
        let native = native_path(path);
        match watcher.watch(&native, self.mode) {
            Ok(()) => {
                let folder = WatchedFolder {
                    identity,
                    is_listed: true,
                };
                self.folders.insert(path.to_owned(), folder);
            }
            // A folder that has just gone is announced by its parent.
            Err(error) if matches!(error.kind, ErrorKind::PathNotFound) || !native.is_dir() => {}
            Err(_) => self.why_polling = Some(OUT_OF_WATCHES),
        }
    }

    fn is_watched_from_above(&self, path: &str) -> bool {
        if self.mode == RecursiveMode::NonRecursive {
            return false;
        }
        // The first slash is itself the folder `/`.
        let mut above = path.match_indices('/').map(|(at, _)| &path[..at.max(1)]);
        above.any(|folder| self.folders.contains_key(folder))
    }

    /// A folder that an event names may be a new one with the old one's inode, so it is watched afresh.
    pub fn forget_at_and_below(&mut self, path: &str) {
        // '0' is the byte after '/', so this range holds every path below the folder.
        let below = self.folders.range(format!("{path}/")..format!("{path}0"));
        let below: Vec<String> = below.map(|(folder, _)| folder.clone()).collect();
        for folder in below {
            self.forget(&folder);
        }
        self.forget(path);
    }

    pub fn start_sweep(&mut self) {
        for folder in self.folders.values_mut() {
            folder.is_listed = false;
        }
    }

    /// Drops the watches on folders that the sweep did not reach.
    pub fn end_sweep(&mut self) {
        let unlisted = self.folders.iter().filter(|(_, folder)| !folder.is_listed);
        let unlisted: Vec<String> = unlisted.map(|(path, _)| path.clone()).collect();
        for path in unlisted {
            self.forget(&path);
        }
    }

    fn forget(&mut self, path: &str) {
        let was_watched = self.folders.remove(path).is_some();
        if was_watched && let Some(watcher) = &mut self.watcher {
            // The system has dropped the watch itself if the folder is gone.
            let _ = watcher.unwatch(&native_path(path));
        }
    }
}

#[derive(Default)]
struct Pending {
    changes: Changes,
    last_event: Option<Instant>,
}

/// Collects the system's events until the next walk.
#[derive(Default)]
pub struct Inbox {
    pending: Mutex<Pending>,
    arrived: Condvar,
}

impl Inbox {
    fn lock(&self) -> MutexGuard<'_, Pending> {
        self.pending.lock().expect("nothing panics under this lock")
    }

    /// This runs on notify's thread, which also sets watches up, so it must stay trivial.
    pub fn receive(&self, event: notify::Result<notify::Event>) {
        let mut pending = self.lock();
        let was_empty = pending.changes.is_empty();
        match event {
            Ok(event) if !event.need_rescan() => {
                for path in &event.paths {
                    match platform::listing_path(&path.to_string_lossy()) {
                        Ok(path) => pending.changes.add(&path),
                        Err(_) => pending.changes.lose(),
                    }
                }
            }
            _ => pending.changes.lose(),
        }
        pending.last_event = Some(Instant::now());
        if was_empty {
            self.arrived.notify_one();
        }
    }

    /// Whether an event is waiting, or comes in this time.
    pub fn has_events_within(&self, timeout: Duration) -> bool {
        let (pending, _) = self
            .arrived
            .wait_timeout_while(self.lock(), timeout, |pending| pending.changes.is_empty())
            .expect("nothing panics under this lock");
        !pending.changes.is_empty()
    }

    pub fn take_when_settled(&self, pace: Pace) -> Changes {
        let start = Instant::now();
        loop {
            let mut pending = self.lock();
            let quiet_for = pending.last_event.map_or(pace.quiet, |last| last.elapsed());
            let until_settled = pace.quiet.saturating_sub(quiet_for);
            if until_settled.is_zero() || start.elapsed() >= pace.patience {
                return std::mem::take(&mut pending.changes);
            }
            drop(pending);
            std::thread::sleep(until_settled);
        }
    }
}

#[cfg(unix)]
#[cfg(test)]
mod tests {
    use std::path::{Path, PathBuf};

    use notify::{EventHandler, WatcherKind};
    use tempfile::TempDir;

    use super::*;

    /// A system with room for two watches.
    #[derive(Default)]
    struct SmallSystem(Vec<PathBuf>);

    impl Watcher for SmallSystem {
        fn new<F: EventHandler>(_: F, _: Config) -> notify::Result<Self> {
            Ok(Self::default())
        }

        fn watch(&mut self, path: &Path, _: RecursiveMode) -> notify::Result<()> {
            if self.0.len() == 2 {
                return Err(notify::Error::new(ErrorKind::MaxFilesWatch));
            }
            self.0.push(path.to_owned());
            Ok(())
        }

        fn unwatch(&mut self, path: &Path) -> notify::Result<()> {
            self.0.retain(|watched| watched != path);
            Ok(())
        }

        fn kind() -> WatcherKind {
            WatcherKind::NullWatcher
        }
    }

    fn make_and_watch(watches: &mut Watches<SmallSystem>, folder: &Path) {
        std::fs::create_dir_all(folder).unwrap();
        let path = folder.to_str().unwrap();
        watches.watch(path, platform::stamp(path).unwrap().identity);
    }

    #[test]
    fn polling_starts_with_the_first_folder_that_gets_no_watch() {
        let top = TempDir::new().unwrap();
        let mut watches = Watches::with(SmallSystem::default(), RecursiveMode::NonRecursive);
        for name in ["a", "a/b", "a"] {
            make_and_watch(&mut watches, &top.path().join(name));
        }
        assert_ne!(watches.why_polling, Some(OUT_OF_WATCHES));
        make_and_watch(&mut watches, &top.path().join("a/c"));
        assert_eq!(watches.why_polling, Some(OUT_OF_WATCHES));
    }

    #[test]
    fn a_system_that_watches_trees_gets_one_watch_for_each() {
        let top = TempDir::new().unwrap();
        let mut watches = Watches::with(SmallSystem::default(), RecursiveMode::Recursive);
        for name in ["a", "a/b", "a/b/c", "ab", "ab/d"] {
            make_and_watch(&mut watches, &top.path().join(name));
        }
        let expected = [top.path().join("a"), top.path().join("ab")];
        assert_eq!(watches.watcher.unwrap().0, expected);
    }
}
