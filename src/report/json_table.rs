//! A table's state, and what a clause did to its files, as the JSON documents have them.

use serde::Serialize;

use super::json_parts::TotalsJson;
use crate::listing::table_log::{DeadFiles, TableSnapshot};
use crate::plan::{Skipping, SkippingOutcome};

#[derive(Serialize)]
pub(super) struct TableJson {
    format: &'static str,
    /// Text, since Iceberg's ids are too long for the numbers of many JSON readers.
    version: Option<String>,
    committed: Option<String>,
    guess: Option<String>,
    dead: Option<DeadJson>,
}

impl TableJson {
    pub fn of(snapshot: &TableSnapshot) -> Self {
        let version = &snapshot.version;
        Self {
            format: snapshot.format().id(),
            version: version.id.map(|id| id.to_string()),
            committed: version.committed_at().map(|time| format!("{time:.3}")),
            guess: version.guess.clone(),
            dead: snapshot.dead.map(DeadJson::of),
        }
    }
}

#[derive(PartialEq, Serialize)]
pub(super) struct DeadJson {
    files: u64,
    bytes: u64,
    at_least: bool,
}

impl DeadJson {
    pub fn of(dead: DeadFiles) -> Self {
        Self {
            files: dead.totals.files,
            bytes: dead.totals.bytes,
            at_least: dead.at_least,
        }
    }
}

#[derive(PartialEq, Serialize)]
pub(super) struct SkippingJson {
    skipped: TotalsJson,
    skipping: Vec<ColumnJson>,
}

#[derive(PartialEq, Serialize)]
struct ColumnJson {
    column: String,
    skipped_files: u64,
    files_without_statistics: u64,
    why_none: Option<&'static str>,
}

impl SkippingJson {
    pub fn of(skipping: &Skipping) -> Self {
        let mut columns = vec![];
        for column in &skipping.columns {
            let mut json = ColumnJson {
                column: column.column.clone(),
                skipped_files: 0,
                files_without_statistics: column.files_without_statistics,
                why_none: None,
            };
            match column.outcome {
                SkippingOutcome::Skipped { files } => json.skipped_files = files,
                SkippingOutcome::NoStatistics => json.why_none = Some("no_statistics"),
                SkippingOutcome::OtherColumnLacksStatistics => {
                    json.why_none = Some("other_column_lacks_statistics");
                }
                SkippingOutcome::RangesOverlap => json.why_none = Some("ranges_overlap"),
                SkippingOutcome::NotUsable => json.why_none = Some("not_usable"),
            }
            columns.push(json);
        }
        Self {
            skipped: TotalsJson::of(skipping.skipped),
            skipping: columns,
        }
    }
}
