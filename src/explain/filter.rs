//! What a `where` clause did to a plan.

use crate::listing::FileTotals;
use crate::plan::FilterEffect;
use crate::text::{counted, grouped, size};

/// Whole sentences. `pruned` is the files in the folders that the clause rules out.
pub fn filter_effect(effect: &FilterEffect, pruned: FileTotals) -> Vec<String> {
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
    format!(
        "{kept}, and prunes {} ({}).",
        counted(pruned.files, "file"),
        size(pruned.bytes)
    )
}
