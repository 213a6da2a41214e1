//! The words for `textFile`.

use std::cmp::Ordering;

use super::narrator::{Caption, Narrator};
use super::words::{FileCut, RuleWords, dropped, first_chunk, raise, total_over, what_to_change};
use crate::spark::files::InputTree;
use crate::spark::plan::{
    Chunk, CutDecision, CutFormula, CutLimit, CutTrace, Decision, HostShare, InputId, KeptWhole,
    LimitedBy, Plan, Step,
};
use crate::spark::settings::{Key, Settings};
use crate::support::text::{counted, exact_size, grouped, signed_size, size};

/// With a partition for each of so many files, most users want fewer.
pub(super) const MANY_PARTITIONS: usize = 100;

impl RuleWords for CutTrace {
    fn formula_lines(&self, plan: &Plan) -> Vec<String> {
        let cut = &self.formula;
        let total = size(plan.inputs.bytes);
        let divisor = cut.min_partitions.max(1);
        let mut lines = vec![
            format!("goal = {total} / {divisor} = {}", signed_size(cut.goal)),
            self.formula_result(plan),
        ];
        if cut.smallest_split() < cut.largest_split() {
            let smallest = size(cut.smallest_split());
            lines.push(format!(
                "or down to {smallest} for files with smaller blocks"
            ));
        }
        lines
    }

    fn formula_result(&self, _plan: &Plan) -> String {
        formula_result(&self.formula)
    }

    fn size_sentence(&self, plan: &Plan) -> String {
        let formula = &self.formula;
        let largest = formula.largest_split();
        let smallest = formula.smallest_split();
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

    fn reason(&self, plan: &Plan) -> String {
        let split_size = self.formula.largest_split();
        let split = size(split_size);
        let against_asked = (plan.partition_count() as i64).cmp(&self.formula.min_partitions);
        if against_asked == Ordering::Less {
            let files = plan.inputs.sized();
            let too_large = files
                .filter(|&(input, bytes)| bytes > split_size && plan.kept_whole(input).is_some());
            let too_large = too_large.count() as u64;
            if too_large > 0 {
                let files = counted(too_large, "compressed file");
                return format!("{files} above the split size of {split} cannot be split");
            }
        }
        match self.limited_by {
            LimitedBy::OneByte => "a split holds at least one byte".to_owned(),
            _ if !plan.cuts_any_file() => {
                "no file is split and textFile never joins files, so each is a partition".to_owned()
            }
            LimitedBy::Rule(CutLimit::SplitMinSize) => {
                format!("split.minsize makes splits of {split}")
            }
            LimitedBy::Rule(CutLimit::BlockSize) => {
                format!("each file is split on its own, at every block of {split}")
            }
            _ => match against_asked {
                Ordering::Less => {
                    format!(
                        "splits are {split}, and a file's last split may be up to a tenth larger"
                    )
                }
                Ordering::Equal => format!("files are split at every {split}"),
                Ordering::Greater => format!(
                    "each file is split on its own at every {split}, and what is left is a partition too"
                ),
            },
        }
    }

    fn min_partitions(&self) -> Option<i64> {
        Some(self.formula.min_partitions)
    }

    fn setting_to_change(&self) -> Option<Key> {
        match self.limited_by.of_rule()? {
            CutLimit::SmallFiles | CutLimit::MinPartitions | CutLimit::BlockSize => {
                Some(Key::MinPartitions)
            }
            CutLimit::SplitMinSize => Some(Key::SplitMin),
            CutLimit::MinPartitionsAndSplitMinSize => None,
        }
    }

    fn what_to_change(&self, plan: &Plan, _settings: &Settings) -> String {
        let split_size = self.formula.largest_split();
        let split = size(split_size);
        let raise = raise(Key::MinPartitions);
        what_to_change(plan, self.limited_by, |limit| match limit {
            CutLimit::SmallFiles if plan.partition_count() >= MANY_PARTITIONS => format!(
                "For fewer partitions, use a reader that joins files, such as read.text. {raise}"
            ),
            CutLimit::SmallFiles => format!("No file is split at {split}. {raise}"),
            CutLimit::MinPartitions => raise,
            CutLimit::BlockSize => format!(
                "Splits are one block ({split}), so a minPartitions up to {} changes nothing. \
                 Raise it well past that for more partitions, or split.minsize for fewer.",
                grouped(plan.inputs.bytes / split_size)
            ),
            CutLimit::SplitMinSize => {
                format!("split.minsize keeps splits at {split}. Lower it for more partitions.")
            }
            CutLimit::MinPartitionsAndSplitMinSize => {
                "For more partitions, raise minPartitions and lower split.minsize together."
                    .to_owned()
            }
        })
    }

    fn is_overruled(&self, _plan: &Plan, _settings: &Settings, key: Key) -> bool {
        let cut = &self.formula;
        let cuts_nothing = matches!(self.limited_by, LimitedBy::NoData | LimitedBy::WholeFiles);
        match key {
            Key::MinPartitions => cuts_nothing || cut.min_size >= cut.block_size,
            Key::BlockSize => cuts_nothing || cut.min_size >= cut.goal,
            Key::SplitMin => cuts_nothing,
            _ => false,
        }
    }

    fn cut_note(&self, plan: &Plan, file: &FileCut) -> String {
        cut_note(plan, &self.formula, file)
    }

    fn log_line(
        &self,
        tree: &InputTree,
        _settings: &Settings,
        plan: &Plan,
        index: usize,
    ) -> String {
        log_line(tree, plan, self.steps.at(index), &self.formula)
    }
}

pub(super) fn formula_result(cut: &CutFormula) -> String {
    format!(
        "splitSize = max({}, min(goal {}, block {})) = {}",
        signed_size(cut.min_size),
        signed_size(cut.goal),
        signed_size(cut.block_size),
        size(cut.largest_split())
    )
}

pub(super) fn cut_note(plan: &Plan, formula: &CutFormula, file: &FileCut) -> String {
    let ratio = slop_ratio(file.bytes, split_size_of(plan, formula, file.input));
    if file.chunks == 1 {
        return format!("{ratio} ≤ 1.1, so not split");
    }
    format!("{ratio} > 1.1, so {}", file.chunks_and_last())
}

pub(super) fn log_line(
    tree: &InputTree,
    plan: &Plan,
    step: Step<CutDecision>,
    formula: &CutFormula,
) -> String {
    let chunk = first_chunk(plan, step);
    let left = plan.inputs.sizes[chunk.input] - chunk.offset;
    let ratio = || slop_ratio(left, split_size_of(plan, formula, chunk.input));
    let reason = match step.decision {
        CutDecision::Cut => format!("{} > 1.1, so one chunk", ratio()),
        CutDecision::Rest if chunk.offset == 0 => {
            format!("{} ≤ 1.1, so the whole file", ratio())
        }
        CutDecision::Rest => format!("{} ≤ 1.1, so the rest", ratio()),
        CutDecision::KeptWhole => format!("{}, cannot be split", size(left)),
        CutDecision::Empty => "empty".to_owned(),
        CutDecision::Dropped(_) => return dropped(tree, plan, step),
    };
    made_line(tree, plan, step, &reason)
}

/// The log's line for a step that made a partition of one chunk.
pub(super) fn made_line(
    tree: &InputTree,
    plan: &Plan,
    step: Step<impl Decision>,
    reason: &str,
) -> String {
    let partition = step.made_before as usize;
    format!(
        "P{partition} ← {}  {reason}  on {}",
        tree.short_path(plan.file(first_chunk(plan, step))),
        chosen_hosts(plan, partition)
    )
}

fn split_size_of(plan: &Plan, formula: &CutFormula, input: InputId) -> u64 {
    formula.split_size(plan.placement.block_size_of(plan.inputs.files[input]))
}

/// `50 MiB / 40 MiB = 1.25`, in exact bytes and with more digits where that would read as 1.1.
fn slop_ratio(bytes: u64, split_size: u64) -> String {
    let ratio = bytes as f64 / split_size as f64;
    let is_exactly_slop = bytes.checked_mul(10) == split_size.checked_mul(11);
    if (ratio - 1.1).abs() < 0.005 && !is_exactly_slop {
        format!("{bytes} / {split_size} = {ratio:.9}")
    } else {
        format!("{} / {} = {ratio:.2}", size(bytes), size(split_size))
    }
}

/// Where a chunk lies in several blocks, each host is given with the bytes of it that it holds.
fn chosen_hosts(plan: &Plan, partition: usize) -> String {
    let choice = plan.host_choice(partition);
    if choice.hosts.is_empty() {
        return "no host".to_owned();
    }
    let describe = |share: &HostShare| {
        let name = plan.placement.topology().host(share.host);
        if choice.blocks > 1 {
            format!("{name} {}", size(share.bytes))
        } else {
            name.to_owned()
        }
    };
    let shares: Vec<String> = choice.hosts.iter().map(describe).collect();
    let mut parts = vec![shares.join(", ")];
    if choice.blocks > 1 {
        parts.push(format!("of {} blocks", choice.blocks));
    }
    if choice.is_tied {
        parts.push("(a tie: Spark picks by chance)".to_owned());
    }
    parts.join(" ")
}

pub fn caption(narrator: &Narrator, trace: &CutTrace) -> Caption {
    let Some(step) = narrator.position.step_in(&trace.steps) else {
        return Caption::new(
            "textFile lays a ruler along each file and marks off one chunk after another. Each chunk is a partition.",
            "It never joins files, so even the smallest has a partition of its own. The last chunk of a file may be up \
             to 1.1 times the size, which spares a tiny partition.",
        );
    };
    step_caption(narrator, step, &trace.formula)
}

pub(super) fn step_caption(
    narrator: &Narrator,
    step: Step<CutDecision>,
    formula: &CutFormula,
) -> Caption {
    let plan = narrator.position.plan;
    let chunk = first_chunk(plan, step);
    let path = narrator.path(chunk);
    let partition = step.made_before;
    let split_size = split_size_of(plan, formula, chunk.input);
    let left = plan.inputs.sizes[chunk.input] - chunk.offset;
    let measured = if chunk.offset == 0 {
        format!("{path} is {}", measure(left, split_size))
    } else {
        format!("What is left of {path} is {}", measure(left, split_size))
    };
    match step.decision {
        CutDecision::Cut => Caption::new(
            format!(
                "{measured}. That is more than 1.1, so the next {} become P{partition}.",
                size(chunk.length)
            ),
            "A chunk can end in the middle of a line. Its task reads on to the end of that line.",
        ),
        CutDecision::Rest => Caption::new(
            format!("{measured}. That is not more than 1.1, so all of it becomes P{partition}."),
            lesson_of_rest(plan, chunk, split_size),
        ),
        CutDecision::KeptWhole => Caption::new(
            format!(
                "{path} cannot be split, so all {} become P{partition}.",
                size(left)
            ),
            lesson_of_whole_file(plan.kept_whole(chunk.input)),
        ),
        CutDecision::Empty => Caption::new(
            format!("{path} is empty, and still becomes P{partition}."),
            "With spark.hadoopRDD.ignoreEmptySplits on, Spark would drop it.",
        ),
        CutDecision::Dropped(_) => narrator.dropped(step),
    }
}

/// `300 MiB, or 2.34 chunks`. Just past 1.1, rounding must not hide which side it is on.
fn measure(left: u64, split_size: u64) -> String {
    let ratio = left as f64 / split_size as f64;
    if ratio > 1.1 && ratio < 1.105 {
        format!("{}, or just over 1.1 chunks", exact_size(left))
    } else if ratio < 0.005 {
        format!("{}, or less than 0.01 chunks", size(left))
    } else {
        format!("{}, or {ratio:.2} chunks", size(left))
    }
}

fn lesson_of_rest(plan: &Plan, chunk: Chunk, split_size: u64) -> String {
    if chunk.length > split_size {
        format!(
            "Why past the size? Hadoop allows a tenth more, rather than make a partition of just {}.",
            size(chunk.length - split_size)
        )
    } else if chunk.offset == 0 {
        let reader = plan.reader.name();
        format!("{reader} never joins files, so a small file is a small partition.")
    } else {
        "The end of a file is never joined to the next file.".to_owned()
    }
}

fn lesson_of_whole_file(reason: Option<KeptWhole>) -> String {
    match reason {
        Some(KeptWhole::ByCodec(codec)) => format!(
            "A {} file can be read only from its start, so one task reads it all.",
            codec.name()
        ),
        _ => String::new(),
    }
}
