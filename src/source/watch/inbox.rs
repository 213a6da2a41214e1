//! Collects the system's events until the next scan.

use std::sync::{Condvar, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::update::Pace;
use crate::platform;
use crate::source::scan::Changes;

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
