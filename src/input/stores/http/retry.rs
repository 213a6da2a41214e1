//! Tries a request again for as long as that can help, about as patiently as Spark's connectors.

use std::cell::Cell;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use backon::{BlockingRetryable, ExponentialBuilder};
use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;

use super::failure::RequestFailure;
use super::message::{Request, Response};
use super::throttle::{CANCEL_CHECK, Throttle};
use crate::input::stores::access::Access;
use crate::input::stores::waits::Waits;
use crate::support::cancel::Cancel;

/// It doubles with each try.
const FIRST_WAIT: Duration = Duration::from_millis(50);
/// Jitter adds up to as much again.
const LONGEST_WAIT: Duration = Duration::from_secs(5);
/// How long each kind of trouble may last, in timeouts. By default these are 2 minutes and 30 seconds.
const TIMEOUTS_WHILE_BUSY: u32 = 8;
const TIMEOUTS_WHILE_DOWN: u32 = 2;
/// A server that has never answered is more likely a wrong address than an outage.
const PATIENCE_BEFORE_ANY_ANSWER: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq)]
pub enum Trouble {
    /// The server is there, and says to come back later.
    Busy { retry_after: Duration },
    /// It gave no whole answer, or an error of its own.
    Down,
}

impl Trouble {
    /// `None` for an answer that another try would not change.
    pub fn of(response: &Response) -> Option<Self> {
        let retry_after = || response.header("retry-after").and_then(delay_in);
        match response.status {
            429 | 503 => Some(Self::Busy {
                retry_after: retry_after().unwrap_or_default(),
            }),
            408 | 500 | 502 | 504 => Some(Self::Down),
            _ => None,
        }
    }
}

/// The header holds seconds or a date.
fn delay_in(retry_after: &str) -> Option<Duration> {
    if let Ok(seconds) = retry_after.trim().parse() {
        return Some(Duration::from_secs(seconds));
    }
    let date = DateTimeParser::new().parse_timestamp(retry_after).ok()?;
    date.duration_since(Timestamp::now()).try_into().ok()
}

/// A try that failed in a way that can pass.
pub struct Setback<T> {
    trouble: Trouble,
    /// Shown while waiting.
    reason: String,
    /// What the caller gets if there is no further try.
    outcome: Box<io::Result<T>>,
}

impl<T> Setback<T> {
    pub fn error(trouble: Trouble, error: io::Error) -> Self {
        Self {
            trouble,
            reason: error.to_string(),
            outcome: Box::new(Err(error)),
        }
    }
}

/// One try, whose outcome is final unless it is a setback.
pub type TryOutcome<T> = Result<io::Result<T>, Setback<T>>;

/// Setbacks in a row, with no answer between them.
#[derive(Clone, Copy)]
struct Streak {
    first: Instant,
    last: Instant,
    /// The most that any of them allows.
    patience: Duration,
}

impl Streak {
    fn extended(earlier: Option<Self>, patience: Duration) -> Self {
        let now = Instant::now();
        Self {
            first: earlier.map_or(now, |streak| streak.first),
            last: now,
            patience: earlier.map_or(patience, |streak| streak.patience.max(patience)),
        }
    }

    fn time_left(self) -> Duration {
        self.patience.saturating_sub(self.first.elapsed())
    }
}

/// What all requests to one server have met.
#[derive(Default)]
struct History {
    has_answered: bool,
    /// Without it, each of a thousand footers would wait its own two minutes.
    streak: Option<Streak>,
}

/// For one server. Clones share what they know of it.
#[derive(Clone)]
pub struct Retries {
    cancel: Cancel,
    waits: Waits,
    timeout: Duration,
    pub most_tries: u32,
    history: Arc<Mutex<History>>,
    throttle: Arc<Throttle>,
}

impl Retries {
    pub fn new(access: &Access, timeout: Duration) -> Self {
        Self {
            cancel: access.cancel.clone(),
            waits: access.waits.clone(),
            timeout,
            most_tries: u32::MAX,
            history: Arc::default(),
            throttle: Arc::default(),
        }
    }

    #[must_use]
    pub fn for_another_server(&self) -> Self {
        Self {
            history: Arc::default(),
            throttle: Arc::default(),
            ..self.clone()
        }
    }

    /// Sends one request, as often as needed.
    pub(super) fn run(
        &self,
        request: &Request,
        exchange: impl Fn() -> Result<Response, RequestFailure>,
    ) -> io::Result<Response> {
        let mut tries = 0;
        self.keep_trying(|| {
            let Some(turn) = self.throttle.wait_for_turn(&self.cancel) else {
                return Ok(Err(cancelled()));
            };
            tries += 1;
            let response = match exchange() {
                Ok(response) => response,
                Err(failure) if failure.can_pass() => {
                    let error = failure.into_error(request, tries);
                    return Err(Setback::error(Trouble::Down, error));
                }
                Err(failure) => return Ok(Err(failure.into_error(request, tries))),
            };
            let Some(trouble) = Trouble::of(&response) else {
                turn.speed_up();
                return Ok(Ok(response));
            };
            let mut reason = response.refusal("").to_string();
            if let Trouble::Busy { retry_after } = trouble {
                // A longer wait is not sat out: the request fails instead.
                let is_obeyed = retry_after <= self.longest_patience();
                turn.slow_down(if is_obeyed {
                    retry_after
                } else {
                    Duration::ZERO
                });
                reason.insert_str(0, "throttled, so fewer requests are sent at once; ");
            }
            Err(Setback {
                trouble,
                reason,
                outcome: Box::new(Ok(response)),
            })
        })
    }

    /// Calls `attempt` until its outcome is final, patience runs out, or the work is cancelled.
    pub fn keep_trying<T>(&self, mut attempt: impl FnMut() -> TryOutcome<T>) -> io::Result<T> {
        let own_streak = Cell::new(None);
        let mut shown_wait = None;
        let cancel = self.cancel.clone();
        let backoff = ExponentialBuilder::new()
            .with_min_delay(FIRST_WAIT)
            .with_max_delay(LONGEST_WAIT.min(self.timeout / 3))
            .with_max_times(self.most_tries as usize - 1)
            .with_jitter();
        let unless_cancelled = || {
            if self.cancel.is_requested() {
                return Ok(Err(cancelled()));
            }
            attempt()
        };
        let outcome = unless_cancelled
            .retry(backoff)
            .when(|setback| self.has_time_after(setback.trouble, &own_streak))
            .notify(|setback, _| {
                shown_wait = own_streak
                    .get()
                    .map(|streak| self.waits.add(streak.first, setback.reason.clone()));
            })
            .sleep(move |wait| sleep(wait, &cancel))
            .call();
        match outcome {
            Ok(outcome) => {
                *self.history() = History {
                    has_answered: true,
                    streak: None,
                };
                outcome
            }
            Err(setback) => *setback.outcome,
        }
    }

    /// Adds a setback to the request's streak and to the server's. Both must have time left.
    fn has_time_after(&self, trouble: Trouble, own_streak: &Cell<Option<Streak>>) -> bool {
        let mut history = self.history();
        let while_down = TIMEOUTS_WHILE_DOWN * self.timeout;
        let (patience, least_wait) = match trouble {
            Trouble::Busy { retry_after } => (self.longest_patience(), retry_after),
            Trouble::Down if history.has_answered => (while_down, Duration::ZERO),
            Trouble::Down => (while_down.min(PATIENCE_BEFORE_ANY_ANSWER), Duration::ZERO),
        };
        let is_recent = |streak: &Streak| streak.last.elapsed() < self.longest_patience();
        let of_server = Streak::extended(history.streak.filter(is_recent), patience);
        history.streak = Some(of_server);
        let own = Streak::extended(own_streak.get(), patience);
        own_streak.set(Some(own));
        own.time_left().min(of_server.time_left()) > least_wait
    }

    fn longest_patience(&self) -> Duration {
        TIMEOUTS_WHILE_BUSY * self.timeout
    }

    fn history(&self) -> MutexGuard<'_, History> {
        self.history.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn cancelled() -> io::Error {
    io::Error::other("cancelled")
}

fn sleep(wait: Duration, cancel: &Cancel) {
    let start = Instant::now();
    while start.elapsed() < wait && !cancel.is_requested() {
        std::thread::sleep(CANCEL_CHECK);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spark::settings::{Settings, SparkVersion};

    const BUSY: Trouble = Trouble::Busy {
        retry_after: Duration::ZERO,
    };

    /// Whether there is another try after a server has had this trouble for so many seconds.
    fn goes_on(trouble: Trouble, has_answered: bool, seconds: u64) -> bool {
        let access = Access::new(&Settings::new(SparkVersion::default(), 1));
        let retries = Retries::new(&access, Duration::from_secs(15));
        let mut streak = Streak::extended(None, Duration::ZERO);
        streak.first -= Duration::from_secs(seconds);
        *retries.history() = History {
            has_answered,
            streak: Some(streak),
        };
        retries.has_time_after(trouble, &Cell::new(None))
    }

    #[test]
    fn patience_depends_on_the_trouble_and_is_shared_by_all_requests() {
        assert!(goes_on(BUSY, false, 61));
        assert!(!goes_on(BUSY, true, 121));
        assert!(goes_on(Trouble::Down, true, 10));
        assert!(!goes_on(Trouble::Down, true, 31));
        assert!(!goes_on(Trouble::Down, false, 3));
    }

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        assert_eq!(delay_in("3"), Some(Duration::from_secs(3)));
        assert!(delay_in("Fri, 01 Jan 2100 00:00:00 GMT") > Some(Duration::from_hours(1)));
        assert_eq!(delay_in("Thu, 01 Jan 2026 00:00:00 GMT"), None);
        assert_eq!(delay_in("soon"), None);
    }
}
