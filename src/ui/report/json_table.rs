//! A table in the JSON documents: its state, what a clause did to its files, and the settings of Iceberg's rule.

use std::collections::BTreeMap;

use serde::Serialize;

use super::json_parts::TotalsJson;
use crate::answer::explanation::source_word;
use crate::spark::files::table_log::{DeadFiles, TableSnapshot};
use crate::spark::plan::{Plan, Skipping, SkippingOutcome, Trace};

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

#[derive(Serialize)]
pub(super) struct PackingJson {
    /// What a bin has room for.
    split_size: u64,
    /// Whether the adaptive size replaced the target.
    adapted: bool,
    /// By the name of the table's property.
    settings: BTreeMap<&'static str, SettingJson>,
}

#[derive(Serialize)]
struct SettingJson {
    /// As Iceberg takes it.
    value: String,
    set_by: &'static str,
}

impl PackingJson {
    /// `None` unless the reader is Iceberg's.
    pub fn of(plan: &Plan) -> Option<Self> {
        let Trace::Bins(trace) = &plan.trace else {
            return None;
        };
        let bins = &trace.formula;
        let mut settings = BTreeMap::new();
        for (key, term) in bins.terms() {
            let setting = SettingJson {
                value: key.spell(term.value),
                set_by: source_word(term.source),
            };
            settings.insert(key.spec().table_property?, setting);
        }
        Some(Self {
            split_size: bins.split_size(),
            adapted: bins.is_adapted(),
            settings,
        })
    }
}
