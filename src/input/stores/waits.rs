//! Keeps track of the requests that are waiting to be tried again, so that the user can be told why nothing moves.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use crate::support::text::printable;

/// A store drops a request now and then, which is no news.
const SHORTEST_SHOWN: Duration = Duration::from_secs(1);

/// One request's wait. It is shown for as long as someone holds it.
pub struct Wait {
    since: Instant,
    reason: String,
}

/// Clones share their waits.
#[derive(Clone, Default)]
pub struct Waits(Arc<Mutex<Vec<Weak<Wait>>>>);

impl Waits {
    /// `reason` must hold no secret.
    #[must_use]
    pub fn add(&self, since: Instant, reason: String) -> Arc<Wait> {
        let wait = Arc::new(Wait { since, reason });
        let mut waits = self.lock();
        waits.retain(|other| other.strong_count() > 0);
        waits.push(Arc::downgrade(&wait));
        wait
    }

    /// A sentence about the longest wait.
    pub fn describe(&self) -> Option<String> {
        let waits = self.lock();
        let current = waits.iter().filter_map(Weak::upgrade);
        let longest = current.min_by_key(|wait| wait.since)?;
        let time = longest.since.elapsed();
        let reason = printable(&longest.reason);
        (time >= SHORTEST_SHOWN).then(|| format!("Retrying for {} s: {reason}", time.as_secs()))
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Weak<Wait>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
