//! What keeps a plan from having more partitions. It is recorded with the plan, and `explain` only words it.
//!
//! A term of the formula is named alone only if changing it alone is certain to give more partitions. That is not so
//! where the next term would take over too soon.

use super::input::RuleInput;
use crate::spark::plan::allocation::Allocation;
use crate::spark::settings::Rule;

/// `T` is a rule's own list of what can limit it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LimitedBy<T = ()> {
    NoData,
    /// Spark finds no chunk in a file that it cuts by a negative size.
    NegativeSize,
    /// No file may be cut, and no two with data share a partition.
    WholeFiles,
    /// Whatever may be cut is in partitions of one byte.
    OneByte,
    Rule(T),
}

impl<T> LimitedBy<T> {
    pub fn of_rule(self) -> Option<T> {
        match self {
            Self::Rule(limit) => Some(limit),
            Self::NoData | Self::NegativeSize | Self::WholeFiles | Self::OneByte => None,
        }
    }

    pub(super) fn for_any_rule(self) -> LimitedBy {
        match self {
            Self::NoData => LimitedBy::NoData,
            Self::NegativeSize => LimitedBy::NegativeSize,
            Self::WholeFiles => LimitedBy::WholeFiles,
            Self::OneByte => LimitedBy::OneByte,
            Self::Rule(_) => LimitedBy::Rule(()),
        }
    }
}

/// The count that a rule arrived at.
pub struct PartitionCount<'a> {
    rule: &'a RuleInput<'a>,
    pub now: u64,
    /// Empty files can have partitions of their own, which no size limit changes.
    with_data: u64,
}

impl<'a> PartitionCount<'a> {
    pub fn new(rule: &'a RuleInput, allocation: &Allocation) -> Self {
        let sizes = &allocation.partitions.sizes;
        Self {
            rule,
            now: sizes.len() as u64,
            with_data: sizes.iter().filter(|&&size| size > 0).count() as u64,
        }
    }

    /// `None` if some partition has data.
    pub fn why_nothing_is_read<T>(&self) -> Option<LimitedBy<T>> {
        if self.rule.inputs.bytes == 0 {
            return Some(LimitedBy::NoData);
        }
        (self.now == 0).then_some(LimitedBy::NegativeSize)
    }

    /// `rule_limit` is asked only if a smaller size would give more partitions.
    pub fn limited_by<T>(&self, rule_limit: impl FnOnce() -> T) -> LimitedBy<T> {
        if let Some(cause) = self.why_nothing_is_read() {
            return cause;
        }
        if self.rises_at(1) {
            return LimitedBy::Rule(rule_limit());
        }
        let mut files = self.rule.inputs.sized();
        if files.any(|(input, size)| size > 0 && self.rule.can_be_cut(input)) {
            return LimitedBy::OneByte;
        }
        LimitedBy::WholeFiles
    }

    /// Whether there are certain to be more partitions if the formula gives this size. It mostly stops after a few
    /// files.
    pub fn rises_at(&self, size_limit: i64) -> bool {
        let rule = self.rule;
        let limit = size_limit.max(1) as u64;
        // A combining reader's partition is just short of the limit, at most, before it takes its last chunk.
        let most_in_a_partition = 2 * u128::from(limit) - 1;
        // Above one byte, the last files can be left over, and then join a partition of empty files.
        let to_exceed = if limit > 1 { self.now } else { self.with_data };
        let mut chunks = 0_u64;
        let mut bytes = 0_u128;
        for (input, size) in rule.inputs.sized() {
            if size == 0 {
                continue;
            }
            let can_be_cut = rule.can_be_cut(input);
            match rule.reader.rule() {
                Rule::Combine(_) if can_be_cut => bytes += u128::from(size),
                Rule::Combine(_) => bytes += u128::from(size.min(limit)),
                Rule::Cut | Rule::Pack | Rule::Bins if !can_be_cut => chunks += 1,
                // A short rest may join the split before it.
                Rule::Cut => chunks += (size / limit).max(1),
                // The limit is no more than the open cost here, or one byte, so no two chunks share a partition.
                Rule::Pack | Rule::Bins => chunks += size.div_ceil(limit),
            }
            if chunks > self.with_data || bytes > u128::from(to_exceed) * most_in_a_partition {
                return true;
            }
        }
        false
    }
}
