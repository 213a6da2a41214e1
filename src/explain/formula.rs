//! Each reader's formula, in real values.

use crate::plan::{CombineFormula, Formula, InputId, MaxSize, Plan};
use crate::text::{compared_sizes, counted, signed_size, size};

pub fn formula(plan: &Plan) -> Vec<String> {
    let (total, files) = (size(plan.inputs.bytes), plan.inputs.files.len());
    let per_core = |cost: i64, tasks: i64, value: i64| {
        format!(
            "perCore = ({total} + {files} × {}) / {tasks} = {}",
            signed_size(cost),
            signed_size(value)
        )
    };
    let clamped = |name: &str, most: i64, cost: i64, per_core: i64, value: i64| {
        let [most, cost, per_core, value] = [most, cost, per_core, value].map(signed_size);
        format!("{name} = min({most}, max(openCost {cost}, perCore {per_core})) = {value}")
    };
    match plan.formula {
        Formula::Cut(cut) => {
            let [goal, min_size, block] = [cut.goal, cut.min_size, cut.block_size].map(signed_size);
            let mut lines = vec![
                format!("goal = {total} / {} = {goal}", cut.min_partitions.max(1)),
                format!(
                    "splitSize = max({min_size}, min(goal {goal}, block {block})) = {}",
                    size(cut.split_size(cut.block_size))
                ),
            ];
            lines.extend(
                (cut.split_size(cut.smallest_block) < cut.split_size(cut.block_size)).then(|| {
                    format!(
                        "or down to {} for files with smaller blocks",
                        size(cut.split_size(cut.smallest_block))
                    )
                }),
            );
            lines
        }
        Formula::Combine(limits) => {
            let mut lines = match limits.source {
                MaxSize::ByMinPartitions(min_partitions) => {
                    vec![format!(
                        "maxSize = ceil({total} / {}) = {}",
                        if min_partitions == 0 {
                            1
                        } else {
                            min_partitions
                        },
                        signed_size(limits.max_size)
                    )]
                }
                MaxSize::PerCore(of) => {
                    let (tasks, share, open_cost, max_bytes) =
                        (of.tasks, of.per_core(), of.open_cost, of.max_bytes);
                    vec![
                        per_core(open_cost, tasks, share),
                        clamped("maxSize", max_bytes, open_cost, share, limits.max_size),
                    ]
                }
                MaxSize::SplitMax if limits.max_size == 0 => {
                    vec!["maxSize = split.maxsize, which is unset".to_owned()]
                }
                MaxSize::SplitMax => vec![format!(
                    "maxSize = split.maxsize = {}",
                    signed_size(limits.max_size)
                )],
            };
            lines.extend(minimums(&limits));
            lines
        }
        Formula::Pack(pack) => {
            let mut lines = vec![
                per_core(
                    pack.share.open_cost,
                    pack.share.tasks,
                    pack.share.per_core(),
                ),
                clamped(
                    "maxSplit",
                    pack.share.max_bytes,
                    pack.share.open_cost,
                    pack.share.per_core(),
                    pack.max_split(),
                ),
            ];
            lines.extend(pack.repacked.map(
                |crate::plan::Repacked {
                     first_count: count,
                     size,
                 }| {
                    format!(
                        "{count} partitions pass maxPartitionNum, so packed again by {}",
                        signed_size(size)
                    )
                },
            ));
            lines
        }
    }
}

fn minimums(limits: &CombineFormula) -> Option<String> {
    let both = [
        ("minNode", limits.per_node.size, limits.per_node.is_lowered),
        ("minRack", limits.per_rack.size, limits.per_rack.is_lowered),
    ];
    let describe = |(name, value, is_lowered)| {
        format!(
            "{name} = {}{}",
            signed_size(value),
            if is_lowered {
                " (lowered to maxSize)"
            } else {
                ""
            }
        )
    };
    let set: Vec<String> = both
        .into_iter()
        .filter(|&(_, value, _)| value != 0)
        .map(describe)
        .collect();
    (!set.is_empty()).then(|| set.join(", "))
}

/// How the rule came to cut one file, or not.
pub fn cut_note(plan: &Plan, input: InputId) -> String {
    let (inputs, own) = (&plan.inputs, plan.file_chunks(input));
    let (bytes, chunks) = (inputs.sizes[input], own.chunks());
    let last = size(chunks[chunks.len() - 1].length);
    let codec =
        inputs.codecs[input].filter(|codec| !codec.can_be_cut() && !plan.reader.is_columnar());
    match (plan.formula, codec) {
        _ if bytes == 0 && own.partition(0).is_none() => {
            "empty, so its split is dropped".to_owned()
        }
        _ if plan.reader.keeps_files_whole() => "never cuts a file".to_owned(),
        (_, Some(codec)) => format!("{} cannot be cut", codec.name()),
        (Formula::Cut(cut), _) => {
            let split_size = cut.split_size(plan.placement.block_size_of(inputs.files[input]));
            let ratio = slop_ratio(bytes, split_size);
            match chunks.len() {
                1 => format!("{ratio} ≤ 1.1, so not cut"),
                count => format!(
                    "{ratio} > 1.1, so {}; {last} is left",
                    counted(count as u64 - 1, "cut")
                ),
            }
        }
        (Formula::Combine(limits), _) => {
            let rule = if limits.max_size == 0 {
                "one for each block"
            } else {
                "a rest between 1 and 2 × maxSize is halved"
            };
            format!("{}: {rule}", counted(chunks.len() as u64, "chunk"))
        }
        (Formula::Pack(_), _) if plan.all_kept_whole().is_some() => {
            "an option keeps files whole".to_owned()
        }
        (Formula::Pack(pack), _) => {
            let (bytes, limit) = compared_sizes(bytes, pack.max_split().max(0) as u64);
            match chunks.len() {
                1 => format!("{bytes} ≤ maxSplit {limit}, so not cut"),
                count => {
                    format!("{bytes} > maxSplit {limit}, so {count} pieces; the last has {last}")
                }
            }
        }
    }
}

/// `50 MiB / 40 MiB = 1.25`, in exact bytes and with more digits where that would read as 1.1.
pub(super) fn slop_ratio(bytes: u64, split_size: u64) -> String {
    let ratio = bytes as f64 / split_size as f64;
    if (ratio - 1.1).abs() < 0.005 && bytes.checked_mul(10) != split_size.checked_mul(11) {
        format!("{bytes} / {split_size} = {ratio:.9}")
    } else {
        format!("{} / {} = {ratio:.2}", size(bytes), size(split_size))
    }
}
