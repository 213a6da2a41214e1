//! From a plan to the words of its rule.

use super::narrator::{Caption, Narrator};
use super::words::RuleWords;
use super::{bins, buckets, combine, cut, hive, pack};
use crate::answer::stepping::RuleState;
use crate::spark::plan::{Plan, Trace};

pub fn words_for(plan: &Plan) -> &dyn RuleWords {
    match &plan.trace {
        Trace::Cut(trace) => trace.as_ref(),
        Trace::Combine(trace) => trace.as_ref(),
        Trace::Pack(trace) => trace.as_ref(),
        Trace::Bins(trace) => trace.as_ref(),
        Trace::Hive(trace) => trace.as_ref(),
        Trace::Buckets(trace) => trace.as_ref(),
    }
}

impl Narrator<'_> {
    /// A step in plain sentences: what happened to which files, and the rule behind it.
    pub fn caption(&self, state: &RuleState) -> Caption {
        if self.position.last() == 0 {
            return Caption::new("There is nothing to read, so there is no partition.", "");
        }
        match state {
            RuleState::Cut(trace) => cut::caption(self, trace),
            RuleState::Combine(moment) => combine::caption(self, moment),
            RuleState::Pack(trace) => pack::caption(self, &trace.formula),
            RuleState::Bins(history) => bins::caption(self, &history.trace),
            RuleState::Hive(trace) => hive::caption(self, trace),
            RuleState::Buckets => buckets::caption(self),
        }
    }
}
