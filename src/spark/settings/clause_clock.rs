//! What a clause that reads the clock comes to, and when that has to be worked out again.

use jiff::Timestamp;

use super::given::Settings;
use super::moment::Moment;
use crate::spark::sql::{Civil, reads_clock, worked_out};

/// Within a day the moment moves no more often than this, since each move can cost a plan.
const LEAST_STEP_SECONDS: i64 = 10;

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
