//! What a `where` clause did to a plan.

use crate::spark::files::FileTotals;
use crate::spark::plan::{ColumnSkipping, FilterEffect, Plan, Skipping, SkippingOutcome};
use crate::support::text::{counted, grouped, size};

pub struct FilterOutcome<'a> {
    effect: &'a FilterEffect,
    files_read: u64,
    kind: Kind<'a>,
    /// How many are kept, of how many, where some are not.
    buckets: Option<(u64, u64)>,
    knows_folder_count: bool,
}

enum Kind<'a> {
    KeepsNoRow,
    NoKeyFolders,
    OnFolders,
    OnTable(&'a Skipping),
}

impl<'a> FilterOutcome<'a> {
    /// `None` without a clause.
    pub fn of(plan: &'a Plan) -> Option<Self> {
        let effect = plan.inputs.filter_effect.as_ref()?;
        let catalog = plan.inputs.catalog.as_ref();
        let kind = if effect.keeps_no_row {
            Kind::KeepsNoRow
        } else if let Some(skipping) = &effect.skipping {
            Kind::OnTable(skipping)
        } else if effect.partition_columns.is_empty() && plan.buckets_kept().is_none() {
            Kind::NoKeyFolders
        } else {
            Kind::OnFolders
        };
        Some(Self {
            effect,
            files_read: plan.inputs.files.len() as u64,
            kind,
            buckets: plan.buckets_kept(),
            knows_folder_count: !catalog.is_some_and(|catalog| catalog.lacks_folder_count),
        })
    }

    /// `reads 1 of 8 folders`.
    pub fn short(&self) -> String {
        match self.kind {
            Kind::KeepsNoRow => "no row can pass".to_owned(),
            Kind::NoKeyFolders => "no key=value folders to prune".to_owned(),
            Kind::OnFolders => format!("reads {}", self.folders_kept()),
            Kind::OnTable(skipping) => {
                let mut parts = vec![format!("reads {}", files_kept(skipping, self.files_read))];
                if skipping.pruned.files > 0 {
                    parts.push(format!("{} pruned", grouped(skipping.pruned.files)));
                }
                if skipping.skipped.files > 0 {
                    parts.push(format!("{} skipped", grouped(skipping.skipped.files)));
                }
                parts.join(", ")
            }
        }
    }

    /// Whole sentences. `pruned` is the files in the folders that the clause rules out.
    pub fn full(&self, pruned: FileTotals) -> Vec<String> {
        let effect = self.effect;
        let mut sentences = vec![match self.kind {
            Kind::KeepsNoRow => "No row can pass the filter, so Spark reads nothing.".to_owned(),
            Kind::NoKeyFolders => {
                "The filter prunes nothing, since Spark sees no key=value folders.".to_owned()
            }
            // A catalog's other partitions may not have been listed.
            Kind::OnFolders
                if pruned.files == 0
                    && (effect.folders_read < effect.folders || !self.knows_folder_count) =>
            {
                format!("The filter keeps {}.", self.folders_kept())
            }
            Kind::OnFolders => {
                let pruned = if pruned.files == 0 {
                    "nothing".to_owned()
                } else {
                    files_and_size(pruned)
                };
                format!(
                    "The filter keeps {}, and prunes {pruned}.",
                    self.folders_kept()
                )
            }
            Kind::OnTable(skipping) => return effect_on_table(effect, skipping, self.files_read),
        }];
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

    fn folders_kept(&self) -> String {
        let of_all = |kept, all, noun| format!("{} of {}", grouped(kept), counted(all, noun));
        let read = self.effect.folders_read as u64;
        let mut parts = vec![];
        if !self.knows_folder_count {
            parts.push(counted(read, "folder"));
        } else if !self.effect.partition_columns.is_empty() {
            parts.push(of_all(read, self.effect.folders as u64, "folder"));
        }
        parts.extend(self.buckets.map(|(kept, all)| of_all(kept, all, "bucket")));
        parts.join(" and ")
    }
}

fn files_kept(skipping: &Skipping, files_read: u64) -> String {
    let all = files_read + skipping.pruned.files + skipping.skipped.files;
    format!("{} of {}", grouped(files_read), counted(all, "file"))
}

fn effect_on_table(effect: &FilterEffect, skipping: &Skipping, files_read: u64) -> Vec<String> {
    let mut sentences = vec![format!(
        "The filter keeps {}.",
        files_kept(skipping, files_read)
    )];
    if skipping.has_unread_files {
        let files = counted(skipping.pruned.files, "file");
        sentences.push(format!("Partition values prune {files}."));
    } else if skipping.pruned.files > 0 {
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
