//! The size that a reader works to, and where it comes from, in one sentence.

use crate::explain::source_word;
use crate::plan::{
    BinFormula, CombineFormula, CutFormula, Formula, LEAST_ADAPTIVE_SIZE, MaxSize, PackFormula,
    Plan, SharePerCore,
};
use crate::text::{counted, signed_size, size};

pub fn rule(plan: &Plan) -> String {
    match plan.formula {
        Formula::Cut(formula) => of_cutting(plan, &formula),
        Formula::Combine(limits) => of_combining(plan, &limits),
        Formula::Pack(formula) => of_packing(&formula),
        Formula::Bins(formula) => of_bins(&formula),
    }
}

fn of_cutting(plan: &Plan, formula: &CutFormula) -> String {
    let largest = formula.split_size(formula.block_size);
    let smallest = formula.split_size(formula.smallest_block);
    if smallest < largest {
        return format!(
            "A chunk is {} to {}, by each file's block size.",
            size(smallest),
            size(largest)
        );
    }
    let source = if largest as i64 == formula.block_size {
        "the block size".to_owned()
    } else if largest as i64 == formula.goal {
        total_over(plan, formula.min_partitions)
    } else if largest == 1 {
        "the least that it can be".to_owned()
    } else {
        "split.minsize".to_owned()
    };
    format!("A chunk is {} ({source}).", size(largest))
}

fn of_combining(plan: &Plan, limits: &CombineFormula) -> String {
    if limits.max_size == 0 {
        return "split.maxsize is not set, so a partition is never full.".to_owned();
    }
    let source = match limits.source {
        MaxSize::ByMinPartitions(count) => total_over(plan, count),
        MaxSize::PerCore(share) => source_of_share(&share),
        MaxSize::SplitMax => "split.maxsize".to_owned(),
    };
    format!(
        "A partition is full at {} ({source}).",
        signed_size(limits.max_size)
    )
}

fn of_packing(formula: &PackFormula) -> String {
    let source = match formula.repacked {
        Some(_) => "data and open costs ÷ maxPartitionNum".to_owned(),
        None => source_of_share(&formula.share),
    };
    format!(
        "A partition has room for {} ({source}).",
        signed_size(formula.packing_size())
    )
}

fn of_bins(formula: &BinFormula) -> String {
    let split_size = formula.split_size();
    let source = match formula.adaptive {
        Some(_) if formula.is_adapted() && split_size == LEAST_ADAPTIVE_SIZE => {
            "the least adaptive size".to_owned()
        }
        Some(adaptive) if formula.is_adapted() => format!(
            "adaptive: {} ÷ {}",
            size(adaptive.scan_bytes),
            counted(adaptive.tasks, "task")
        ),
        _ => format!("split-size: {}", source_word(formula.target.source)),
    };
    format!(
        "A bin has room for {} ({source}); {} can stay open.",
        size(split_size),
        formula.lookback.value
    )
}

fn total_over(plan: &Plan, min_partitions: i64) -> String {
    let total = size(plan.inputs.bytes);
    if min_partitions == 0 {
        format!("all {total}, as minPartitions is 0")
    } else {
        format!("{total} ÷ minPartitions {min_partitions}")
    }
}

fn source_of_share(share: &SharePerCore) -> String {
    if share.size() == share.max_bytes {
        "maxPartitionBytes".to_owned()
    } else if share.size() == share.open_cost {
        "never below openCostInBytes".to_owned()
    } else {
        format!(
            "{} with open costs ÷ {}",
            signed_size(share.total),
            counted(share.tasks.unsigned_abs(), "task")
        )
    }
}
