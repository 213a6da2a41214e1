//! Why a plan has its count, and what to change for another. Each rule brings its own words.

use super::labels::why_kept_whole;
use super::rules::{FileCut, words_for};
use crate::input::rows::PlanRows;
use crate::spark::files::InputTree;
use crate::spark::plan::{InputId, KeptWhole, LimitedBy, Plan, Trace};
use crate::spark::settings::{Key, Settings};

/// In a sentence or two.
pub fn why_this_count(plan: &Plan, settings: &Settings) -> String {
    let has_nothing = plan.inputs.files.is_empty() && plan.partition_count() == 0;
    if has_nothing && plan.is_pruned() {
        return "The filter leaves no file, so there is no partition.".to_owned();
    }
    if has_nothing {
        return "No file is read, so there is no partition.".to_owned();
    }
    if plan.partition_count() == 0 && plan.limited_by() == LimitedBy::NoData {
        return "Every file is empty, and Spark drops empty splits.".to_owned();
    }
    let words = words_for(plan);
    let reason = words.reason(plan);
    let count = plan.partition_count();
    let mut sentences = vec![match words.min_partitions() {
        None if plan.is_pruned() && !matches!(plan.trace, Trace::Buckets(_)) => format!(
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
    sentences.extend(words.remarks(plan));
    if plan.all_kept_whole() == Some(KeptWhole::ByDeletionVectors) {
        sentences.push(
            "A file has a deletion vector, so Delta splits no file: it does only from 3.2, with useMetadataRowIndex on."
                .to_owned(),
        );
    }
    sentences.join(" ")
}

/// The reader's formula with the values that the plan used.
pub fn formula(plan: &Plan) -> Vec<String> {
    words_for(plan).formula_lines(plan)
}

/// The one line of it that gives the size.
pub fn formula_result(plan: &Plan) -> String {
    words_for(plan).formula_result(plan)
}

/// That size and where it comes from, in one sentence.
pub fn size_sentence(plan: &Plan) -> String {
    words_for(plan).size_sentence(plan)
}

pub fn what_to_change(plan: &Plan, settings: &Settings) -> String {
    words_for(plan).what_to_change(plan, settings)
}

/// The setting that [`what_to_change`] names. `None` where no single one gives more partitions.
pub fn setting_to_change(plan: &Plan) -> Option<Key> {
    words_for(plan).setting_to_change()
}

/// Stands in for [`what_to_change`] where that would advise smaller chunks, and those may get no rows.
pub fn why_not_smaller_chunks(plan: &Plan, rows: Option<&PlanRows>) -> Option<String> {
    words_for(plan).why_not_smaller_chunks(plan, rows)
}

/// The line of the allocation log for the step at this index.
pub fn step(tree: &InputTree, settings: &Settings, plan: &Plan, index: usize) -> String {
    words_for(plan).log_line(tree, settings, plan, index)
}

/// Why one file was split as it was, or was not.
pub fn cut_note(plan: &Plan, input: InputId) -> String {
    let bytes = plan.inputs.sizes[input];
    let file = plan.file_chunks(input);
    if bytes == 0 && file.partition(0).is_none() {
        return "empty, so Spark drops it".to_owned();
    }
    if let Some(cause) = plan.kept_whole(input) {
        return why_kept_whole(plan.reader, cause);
    }
    let chunks = file.chunks();
    let cut = FileCut {
        input,
        bytes,
        chunks: chunks.len() as u64,
        last: chunks[chunks.len() - 1].length,
    };
    words_for(plan).cut_note(plan, &cut)
}
