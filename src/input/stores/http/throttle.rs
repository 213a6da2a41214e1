//! Sends a server fewer requests at once when it asks for that, and more again as it answers them.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::support::cancel::Cancel;

pub const CANCEL_CHECK: Duration = Duration::from_millis(20);
/// So the limit grows by a quarter with each round of requests.
const ANSWERS_FOR_ONE_MORE: usize = 4;

#[derive(Default)]
pub struct Throttle {
    state: Mutex<State>,
    turn_ended: Condvar,
}

#[derive(Default)]
struct State {
    running: usize,
    /// `None` until the server first asks for fewer.
    most_running: Option<usize>,
    answers: usize,
    /// From `Retry-After`.
    paused_until: Option<Instant>,
}

impl State {
    fn has_room(&self) -> bool {
        self.most_running.is_none_or(|most| self.running < most)
            && self.paused_until.is_none_or(|end| Instant::now() >= end)
    }
}

impl Throttle {
    /// `None` if the wait was cancelled.
    pub fn wait_for_turn(&self, cancel: &Cancel) -> Option<Turn<'_>> {
        let mut state = self.state();
        while !state.has_room() {
            if cancel.is_requested() {
                return None;
            }
            let waited = self.turn_ended.wait_timeout(state, CANCEL_CHECK);
            (state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        }
        state.running += 1;
        Some(Turn(self))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The right to have one request under way.
pub struct Turn<'a>(&'a Throttle);

impl Turn<'_> {
    pub fn speed_up(self) {
        let mut state = self.0.state();
        state.answers += 1;
        if state.answers.is_multiple_of(ANSWERS_FOR_ONE_MORE) {
            state.most_running = state.most_running.map(|most| most + 1);
        }
    }

    /// Allows half of the requests that are under way, and none at all during `pause`.
    pub fn slow_down(self, pause: Duration) {
        let mut state = self.0.state();
        let half = (state.running / 2).max(1);
        state.most_running = Some(state.most_running.map_or(half, |most| most.min(half)));
        state.paused_until = state.paused_until.max(Some(Instant::now() + pause));
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.0.state().running -= 1;
        self.0.turn_ended.notify_one();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// As many as can be had without waiting, up to 64.
    fn turns(throttle: &Throttle) -> Vec<Turn<'_>> {
        let no_waiting = Cancel::default();
        no_waiting.request();
        let next = |_| throttle.wait_for_turn(&no_waiting);
        (0..64).map_while(next).collect()
    }

    #[test]
    fn the_requests_at_once_are_halved_and_then_grow_again() {
        let throttle = Throttle::default();
        turns(&throttle).pop().unwrap().slow_down(Duration::ZERO);
        assert_eq!(turns(&throttle).len(), 32);
        turns(&throttle).into_iter().for_each(Turn::speed_up);
        assert_eq!(turns(&throttle).len(), 40);
        for turn in turns(&throttle) {
            turn.slow_down(Duration::ZERO);
        }
        assert_eq!(turns(&throttle).len(), 1);
    }

    #[test]
    fn a_pause_holds_every_request() {
        let throttle = Throttle::default();
        let turn = turns(&throttle).pop().unwrap();
        turn.slow_down(Duration::from_hours(1));
        assert!(turns(&throttle).is_empty());
    }
}
