//! Tries a request again where that can help.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::time::{Duration, Instant};

use super::failure::Failure;
use super::message::{Request, Response};
use crate::cancel::Cancel;

const MOST_TRIES: u32 = 8;
/// It doubles with each try, so that all the waits come to between 3 and 6 seconds.
const FIRST_WAIT: Duration = Duration::from_millis(50);
const CANCEL_CHECK: Duration = Duration::from_millis(20);

#[derive(Clone)]
pub struct Retries {
    cancel: Cancel,
    /// No try starts later than twice this after the first.
    timeout: Duration,
    pub most_tries: u32,
}

impl Retries {
    pub fn new(cancel: &Cancel, timeout: Duration) -> Self {
        Self {
            cancel: cancel.clone(),
            timeout,
            most_tries: MOST_TRIES,
        }
    }

    pub fn run(
        &self,
        request: &Request,
        try_once: impl Fn() -> Result<Response, Failure>,
    ) -> io::Result<Response> {
        let start = Instant::now();
        let mut tries = 0;
        loop {
            if self.cancel.is_requested() {
                return Err(io::Error::other("cancelled"));
            }
            let outcome = try_once();
            tries += 1;
            let can_pass = match &outcome {
                Ok(response) => matches!(response.status, 408 | 429 | 500 | 502 | 503 | 504),
                Err(failure) => failure.can_pass(),
            };
            let wait = wait_after(tries);
            let is_too_late = start.elapsed() + wait > 2 * self.timeout;
            if !can_pass || tries >= self.most_tries || is_too_late {
                return outcome.map_err(|failure| failure.into_error(request, tries));
            }
            self.sleep(wait);
        }
    }

    fn sleep(&self, wait: Duration) {
        let start = Instant::now();
        while start.elapsed() < wait && !self.cancel.is_requested() {
            std::thread::sleep(CANCEL_CHECK);
        }
    }
}

/// Between half and all of the doubled wait, so that requests that were throttled together do not return together.
fn wait_after(tries: u32) -> Duration {
    let chance = RandomState::new().hash_one(tries) as f64 / u64::MAX as f64;
    (FIRST_WAIT * (1 << (tries - 1).min(MOST_TRIES))).mul_f64(f64::midpoint(chance, 1.0))
}
