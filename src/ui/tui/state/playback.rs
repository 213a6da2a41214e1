//! Taking the steps of pane 3 by the clock.

use std::time::{Duration, Instant};

/// Time enough to read a step's sentence.
const SLOWEST_PACE: Duration = Duration::from_secs(3);
/// A longer plan plays faster, so that it ends within this time.
const LONGEST_PLAY: Duration = Duration::from_secs(90);
/// A plan with more steps than this skips some.
const MOST_PICTURES: usize = 900;

pub struct Playback {
    pace: Duration,
    /// The steps from one picture to the next.
    stride: usize,
    next_picture: Instant,
}

impl Playback {
    pub fn new(steps: usize, now: Instant) -> Self {
        let pictures = steps.clamp(1, MOST_PICTURES);
        let pace = SLOWEST_PACE.min(LONGEST_PLAY / pictures as u32);
        Self {
            pace,
            stride: steps.div_ceil(pictures).max(1),
            next_picture: now + pace,
        }
    }

    /// How many steps to take now, if it is time for any.
    pub fn steps_due(&mut self, now: Instant) -> Option<usize> {
        if now < self.next_picture {
            return None;
        }
        self.next_picture = now + self.pace;
        Some(self.stride)
    }

    pub fn time_to_next_picture(&self) -> Duration {
        self.next_picture.saturating_duration_since(Instant::now())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_plan_waits_for_its_reader_and_a_long_one_ends_in_ninety_seconds() {
        let start = Instant::now();
        let after = |milliseconds| start + Duration::from_millis(milliseconds);
        let mut short = Playback::new(12, start);
        assert_eq!(short.steps_due(after(2_999)), None);
        assert_eq!(short.steps_due(after(3_000)), Some(1));
        assert_eq!(short.steps_due(after(3_001)), None);
        let mut long = Playback::new(900_000, start);
        assert_eq!(long.steps_due(after(100)), Some(1_000));
    }
}
