//! The moment at which the job runs. It is a setting, so that a plan stays a pure function.

use std::sync::Arc;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::given::Settings;
use crate::spark::sql::{Civil, parse_moment, reads_clock, worked_out};

/// Within a day the moment moves no more often than this, since each move can cost a plan.
const LEAST_STEP_SECONDS: i64 = 10;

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

impl Settings {
    /// The clause with its constants worked out. `None` if it has none to work out.
    pub fn clause_comes_to(&self) -> Option<String> {
        let clause = self.clause.as_ref()?;
        let rules = self.sql_rules().ok()?;
        worked_out(clause.expression_where(rules.doubled_quote), &rules)
    }

    /// What the session's clock shows when the job runs. `None` unless the clause asks.
    pub fn clock_of_clause(&self) -> Option<Civil> {
        let clause = self.clause.as_ref()?;
        let rules = self.sql_rules().ok()?;
        reads_clock(clause.expression(), &rules)
            .then(|| Civil::of_instant(rules.now, &rules.time_zone))
    }

    /// The same in days since 1970.
    pub fn day_of_clause(&self) -> Option<i32> {
        self.clock_of_clause()?.to_day()
    }

    pub fn follows_clock(&self) -> bool {
        matches!(self.now, Moment::Present(_)) && self.clock_of_clause().is_some()
    }

    /// The same settings at the present, if the clause may mean something else by then.
    pub fn moved_to(&self, present: Timestamp) -> Option<Self> {
        let Moment::Present(before) = self.now else {
            return None;
        };
        let day_before = self.day_of_clause()?;
        let mut moved = self.clone();
        moved.now = Moment::at(present);
        let is_new_day = moved.day_of_clause()? != day_before;
        let is_due = (present.as_second() - before).abs() >= LEAST_STEP_SECONDS;
        // A bare 'now' is a time only beside a column of that type, so it is not worked out.
        let has_moved = || {
            let outcome = self.clause_comes_to();
            outcome != moved.clause_comes_to() || self.clause_has_bare_now()
        };
        (is_new_day || (is_due && has_moved())).then_some(moved)
    }

    fn clause_has_bare_now(&self) -> bool {
        let clause = self.clause.as_ref();
        clause.is_some_and(|clause| clause.text().to_lowercase().contains("'now'"))
    }
}
