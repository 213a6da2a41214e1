//! The words for the DataFrame readers.

use super::narrator::{Caption, Compared, Narrator};
use super::share::ShareWords;
use super::words::{FileCut, RuleWords, what_to_change};
use crate::input::rows::{GroupedFormat, PlanRows};
use crate::spark::files::InputTree;
use crate::spark::plan::{Chunk, LimitedBy, PackFormula, PackLimit, PackTrace, Plan, Step};
use crate::spark::settings::{Key, Settings};
use crate::support::text::{compared_sizes, counted, signed_size, size};

impl RuleWords for PackTrace {
    fn formula_lines(&self, plan: &Plan) -> Vec<String> {
        let mut lines = vec![
            ShareWords::per_core_line(plan, &self.formula.share),
            self.formula_result(plan),
        ];
        if let Some(repacked) = self.formula.repacked {
            lines.push(format!(
                "{} partitions are above maxPartitionNum, so packed again up to {}",
                repacked.first_count,
                signed_size(repacked.size)
            ));
        }
        lines
    }

    fn formula_result(&self, _plan: &Plan) -> String {
        ShareWords::size_line("maxSplit", &self.formula.share)
    }

    fn size_sentence(&self, _plan: &Plan) -> String {
        let source = match self.formula.repacked {
            Some(_) => "data and open costs ÷ maxPartitionNum".to_owned(),
            None => ShareWords::short(&self.formula.share),
        };
        format!(
            "A partition has room for {} ({source}).",
            signed_size(self.formula.packing_size())
        )
    }

    fn reason(&self, plan: &Plan) -> String {
        let chunks = counted(plan.chunk_count() as u64, "chunk");
        let limit = signed_size(self.formula.packing_size());
        if let Some(repacked) = self.formula.repacked {
            let first_count = repacked.first_count;
            return format!(
                "{first_count} would be above maxPartitionNum, so Spark packed the {chunks} again, up to {limit} a partition"
            );
        }
        if plan.chunk_count() == 1 {
            return "there is only one chunk".to_owned();
        }
        let open_cost = signed_size(self.formula.share.open_cost);
        format!(
            "{chunks}, largest first, fill partitions of up to {limit}, and opening each counts as {open_cost}"
        )
    }

    fn setting_to_change(&self) -> Option<Key> {
        match self.limited_by.of_rule()? {
            PackLimit::Share(limit) => Some(ShareWords::DATAFRAME.setting_to_change(limit)),
            PackLimit::MaxPartitionNum | PackLimit::LargeChunks => Some(Key::SqlMaxPartitions),
            PackLimit::AtMaxPartitionNum => None,
        }
    }

    fn what_to_change(&self, plan: &Plan, settings: &Settings) -> String {
        let key = Key::SqlMaxPartitions.label();
        what_to_change(plan, self.limited_by, |limit| match limit {
            PackLimit::Share(limit) => ShareWords::DATAFRAME.full(limit, plan, settings),
            PackLimit::MaxPartitionNum => format!(
                "Spark packed the chunks again to meet {key}. Raise it for more partitions."
            ),
            PackLimit::AtMaxPartitionNum => {
                format!("For more partitions, raise {key} and lower maxPartitionBytes together.")
            }
            PackLimit::LargeChunks => format!(
                "The chunks are too large to meet {key}, which is only a hint. Lower it for fewer partitions."
            ),
        })
    }

    fn why_not_smaller_chunks(&self, plan: &Plan, rows: Option<&PlanRows>) -> Option<String> {
        let advises_smaller_chunks =
            matches!(self.limited_by, LimitedBy::Rule(PackLimit::Share(_)));
        if !advises_smaller_chunks || !plan.cuts_across_row_groups() {
            return None;
        }
        let group = GroupedFormat::of(plan.reader)?.group_name();
        let consequence = match rows {
            Some(rows) if rows.empty > 0 => {
                "and some tasks are empty already, so smaller chunks may add only more of those"
            }
            Some(rows) if rows.unknown == 0 => return None,
            _ => "so smaller chunks may add only empty tasks",
        };
        let limit = size(plan.size_limit()?);
        Some(format!(
            "Files are split at {limit}, but one task reads a whole {group}, {consequence}."
        ))
    }

    fn is_overruled(&self, _plan: &Plan, settings: &Settings, key: Key) -> bool {
        ShareWords::is_overruled(&self.formula.share, settings, key)
    }

    fn cut_note(&self, _plan: &Plan, file: &FileCut) -> String {
        let (bytes, limit) = compared_sizes(file.bytes, self.formula.max_split().max(0) as u64);
        if file.chunks == 1 {
            return format!("{bytes} ≤ maxSplit {limit}, so not split");
        }
        format!("{bytes} > maxSplit {limit}, so {}", file.chunks_and_last())
    }

    fn log_line(
        &self,
        _tree: &InputTree,
        _settings: &Settings,
        plan: &Plan,
        index: usize,
    ) -> String {
        let filled = Filled::of(plan, &self.formula, index);
        let used = filled.open_cost.saturating_add_unsigned(filled.bytes);
        let reason = match filled.next {
            Some(next) => format!(
                "{} more would pass the limit of {}",
                size(next.length),
                signed_size(self.formula.packing_size())
            ),
            None => "nothing is left".to_owned(),
        };
        format!(
            "P{index} ← {}: {} with open cost; {reason}",
            counted(filled.chunks as u64, "chunk"),
            signed_size(used)
        )
    }
}

/// A partition as it closed. Each step makes one, so the two have the same index.
struct Filled {
    chunks: usize,
    bytes: u64,
    /// Of all its chunks together.
    open_cost: i64,
    /// The chunk that did not fit.
    next: Option<Chunk>,
}

impl Filled {
    fn of(plan: &Plan, formula: &PackFormula, partition: usize) -> Self {
        let chunks = plan.chunks(partition).len();
        let mut later = partition + 1..plan.partition_count();
        Self {
            chunks,
            bytes: plan.sizes()[partition],
            open_cost: formula.share.open_cost.saturating_mul(chunks as i64),
            next: later.find_map(|next| plan.chunks(next).next()),
        }
    }
}

pub fn caption(narrator: &Narrator, formula: &PackFormula) -> Caption {
    let position = narrator.position;
    let Some(step) = position.step() else {
        return opening(narrator, formula);
    };
    let Filled {
        bytes,
        open_cost,
        next,
        ..
    } = Filled::of(position.plan, formula, step.made_before as usize);
    let taking = format!(
        "P{} takes {}: {}, plus {} of open cost.",
        step.made_before,
        narrator.chunks_of(step),
        size(bytes),
        signed_size(open_cost)
    );
    let Some(next) = next else {
        let total = counted(position.made() as u64, "partition");
        let event = format!("{taking} Nothing is left, so that makes {total}.");
        return Caption::new(event, lesson(narrator, step, formula));
    };
    let with_next = (bytes + next.length).saturating_add_signed(open_cost);
    let Compared { size: sum, limit } = Compared::new(with_next, formula.packing_size());
    let event = format!(
        "{taking} Adding {} ({}) would make {sum}, more than {limit}, so that starts the next partition.",
        narrator.name(next),
        size(next.length)
    );
    Caption::new(event, lesson(narrator, step, formula))
}

fn opening(narrator: &Narrator, formula: &PackFormula) -> Caption {
    let sorting = if narrator.position.plan.cuts_any_file() {
        format!(
            "Spark splits files into chunks of at most {}, lines them up, largest first,",
            signed_size(formula.max_split())
        )
    } else {
        "Spark lines up the files, largest first,".to_owned()
    };
    let event = format!("{sorting} and fills one partition at a time.");
    let lesson = match formula.repacked {
        Some(repacked) => format!(
            "Filling to {} made {}, more than maxPartitionNum. So Spark starts over with room for {}, as shown here.",
            signed_size(formula.max_split()),
            counted(repacked.first_count as u64, "partition"),
            signed_size(repacked.size)
        ),
        None => open_cost_lesson(narrator, formula),
    };
    Caption::new(event, lesson)
}

fn open_cost_lesson(narrator: &Narrator, formula: &PackFormula) -> String {
    format!(
        "Each {} also uses up {} of room (╱, openCostInBytes). That is no data: it stands for the time to open a file.",
        narrator.noun(),
        signed_size(formula.share.open_cost)
    )
}

fn lesson(narrator: &Narrator, step: Step, formula: &PackFormula) -> String {
    let position = narrator.position;
    let plan = position.plan;
    let count = plan.step_chunks(step).len();
    if count == 1 && plan.step_bytes(step) as i64 > formula.packing_size() {
        "Why past the limit? This file cannot be split, and an empty partition takes anything."
            .to_owned()
    } else if count > 1 && formula.share.open_cost != 0 {
        open_cost_lesson(narrator, formula)
    } else if position.at() < position.last() {
        "Spark does not look further for something that fits, and never returns to a partition."
            .to_owned()
    } else {
        String::new()
    }
}
