//! What each rule must be able to say of a plan, and the phrases that several use.

use crate::answer::explanation::labels::why_kept_whole;
use crate::input::rows::PlanRows;
use crate::spark::files::InputTree;
use crate::spark::plan::{Chunk, Decision, InputId, LimitedBy, Plan, Step};
use crate::spark::settings::{Key, Settings};
use crate::support::text::{counted, size};

/// Implemented by a rule's trace. Each `plan` is the one that holds that trace.
pub trait RuleWords {
    /// The terms, then [`Self::formula_result`], then whatever qualifies it.
    fn formula_lines(&self, plan: &Plan) -> Vec<String>;

    /// The line that gives the size to which files are split or partitions filled.
    fn formula_result(&self, plan: &Plan) -> String;

    /// That size and where it comes from, in one sentence.
    fn size_sentence(&self, plan: &Plan) -> String;

    /// Why the count is what it is, in a clause with no full stop.
    fn reason(&self, plan: &Plan) -> String;

    /// For a reader whose size is the total over minPartitions.
    fn min_partitions(&self) -> Option<i64> {
        None
    }

    /// Whole sentences to follow the reason.
    fn remarks(&self, _plan: &Plan) -> Vec<String> {
        vec![]
    }

    /// The setting that [`Self::what_to_change`] names. `None` where no single one gives more partitions.
    fn setting_to_change(&self) -> Option<Key>;

    fn what_to_change(&self, plan: &Plan, settings: &Settings) -> String;

    /// Stands in for [`Self::what_to_change`] where that would advise smaller chunks, and those may get no rows.
    fn why_not_smaller_chunks(&self, _plan: &Plan, _rows: Option<&PlanRows>) -> Option<String> {
        None
    }

    /// Whether a setting that the reader does not use as a rule counts in this plan.
    fn falls_back_to(&self, _key: Key) -> bool {
        false
    }

    /// Whether the formula's other terms decide, whatever this one is. In doubt it is false.
    fn is_overruled(&self, plan: &Plan, settings: &Settings, key: Key) -> bool;

    /// Why a file that may be split was split as it was, or was not.
    fn cut_note(&self, plan: &Plan, file: &FileCut) -> String;

    /// The line of the allocation log for the step at this index.
    fn log_line(&self, tree: &InputTree, settings: &Settings, plan: &Plan, index: usize) -> String;
}

/// What became of one file.
pub struct FileCut {
    pub input: InputId,
    pub bytes: u64,
    pub chunks: u64,
    /// The length of its last chunk.
    pub last: u64,
}

impl FileCut {
    /// `3 chunks; the last has 10 MiB`.
    pub(super) fn chunks_and_last(&self) -> String {
        format!(
            "{}; the last has {}",
            counted(self.chunks, "chunk"),
            size(self.last)
        )
    }
}

/// `of_rule` words a limit of the rule's own.
pub fn what_to_change<T>(
    plan: &Plan,
    limited_by: LimitedBy<T>,
    of_rule: impl FnOnce(T) -> String,
) -> String {
    match limited_by {
        LimitedBy::NoData => "No data is read, so there is nothing to share out.".to_owned(),
        LimitedBy::NegativeSize => {
            "The split size is negative, so Spark finds nothing to read.".to_owned()
        }
        LimitedBy::WholeFiles => format!(
            "Each file with data has its own partition, and no setting splits one: {}.",
            what_keeps_files_whole(plan)
        ),
        LimitedBy::OneByte => {
            "No partition can be smaller: a chunk is at least one byte.".to_owned()
        }
        LimitedBy::Rule(limit) => of_rule(limit),
    }
}

fn what_keeps_files_whole(plan: &Plan) -> String {
    let first_with_data = plan.inputs.sized().find(|&(_, size)| size > 0);
    let kept_whole = first_with_data.and_then(|(input, _)| plan.kept_whole(input));
    kept_whole.map_or_else(String::new, |cause| why_kept_whole(plan.reader, cause))
}

pub fn raise(key: Key) -> String {
    format!("Raise {} for more partitions.", key.label())
}

pub fn lower(key: Key) -> String {
    format!("Lower {} for more partitions.", key.label())
}

pub fn sets_the_size(key: Key, plan: &Plan) -> String {
    let limit = size(plan.size_limit().unwrap_or(0));
    format!(
        "{} sets the size ({limit}). Lower it for more partitions.",
        key.label()
    )
}

pub fn total_over(plan: &Plan, min_partitions: i64) -> String {
    let total = size(plan.inputs.bytes);
    if min_partitions == 0 {
        format!("all {total}, as minPartitions is 0")
    } else {
        format!("{total} ÷ minPartitions {min_partitions}")
    }
}

pub fn first_chunk(plan: &Plan, step: Step<impl Decision>) -> Chunk {
    let first = plan.step_chunks(step).next();
    first.expect("only the start of a pool has no chunk")
}

pub fn dropped(tree: &InputTree, plan: &Plan, step: Step<impl Decision>) -> String {
    let path = tree.short_path(plan.file(first_chunk(plan, step)));
    let files = match plan.step_chunks(step).len() - 1 {
        0 => path,
        more => format!("{path} and {}", counted(more as u64, "more file")),
    };
    format!("no partition for {files}: ignoreEmptySplits drops an empty one")
}
