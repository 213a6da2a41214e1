//! One watch on each listed folder, and an inbox for what they report.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use notify::{Config, ErrorKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::Pace;
use crate::source::scan::{Changes, Identity};

#[derive(Default)]
struct Pending {
    changes: Changes,
    last_event: Option<Instant>,
}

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
    fn receive(&self, event: notify::Result<notify::Event>) {
        let mut pending = self.lock();
        let was_empty = pending.changes.is_empty();
        match event {
            Ok(event) if !event.need_rescan() => event
                .paths
                .iter()
                .for_each(|path| pending.changes.add(path)),
            _ => pending.changes.lose(),
        }
        pending.last_event = Some(Instant::now());
        if was_empty {
            self.arrived.notify_one();
        }
    }

    /// Whether an event is waiting, or comes in this time.
    pub fn has_events_within(&self, timeout: Duration) -> bool {
        let waited = self
            .arrived
            .wait_timeout_while(self.lock(), timeout, |pending| pending.changes.is_empty());
        !waited
            .expect("nothing panics under this lock")
            .0
            .changes
            .is_empty()
    }

    pub fn take_when_settled(&self, pace: Pace) -> Changes {
        let start = Instant::now();
        loop {
            let mut pending = self.lock();
            let to_quiet = pending.last_event.map_or(Duration::ZERO, |last| {
                pace.quiet.saturating_sub(last.elapsed())
            });
            if to_quiet.is_zero() || start.elapsed() >= pace.patience {
                return std::mem::take(&mut pending.changes);
            }
            drop(pending);
            std::thread::sleep(to_quiet);
        }
    }
}

pub struct Watches {
    watcher: Option<RecommendedWatcher>,
    /// Each watched folder, and whether the running scan has listed it.
    folders: BTreeMap<String, (Identity, bool)>,
    /// Why events alone cannot be relied on.
    pub trouble: Option<&'static str>,
}

impl Watches {
    pub fn new(inbox: &Arc<Inbox>, pace: Pace) -> Self {
        if pace.poll.is_some() {
            return Self {
                watcher: None,
                folders: BTreeMap::new(),
                trouble: Some("as asked"),
            };
        }
        let inbox = inbox.clone();
        // The default mask reports opens, so each scan would set off the next.
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let watcher = RecommendedWatcher::new(move |event| inbox.receive(event), config).ok();
        Self {
            trouble: watcher.is_none().then_some("out of watches"),
            watcher,
            folders: BTreeMap::new(),
        }
    }

    pub fn watch(&mut self, path: &str, identity: Identity) {
        let Some(watcher) = &mut self.watcher else {
            return;
        };
        match self.folders.insert(path.to_owned(), (identity, true)) {
            Some((known, _)) if known == identity => return,
            Some(_) => drop(watcher.unwatch(Path::new(path))),
            None => {}
        }
        if is_remote(path) {
            self.trouble = Some("no events from this file system");
        }
        if let Err(error) = watcher.watch(Path::new(path), RecursiveMode::NonRecursive) {
            self.folders.remove(path);
            // A folder that has just gone is announced by its parent.
            if !matches!(error.kind, ErrorKind::PathNotFound) && Path::new(path).is_dir() {
                self.trouble = Some("out of watches");
            }
        }
    }

    /// A folder that an event names may be a new one with the old one's inode, so it is watched afresh.
    pub fn forget_below(&mut self, path: &str) {
        // '0' follows '/'.
        let below = self
            .folders
            .range(format!("{path}/")..format!("{path}0"))
            .map(|(folder, _)| folder.clone());
        let stale = below
            .chain(self.folders.contains_key(path).then(|| path.to_owned()))
            .collect();
        self.forget(stale);
    }

    pub fn start_sweep(&mut self) {
        self.folders
            .values_mut()
            .for_each(|(_, is_listed)| *is_listed = false);
    }

    pub fn end_sweep(&mut self) {
        self.forget(
            self.folders
                .iter()
                .filter(|(_, (_, is_listed))| !is_listed)
                .map(|(folder, _)| folder.clone())
                .collect(),
        );
    }

    fn forget(&mut self, folders: Vec<String>) {
        for folder in folders {
            self.folders.remove(&folder);
            // The system has dropped the watch itself if the folder is gone.
            let _ = self
                .watcher
                .as_mut()
                .map(|watcher| watcher.unwatch(Path::new(&folder)));
        }
    }
}

/// Whether other machines can change this folder without the kernel's knowledge.
#[cfg(target_os = "linux")]
fn is_remote(path: &str) -> bool {
    const NFS: u32 = 0x6969;
    const SMB2: u32 = 0xfe53_4d42;
    const CIFS: u32 = 0xff53_4d42;
    const NINE_P: u32 = 0x0102_1997;
    const FUSE: u32 = 0x6573_5546;
    const CEPH: u32 = 0x00c3_6400;
    const LUSTRE: u32 = 0x0bd0_0bd0;
    rustix::fs::statfs(path).is_ok_and(|found| {
        [NFS, SMB2, CIFS, NINE_P, FUSE, CEPH, LUSTRE].contains(&(found.f_type as u32))
    })
}

/// Elsewhere, the first silent change that a sweep finds starts the polling.
#[cfg(not(target_os = "linux"))]
fn is_remote(_path: &str) -> bool {
    false
}
