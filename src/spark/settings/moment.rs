//! The moment at which the job runs. It is a setting, so that a plan stays a pure function.

use std::sync::Arc;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::spark::sql::parse_moment;

#[derive(Clone, Debug, PartialEq)]
pub enum Moment {
    /// What `--now` says. With no zone of its own it is in the session's, which is not known until all settings are.
    Given(Arc<str>),
    /// When the clock was last looked at, in whole seconds since 1970.
    Present(i64),
}

impl Moment {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        match parse_moment(text, &TimeZone::UTC) {
            Some(_) => Ok(Self::Given(text.into())),
            None => Err(
                "expected a date or a time, as 2026-12-26, '2026-12-26 03:00' or 2026-12-26T03:00:00Z",
            ),
        }
    }

    pub fn at(present: Timestamp) -> Self {
        Self::Present(present.as_second())
    }

    /// Microseconds since 1970.
    pub(super) fn instant(&self, session_zone: &TimeZone) -> i64 {
        match self {
            Self::Given(text) => parse_moment(text, session_zone).expect("it was read before"),
            Self::Present(seconds) => seconds * 1_000_000,
        }
    }
}
