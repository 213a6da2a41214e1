//! Which of its optimiser's rules a release of Spark has.

use crate::spark::sql::cast::SqlRules;
use crate::spark::sql::expression::{Comparison, Expression};
use crate::spark::sql::names::is_same_name;

/// What differs between sessions, and between Spark's releases.
#[allow(
    clippy::struct_excessive_bools,
    reason = "each is a separate fact about a release"
)]
pub struct OptimiserRules<'a> {
    pub sql: &'a SqlRules,
    /// Beside `a = 1` every other comparison of `a` is worked out, and not just equations.
    pub propagates_to_all_comparisons: bool,
    /// `a + 0` and `a * 1` become `a`.
    pub drops_zeros_and_ones: bool,
    /// `rand() < 1` is true.
    pub knows_range_of_rand: bool,
    /// `base64` and a few other functions are known to keep a null.
    pub sees_nulls_through_invoked_functions: bool,
    /// A comparison of a column that is cast to a date becomes one of the column itself.
    pub unwraps_casts_to_date: bool,
    /// The same for a cast to either kind of timestamp.
    pub unwraps_casts_to_timestamp: bool,
}

impl OptimiserRules<'_> {
    pub(super) fn is_same_name(&self, one: &str, other: &str) -> bool {
        is_same_name(one, other, self.sql)
    }

    /// Whether, beside `a = 1`, Spark puts 1 for `a` in this test.
    pub(super) fn propagates_into(&self, test: &Expression) -> bool {
        match test {
            Expression::Compare(_, comparison, _) => self.propagates_into_comparison(*comparison),
            Expression::Not(inner) => self.propagates_into(inner),
            _ => matches!(test, Expression::SameAs(..)),
        }
    }

    pub(super) fn propagates_into_comparison(&self, comparison: Comparison) -> bool {
        self.propagates_to_all_comparisons
            || matches!(comparison, Comparison::Equal | Comparison::NotEqual)
    }
}
