//! Each step in plain sentences: what happened to which files, and the rule behind it.

mod binning;
mod combining;
mod cutting;
mod lessons;
mod narrator;
mod packing;
mod rules;

pub use narrator::{Caption, Narrator, place_name};
pub use rules::rule;

use super::moment::Moment;
use crate::plan::Formula;

impl Narrator<'_> {
    /// A combining reader needs its `moment`.
    pub fn caption(&self, moment: Option<&Moment>) -> Caption {
        if self.position.last() == 0 {
            return Caption::new("There is nothing to read, so there is no partition.", "");
        }
        match (self.position.plan.formula, moment) {
            (Formula::Cut(formula), _) => cutting::caption(self, &formula),
            (Formula::Pack(formula), _) => packing::caption(self, &formula),
            (Formula::Bins(formula), _) => binning::caption(self, &formula),
            (Formula::Combine(limits), Some(moment)) => combining::caption(self, moment, &limits),
            (Formula::Combine(_), None) => unreachable!("a combining reader has moments"),
        }
    }
}
