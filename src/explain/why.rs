//! Why the count is what it is, in a sentence or two.

use std::cmp::Ordering;

use super::formula::plan_is_pruned;
use super::iceberg;
use crate::plan::{
    Closing, CombineFormula, CutFormula, Decision, Formula, KeptWhole, LimitedBy, MaxSize,
    PackFormula, Plan, Step,
};
use crate::settings::{Key, Settings};
use crate::text::{counted, grouped, signed_size, size};

pub fn why_this_count(plan: &Plan, settings: &Settings) -> String {
    if plan.inputs.files.is_empty() && plan_is_pruned(plan) {
        return "The filter leaves no file, so there is no partition.".to_owned();
    }
    if plan.inputs.files.is_empty() {
        return "No file is read, so there is no partition.".to_owned();
    }
    if plan.partition_count() == 0 && plan.limited_by == LimitedBy::NoData {
        return "Every file is empty, and Spark drops empty splits.".to_owned();
    }
    let (reason, min_partitions) = match &plan.formula {
        Formula::Cut(cut) => (text_file_reason(plan, cut), Some(cut.min_partitions)),
        Formula::Combine(limits) => match limits.source {
            MaxSize::ByMinPartitions(count) => (combining_reason(plan, limits), Some(count)),
            MaxSize::PerCore(_) | MaxSize::SplitMax => (combining_reason(plan, limits), None),
        },
        Formula::Pack(pack) => (packing_reason(plan, pack), None),
        Formula::Bins(bins) => (iceberg::reason(bins), None),
    };
    let count = plan.partition_count();
    let mut sentences = vec![match min_partitions {
        None if plan_is_pruned(plan) => format!(
            "Got {count}: {reason}. Spark prunes first, so only the files that are left count."
        ),
        None => format!("Got {count}: {reason}."),
        Some(asked) if settings.get(Key::MinPartitions).is_some() => {
            format!("Asked for {asked}, got {count}: {reason}.")
        }
        Some(2) => format!(
            "Got {count}: {reason}. minPartitions defaults to 2, however large the cluster is."
        ),
        Some(default) => format!(
            "Got {count}: {reason}. minPartitions defaults to {default}, as the parallelism is below 2."
        ),
    }];
    if let Formula::Bins(bins) = &plan.formula {
        sentences.extend(iceberg::remarks(plan, bins));
    }
    if plan.all_kept_whole() == Some(KeptWhole::ByDeletionVectors) {
        sentences.push(
            "A file has a deletion vector, so Delta splits no file: it does only from 3.2, with useMetadataRowIndex on."
                .to_owned(),
        );
    }
    sentences.join(" ")
}

fn text_file_reason(plan: &Plan, cut: &CutFormula) -> String {
    let split_size = plan.formula.size_limit().unwrap_or(1);
    let split = size(split_size);
    let against_asked = (plan.partition_count() as i64).cmp(&cut.min_partitions);
    if against_asked == Ordering::Less {
        let files = plan.inputs.sized();
        let too_large =
            files.filter(|&(input, bytes)| bytes > split_size && plan.kept_whole(input).is_some());
        let too_large = too_large.count() as u64;
        if too_large > 0 {
            let files = counted(too_large, "compressed file");
            return format!("{files} above the split size of {split} cannot be split");
        }
    }
    match plan.limited_by {
        LimitedBy::OneByte => "a split holds at least one byte".to_owned(),
        _ if !plan.cuts_any_file() => {
            "no file is split and textFile never joins files, so each is a partition".to_owned()
        }
        LimitedBy::SplitMinSize => format!("split.minsize makes splits of {split}"),
        LimitedBy::BlockSize => format!("each file is split on its own, at every block of {split}"),
        _ => match against_asked {
            Ordering::Less => {
                format!("splits are {split}, and a file's last split may be up to a tenth larger")
            }
            Ordering::Equal => format!("files are split at every {split}"),
            Ordering::Greater => format!(
                "each file is split on its own at every {split}, and what is left is a partition too"
            ),
        },
    }
}

fn combining_reason(plan: &Plan, limits: &CombineFormula) -> String {
    let max_size = signed_size(limits.max_size);
    let closed_at_minimum =
        |step: Step| matches!(step.decision, Decision::Closed(_, Closing::Minimum));
    let filling = if plan.steps().iter().any(closed_at_minimum) {
        format!("a partition is full at {max_size}, or at the minimum when a node or rack runs out")
    } else {
        format!("a partition takes more until it has reached {max_size}")
    };
    let files = plan.inputs.files.len();
    match limits.source {
        MaxSize::ByMinPartitions(asked)
            if plan.partition_count() == files && (files as i64) < asked =>
        {
            let verb = if files == 1 { "is" } else { "are" };
            format!(
                "files stay whole, and there {verb} only {}",
                grouped(files as u64)
            )
        }
        MaxSize::ByMinPartitions(_) | MaxSize::PerCore(_) => {
            format!("files stay whole, and {filling}")
        }
        MaxSize::SplitMax if limits.max_size == 0 => {
            "split.maxsize is not set, so a partition is never full".to_owned()
        }
        MaxSize::SplitMax => {
            let chunks = counted(plan.chunk_count() as u64, "chunk");
            format!("the files make {chunks}, and {filling}")
        }
    }
}

fn packing_reason(plan: &Plan, pack: &PackFormula) -> String {
    let chunks = counted(plan.chunk_count() as u64, "chunk");
    let limit = signed_size(pack.packing_size());
    if let Some(repacked) = pack.repacked {
        let first_count = repacked.first_count;
        return format!(
            "{first_count} would be above maxPartitionNum, so Spark packed the {chunks} again, up to {limit} a partition"
        );
    }
    if plan.chunk_count() == 1 {
        return "there is only one chunk".to_owned();
    }
    let open_cost = signed_size(pack.share.open_cost);
    format!(
        "{chunks}, largest first, fill partitions of up to {limit}, and opening each counts as {open_cost}"
    )
}
