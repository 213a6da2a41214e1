//! What keeps a plan from having more partitions. It is recorded with the plan, and `explain` only words it.
//!
//! A term of the formula is named alone only if changing it alone is certain to give more partitions. That is not so
//! where the next term would take over too soon.

use super::formula::{CombineFormula, CutFormula, Formula, MaxSize, PackFormula, SharePerCore};
use super::iceberg_formula::BinFormula;
use super::rule_input::RuleInput;
use super::trace::Trace;
use crate::settings::{Key, Rule};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LimitedBy {
    NoData,
    /// Spark finds no chunk in a file that it cuts by a negative size.
    NegativeSize,
    /// No file may be cut, and no two with data share a partition.
    WholeFiles,
    /// Whatever may be cut is in partitions of one byte.
    OneByte,
    /// `textFile` may cut the files, but none is large enough.
    SmallFiles,
    /// The total over minPartitions.
    MinPartitions,
    BlockSize,
    SplitMinSize,
    /// The two are so close that both must change.
    MinPartitionsAndSplitMinSize,
    SplitMaxSize,
    /// `combineText` with `split.maxsize` unset.
    NoMaximum,
    /// `split.maxsize` may not go below the minimum for a node or a rack.
    NodeOrRackMinimum,
    MaxPartitionBytes,
    OpenCost,
    /// The total over the cores, or over the count that stands in for them.
    SharePerCore,
    /// The same, but the open cost would take over before more cores add a partition.
    ShareNearOpenCost,
    /// The chunks were packed again, into fewer partitions.
    MaxPartitionNum,
    /// The first packing made exactly `maxPartitionNum` partitions.
    AtMaxPartitionNum,
    /// The chunks were packed again, and are too large to make fewer partitions.
    LargeChunks,
    /// Iceberg has a partition for each row group.
    RowGroups,
    /// Iceberg's target size.
    SplitSize,
    /// Iceberg replaced its target by a size that follows from the scan's.
    AdaptiveSize,
}

impl LimitedBy {
    pub(super) fn of(rule: &RuleInput, formula: &Formula, trace: &Trace) -> Self {
        let count = PartitionCount {
            rule,
            now: trace.partition_count() as u64,
            with_data: trace
                .partitions
                .sizes
                .iter()
                .filter(|&&size| size > 0)
                .count() as u64,
        };
        if rule.inputs.bytes == 0 {
            return Self::NoData;
        }
        if count.now == 0 {
            return Self::NegativeSize;
        }
        match formula {
            Formula::Bins(bins) => Self::of_bins(bins, count.now),
            _ if !count.rises_at(1) => Self::of_smallest_chunks(rule),
            Formula::Cut(cut) => Self::of_text_file(cut, trace, &count),
            Formula::Combine(combine) => Self::of_combining(combine, &count),
            Formula::Pack(pack) => Self::of_packing(pack, &count),
        }
    }

    fn of_smallest_chunks(rule: &RuleInput) -> Self {
        let mut files = rule.inputs.sized();
        if files.any(|(input, size)| size > 0 && rule.can_be_cut(input)) {
            return Self::OneByte;
        }
        Self::WholeFiles
    }

    fn of_bins(bins: &BinFormula, count: u64) -> Self {
        if count == bins.totals.row_groups && count == bins.totals.most {
            Self::RowGroups
        } else if count == bins.totals.most {
            Self::OneByte
        } else if bins.is_adapted() {
            Self::AdaptiveSize
        } else {
            Self::SplitSize
        }
    }

    fn of_text_file(cut: &CutFormula, trace: &Trace, count: &PartitionCount) -> Self {
        let without_minimum = cut.goal.min(cut.block_size);
        // The larger of the two decides now, and the smaller takes over.
        if !count.rises_at(cut.min_size.min(without_minimum)) {
            Self::MinPartitionsAndSplitMinSize
        } else if cut.min_size > without_minimum {
            Self::SplitMinSize
        } else if trace.parts.is_empty() {
            Self::SmallFiles
        } else if cut.goal > cut.block_size {
            Self::BlockSize
        } else {
            Self::MinPartitions
        }
    }

    fn of_combining(combine: &CombineFormula, count: &PartitionCount) -> Self {
        let lowest_maximum = combine.per_node.size.max(combine.per_rack.size);
        match combine.source {
            MaxSize::ByMinPartitions(_) => Self::MinPartitions,
            MaxSize::PerCore(share) => Self::of_share(&share, count),
            MaxSize::SplitMax if !count.rises_at(lowest_maximum) => Self::NodeOrRackMinimum,
            MaxSize::SplitMax if combine.max_size == 0 => Self::NoMaximum,
            MaxSize::SplitMax => Self::SplitMaxSize,
        }
    }

    fn of_packing(pack: &PackFormula, count: &PartitionCount) -> Self {
        let most = count.rule.settings.get(Key::SqlMaxPartitions);
        match pack.repacked {
            Some(repacked) if repacked.first_count as u64 > count.now => Self::MaxPartitionNum,
            Some(_) => Self::LargeChunks,
            None if most == Some(count.now as i64) => Self::AtMaxPartitionNum,
            None => Self::of_share(&pack.share, count),
        }
    }

    fn of_share(share: &SharePerCore, count: &PartitionCount) -> Self {
        if share.size() == share.max_bytes {
            Self::MaxPartitionBytes
        } else if share.size() == share.open_cost {
            Self::OpenCost
        } else if count.rises_at(share.open_cost) {
            Self::SharePerCore
        } else {
            Self::ShareNearOpenCost
        }
    }
}

struct PartitionCount<'a> {
    rule: &'a RuleInput<'a>,
    now: u64,
    /// Empty files can have partitions of their own, which no size limit changes.
    with_data: u64,
}

impl PartitionCount<'_> {
    /// Whether there are certain to be more partitions if the formula gives this size. It mostly stops after a few
    /// files.
    fn rises_at(&self, size_limit: i64) -> bool {
        let rule = self.rule;
        let limit = size_limit.max(1) as u64;
        // A combining reader's partition is just short of the limit, at most, before it takes its last chunk.
        let most_in_a_partition = 2 * u128::from(limit) - 1;
        let mut chunks = 0_u64;
        let mut bytes = 0_u128;
        for (input, size) in rule.inputs.sized() {
            if size == 0 {
                continue;
            }
            let can_be_cut = rule.can_be_cut(input);
            if rule.reader.rule().goes_by_replicas() {
                bytes += u128::from(if can_be_cut { size } else { size.min(limit) });
            } else if !can_be_cut {
                chunks += 1;
            } else if rule.reader.rule() == Rule::Cut {
                // A short rest may join the split before it.
                chunks += (size / limit).max(1);
            } else {
                // The limit is no more than the open cost here, or one byte, so no two chunks share a partition.
                chunks += size.div_ceil(limit);
            }
            if chunks > self.with_data || bytes > u128::from(self.with_data) * most_in_a_partition {
                return true;
            }
        }
        false
    }
}
