//! When to count rows again after a file could not be read, though no file has changed.

use std::time::{Duration, Instant};

const FIRST_WAIT: Duration = Duration::from_secs(2);
/// An error can last, as a denied permission does, and each try costs requests.
const LONGEST_WAIT: Duration = Duration::from_mins(5);

/// The wait doubles for as long as reads fail.
#[derive(Default)]
pub struct Retry {
    tries: u32,
    failing_since: Option<Instant>,
}

impl Retry {
    /// Call it again and again with the outcome of the latest count, and count again each time that it says so.
    pub fn is_due(&mut self, has_failed: bool, now: Instant) -> bool {
        if !has_failed {
            *self = Self::default();
            return false;
        }
        let wait = FIRST_WAIT.saturating_mul(2_u32.saturating_pow(self.tries));
        let since = *self.failing_since.get_or_insert(now);
        if now.duration_since(since) < wait.min(LONGEST_WAIT) {
            return false;
        }
        self.tries += 1;
        self.failing_since = None;
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_doubles_up_to_five_minutes_and_starts_again_after_a_success() {
        let now = Instant::now();
        let next_wait = |retry: &mut Retry| {
            (0..1_000).find(|&seconds| retry.is_due(true, now + Duration::from_secs(seconds)))
        };
        let mut retry = Retry::default();
        for seconds in [2, 4, 8, 16, 32, 64, 128, 256, 300, 300] {
            assert_eq!(next_wait(&mut retry), Some(seconds));
        }
        assert!(!retry.is_due(false, now));
        assert_eq!(next_wait(&mut retry), Some(2));
    }
}
