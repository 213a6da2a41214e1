//! What a `where` clause did to a plan.

use crate::listing::FileTotals;
use crate::plan::{ColumnSkipping, FilterEffect, Skipping, SkippingOutcome};
use crate::text::{counted, grouped, size};

/// Whole sentences. `pruned` is the files in the folders that the clause rules out.
pub fn filter_effect(effect: &FilterEffect, pruned: FileTotals, files_read: u64) -> Vec<String> {
    if let Some(skipping) = &effect.skipping
        && !effect.keeps_no_row
    {
        return effect_on_table(effect, skipping, files_read);
    }
    let mut sentences = vec![what_was_pruned(effect, pruned)];
    if !effect.partition_columns.is_empty() {
        let mut keys = vec![];
        for column in &effect.partition_columns {
            keys.push(format!(
                "{} ({})",
                column.name,
                column.data_type.name().to_lowercase()
            ));
        }
        sentences.push(format!(
            "Folder keys, as Spark types them: {}.",
            keys.join(", ")
        ));
    }
    if !effect.data_columns.is_empty() && !effect.keeps_no_row {
        sentences.push(format!(
            "Taken as data columns, which the tasks test row by row: {}.",
            effect.data_columns.join(", ")
        ));
    }
    sentences
}

fn what_was_pruned(effect: &FilterEffect, pruned: FileTotals) -> String {
    if effect.keeps_no_row {
        return "No row can pass the filter, so Spark reads nothing.".to_owned();
    }
    if effect.partition_columns.is_empty() {
        return "The filter prunes nothing, since Spark sees no key=value folders.".to_owned();
    }
    let kept = format!(
        "The filter keeps {} of {}",
        grouped(effect.folders_read as u64),
        counted(effect.folders as u64, "folder")
    );
    if effect.folders_read == effect.folders {
        return format!("{kept}, and prunes nothing.");
    }
    format!("{kept}, and prunes {}.", files_and_size(pruned))
}

fn effect_on_table(effect: &FilterEffect, skipping: &Skipping, files_read: u64) -> Vec<String> {
    let all = files_read + skipping.pruned.files + skipping.skipped.files;
    let mut sentences = vec![format!(
        "The filter keeps {} of {}.",
        grouped(files_read),
        counted(all, "file")
    )];
    if skipping.pruned.files > 0 {
        sentences.push(format!(
            "Partition values prune {}.",
            files_and_size(skipping.pruned)
        ));
    }
    if skipping.skipped.files > 0 {
        sentences.push(what_was_skipped(skipping));
    }
    if files_read == 0 {
        return sentences;
    }
    for column in &skipping.columns {
        let name = &column.column;
        if let Some(why) = why_nothing_is_skipped(column, files_read) {
            sentences.push(format!("Nothing is skipped by {name}: {why}."));
        } else if column.files_without_statistics > 0 {
            let files = counted(column.files_without_statistics, "file");
            sentences.push(format!("The log has no statistics for {name} in {files}."));
        }
    }
    if !effect.data_columns.is_empty() {
        let columns = effect.data_columns.join(", ");
        sentences.push(format!("The tasks still test {columns} row by row."));
    }
    sentences
}

fn files_and_size(totals: FileTotals) -> String {
    format!("{} ({})", counted(totals.files, "file"), size(totals.bytes))
}

fn what_was_skipped(skipping: &Skipping) -> String {
    let mut by_column = vec![];
    for column in &skipping.columns {
        if let SkippingOutcome::Skipped { files } = column.outcome {
            by_column.push(format!("{} by {}", grouped(files), column.column));
        }
    }
    let skipped = format!("Statistics skip {}", files_and_size(skipping.skipped));
    if by_column.is_empty() {
        return format!("{skipped}.");
    }
    format!("{skipped}: {}.", by_column.join(", "))
}

/// A clause about one column of a filter. `None` if its statistics do skip files.
pub fn why_nothing_is_skipped(column: &ColumnSkipping, files_read: u64) -> Option<String> {
    let lacking = column.files_without_statistics;
    let why = match column.outcome {
        SkippingOutcome::Skipped { .. } => return None,
        SkippingOutcome::NotUsable => "statistics are not used for such a test",
        SkippingOutcome::OtherColumnLacksStatistics => {
            "Delta keeps each file that has no statistics for another column of the filter"
        }
        SkippingOutcome::NoStatistics if lacking >= files_read => {
            "the log has no statistics for it"
        }
        SkippingOutcome::RangesOverlap if lacking == 0 => {
            "by its statistics, each file can hold a match"
        }
        SkippingOutcome::NoStatistics | SkippingOutcome::RangesOverlap => {
            return Some(format!(
                "the log has no statistics for it in {} of the {} read, and the rest can hold a match",
                grouped(lacking),
                counted(files_read, "file")
            ));
        }
    };
    Some(why.to_owned())
}
