//! Which term of its formula decides a plan's count. It is recorded with the plan, and `explain` only words it.

use super::formula::{CombineFormula, CutFormula, Formula, MaxSize, SharePerCore};
use super::rule_input::RuleInput;
use super::trace::Trace;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LimitedBy {
    NoData,
    /// No file may be cut, and each has a partition of its own.
    WholeFiles,
    /// `textFile` may cut the files, but none is large enough.
    SmallFiles,
    /// The total over minPartitions.
    MinPartitions,
    BlockSize,
    SplitMinSize,
    /// There are more partitions asked for than bytes.
    OneByte,
    SplitMaxSize,
    /// `combineText` with `split.maxsize` unset.
    NoMaximum,
    MaxPartitionBytes,
    OpenCost,
    /// The total over the cores, or over the count that stands in for them.
    SharePerCore,
    MaxPartitionNum,
}

impl LimitedBy {
    pub(super) fn of(rule: &RuleInput, formula: &Formula, trace: &Trace) -> Self {
        if rule.inputs.bytes == 0 {
            return Self::NoData;
        }
        if each_file_is_whole_and_alone(rule, trace) {
            return Self::WholeFiles;
        }
        match formula {
            Formula::Cut(cut) => Self::of_text_file(cut, trace),
            Formula::Combine(combine) => Self::of_combining(combine),
            Formula::Pack(pack) if pack.repacked.is_some() => Self::MaxPartitionNum,
            Formula::Pack(pack) => Self::of_share(&pack.share),
        }
    }

    fn of_text_file(cut: &CutFormula, trace: &Trace) -> Self {
        if cut.min_size > 1 && cut.min_size >= cut.goal.min(cut.block_size) {
            Self::SplitMinSize
        } else if cut.goal < 1 {
            Self::OneByte
        } else if trace.parts.is_empty() {
            Self::SmallFiles
        } else if cut.goal > cut.block_size {
            Self::BlockSize
        } else {
            Self::MinPartitions
        }
    }

    fn of_combining(combine: &CombineFormula) -> Self {
        match combine.source {
            MaxSize::ByMinPartitions(_) => Self::MinPartitions,
            MaxSize::PerCore(share) => Self::of_share(&share),
            MaxSize::SplitMax if combine.max_size == 0 => Self::NoMaximum,
            MaxSize::SplitMax => Self::SplitMaxSize,
        }
    }

    fn of_share(share: &SharePerCore) -> Self {
        if share.size() == share.max_bytes {
            Self::MaxPartitionBytes
        } else if share.size() == share.open_cost {
            Self::OpenCost
        } else {
            Self::SharePerCore
        }
    }
}

fn each_file_is_whole_and_alone(rule: &RuleInput, trace: &Trace) -> bool {
    let is_each_alone = trace.partition_count() == trace.partitions.chunks.len();
    let mut files = rule.inputs.sized();
    is_each_alone && files.all(|(input, size)| size == 0 || !rule.can_be_cut(input))
}
