//! One sentence on why the count is what it is.

use std::cmp::Ordering;

use crate::plan::{
    Closing, CombineFormula, CutFormula, Decision, Formula, MaxSize, PackFormula, Plan,
};
use crate::text::{counted, grouped, signed_size, size};

pub fn why(plan: &Plan) -> String {
    match plan.formula {
        _ if plan.inputs.files.is_empty() => {
            "No file is read, so there is no partition.".to_owned()
        }
        Formula::Pack(pack) => packed(plan, &pack),
        _ if plan.partition_count() == 0 => {
            "Every file is empty, and empty splits are dropped.".to_owned()
        }
        Formula::Cut(cut) => asked_and_got(cut.min_partitions, plan, &cut_each(plan, &cut)),
        Formula::Combine(limits) => combined(plan, &limits),
    }
}

fn asked_and_got(asked: i64, plan: &Plan, reason: &str) -> String {
    format!(
        "Asked for {asked}, got {}: {reason}.",
        plan.partition_count()
    )
}

fn cut_each(plan: &Plan, cut: &CutFormula) -> String {
    let split_size = cut.split_size(cut.block_size);
    let (split, cuts_any) = (size(split_size), plan.cuts_any_file());
    let uncuttable = || {
        plan.inputs
            .sized()
            .filter(|&(input, bytes)| bytes > split_size && plan.kept_whole(input).is_some())
            .count()
    };
    match (plan.partition_count() as i64).cmp(&cut.min_partitions) {
        Ordering::Less if uncuttable() > 0 => {
            format!(
                "{} above the split size of {split} cannot be cut",
                counted(uncuttable() as u64, "compressed file")
            )
        }
        Ordering::Less if split_size == 1 => "a split holds at least one byte".to_owned(),
        Ordering::Less if cut.min_size > cut.goal => {
            format!("split.minsize keeps splits at {split} or more")
        }
        Ordering::Less => format!(
            "splits are {split}, and a rest of up to a tenth of that joins the split before it"
        ),
        _ if !cuts_any => {
            "no file is cut, and textFile never joins files, so each makes a partition".to_owned()
        }
        Ordering::Greater if cut.goal > split_size as i64 => {
            format!(
                "splits are held to {split} by {}, and each file is cut alone",
                {
                    if cut.min_size > cut.block_size {
                        "split.minsize"
                    } else {
                        "the block size"
                    }
                }
            )
        }
        Ordering::Greater => {
            format!(
                "each file is cut alone into splits of {split}, and its rest makes a partition too"
            )
        }
        Ordering::Equal => format!("files are cut into splits of {split}"),
    }
}

fn combined(plan: &Plan, limits: &CombineFormula) -> String {
    let (max, count) = (signed_size(limits.max_size), plan.partition_count());
    let closes = match plan
        .steps()
        .iter()
        .any(|step| matches!(step.decision, Decision::Closed(_, Closing::Minimum)))
    {
        true => {
            format!("a partition closes at {max}, or at the minimum when a node or rack runs out")
        }
        false => format!("a partition closes only once it has reached {max}"),
    };
    match limits.source {
        MaxSize::ByMinPartitions(min_partitions)
            if count == plan.inputs.files.len() && (count as i64) < min_partitions =>
        {
            asked_and_got(
                min_partitions,
                plan,
                &format!(
                    "files stay whole, and there {} only {}",
                    if count == 1 { "is" } else { "are" },
                    grouped(count as u64)
                ),
            )
        }
        MaxSize::ByMinPartitions(min_partitions) => asked_and_got(
            min_partitions,
            plan,
            &format!("{closes}, and files stay whole"),
        ),
        MaxSize::PerCore(_) => format!(
            "Got {count}: files stay whole and {closes}; the open cost counts toward that limit, not toward filling it."
        ),
        MaxSize::SplitMax if limits.max_size == 0 => {
            format!(
                "Got {count}: with no split.maxsize, only a minimum or a pool closes a partition before the end."
            )
        }
        MaxSize::SplitMax => {
            format!(
                "Got {count}: {} in all, and {closes}.",
                counted(plan.chunk_count() as u64, "chunk")
            )
        }
    }
}

fn packed(plan: &Plan, pack: &PackFormula) -> String {
    let (count, pieces) = (
        plan.partition_count(),
        counted(plan.chunk_count() as u64, "piece"),
    );
    let (limit, cost) = (
        signed_size(pack.packing_size()),
        signed_size(pack.share.open_cost),
    );
    match pack.repacked {
        Some(crate::plan::Repacked {
            first_count: first, ..
        }) => {
            format!(
                "Got {count}: {first} passed maxPartitionNum, so {pieces} were packed again by {limit}."
            )
        }
        None if plan.chunk_count() == 1 => "Got 1: there is only one piece.".to_owned(),
        None => format!(
            "Got {count}: {pieces}, largest first, fill partitions of up to {limit}, and each counts as {cost} more."
        ),
    }
}
