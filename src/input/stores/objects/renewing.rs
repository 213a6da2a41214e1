//! Holds a credential for many threads, and gets a new one in time.

use std::io;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};

use crate::input::stores::http::Response;

/// A credential is renewed this long before it ends, or else halfway through its life.
const MARGIN: SignedDuration = SignedDuration::from_mins(5);
/// A failed renewal is not tried again for this long, or every waiting request would repeat it.
const PAUSE_AFTER_FAILURE: SignedDuration = SignedDuration::from_secs(2);

pub struct Expiring<T> {
    pub value: T,
    pub ends: Option<Timestamp>,
}

impl<T> Expiring<T> {
    pub fn lasting(value: T) -> Self {
        Self { value, ends: None }
    }

    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Expiring<U> {
        Expiring {
            value: convert(self.value),
            ends: self.ends,
        }
    }
}

struct Held<T> {
    outcome: Result<T, String>,
    renew_at: Timestamp,
    ends: Option<Timestamp>,
}

impl<T> Held<T> {
    fn of(fetched: Result<Expiring<T>>) -> Self {
        let now = Timestamp::now();
        match fetched {
            Ok(Expiring { value, ends }) => Self {
                outcome: Ok(value),
                renew_at: ends.map_or(Timestamp::MAX, |ends| {
                    ends - MARGIN.min(ends.duration_since(now) / 2)
                }),
                ends,
            },
            Err(error) => Self {
                outcome: Err(format!("the credentials cannot be renewed: {error:#}")),
                renew_at: now + PAUSE_AFTER_FAILURE,
                ends: None,
            },
        }
    }
}

pub struct Renewing<T> {
    fetch: Box<dyn Fn() -> Result<Expiring<T>> + Send + Sync>,
    held: Mutex<Held<T>>,
}

impl<T: Clone + PartialEq> Renewing<T> {
    /// Gets the first at once.
    pub fn new(fetch: impl Fn() -> Result<Expiring<T>> + Send + Sync + 'static) -> Result<Self> {
        Ok(Self {
            held: Mutex::new(Held::of(Ok(fetch()?))),
            fetch: Box::new(fetch),
        })
    }

    /// A credential can end before it said, or not say. So a request that `has_ended` refuses is sent once more, if
    /// another credential can be had.
    pub fn send(
        &self,
        send: &dyn Fn(&T) -> io::Result<Response>,
        has_ended: fn(&Response) -> bool,
    ) -> io::Result<Response> {
        let first = self.current(None)?;
        let response = send(&first)?;
        if !has_ended(&response) {
            return Ok(response);
        }
        let second = self.current(Some(&first))?;
        if second == first {
            return Ok(response);
        }
        send(&second)
    }

    fn current(&self, refused: Option<&T>) -> io::Result<T> {
        let mut held = self.held.lock().unwrap_or_else(PoisonError::into_inner);
        let was_refused = refused.is_some() && held.outcome.as_ref().ok() == refused;
        if was_refused || Timestamp::now() >= held.renew_at {
            let next = Held::of((self.fetch)());
            let still_serves = !was_refused && held.ends > Some(Timestamp::now());
            if next.outcome.is_err() && still_serves {
                held.renew_at = next.renew_at;
            } else {
                *held = next;
            }
        }
        held.outcome.clone().map_err(io::Error::other)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_renewal_matters_only_once_the_old_credential_is_of_no_use() {
        let due = |life: SignedDuration| Renewing {
            fetch: Box::new(|| anyhow::bail!("the issuer is down")),
            held: Mutex::new(Held {
                outcome: Ok("old"),
                renew_at: Timestamp::MIN,
                ends: Some(Timestamp::now() + life),
            }),
        };
        assert_eq!(due(MARGIN).current(None).unwrap(), "old");
        assert!(due(MARGIN).current(Some(&"old")).is_err());
        assert!(due(-MARGIN).current(None).is_err());
    }
}
