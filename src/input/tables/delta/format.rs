//! Delta as a table format: how it is recognised, read and spoken of.

use anyhow::Result;

use super::compaction::Optimize;
use super::export::DeltaExport;
use super::model::DeltaDetails;
use super::reader::DeltaReader;
use super::select::{partition_value, select};
use crate::input::tables::compaction::Compaction;
use crate::input::tables::folder::TableFolder;
use crate::input::tables::format::{TableFormat, register};
use crate::input::tables::log_reader::{LogReader, TableRequest};
use crate::input::tables::logged_scan::LoggedAs;
use crate::input::tables::record::DetailsExport;
use crate::spark::files::table_log::TableSnapshot;
use crate::spark::files::{TableKind, TableSpec};
use crate::spark::plan::{
    ColumnSkipping, NoPlan, Selection, SkippingOutcome, TableDetails, TableRules,
};
use crate::spark::settings::{Key, ReaderSpec, Records, Rule, Settings};
use crate::spark::sql::{SqlRules, ValueRef};

const KIND: TableKind = TableKind(&TableSpec {
    metadata_folders: &["_change_data", "_symlink_format_manifest"],
    is_metadata_file: |name| name.starts_with("deletion_vector_"),
    ..TableSpec::new("delta", "Delta", "_delta_log")
});

const READER: ReaderSpec = ReaderSpec::of_table("read.delta", KIND, Rule::Pack, Records::Parquet)
    .group_size(
        "parquet.block.size",
        "rewrite the table's files with the Hadoop setting",
    );

struct Delta;

register!(Delta);

impl TableFormat for Delta {
    fn kind(&self) -> TableKind {
        KIND
    }

    fn reader(&self) -> Option<&'static ReaderSpec> {
        Some(&READER)
    }

    fn open(&self, folder: TableFolder, request: TableRequest) -> Result<Box<dyn LogReader>> {
        Ok(Box::new(DeltaReader::new(folder, request)?))
    }

    fn has_time_travel(&self) -> bool {
        true
    }

    fn packages(&self) -> &'static [&'static str] {
        &["io.delta."]
    }

    fn skipping_remedy(&self, column: &ColumnSkipping, settings: &Settings) -> Option<String> {
        if settings.get(Key::DeltaSkipping) == Some(0) {
            return Some(format!("Turn {} on.", Key::DeltaSkipping.full_name()));
        }
        let has_alternatives = settings.clause.as_ref()?.has_alternatives();
        let remedy = match column.outcome {
            SkippingOutcome::NoStatistics => {
                "Name it in the table's property delta.dataSkippingStatsColumns, and rewrite the files that lack them."
            }
            SkippingOutcome::RangesOverlap if has_alternatives => {
                "An OR keeps a file if any side can match, \
                 and Delta tests an IN as one range, from its least value to its greatest."
            }
            SkippingOutcome::NotUsable if has_alternatives => {
                "Compare the bare column with a plain value on each side of an OR, \
                 and join no partition column to it by OR."
            }
            SkippingOutcome::RangesOverlap
            | SkippingOutcome::NotUsable
            | SkippingOutcome::OtherColumnLacksStatistics
            | SkippingOutcome::Skipped { .. } => return None,
        };
        Some(remedy.to_owned())
    }

    fn compaction_note(&self) -> String {
        "Only Delta's own command, OPTIMIZE, may compact a Delta table.".to_owned()
    }

    fn compaction(&self) -> Option<&'static dyn Compaction> {
        Some(&Optimize)
    }

    fn export(&self) -> Option<&'static dyn DetailsExport> {
        Some(&DeltaExport)
    }

    fn logged_as(&self) -> Option<LoggedAs> {
        Some(LoggedAs::FileScan {
            indexes: &["PreparedDeltaFileIndex", "TahoeLogFileIndex"],
            log_index: "DeltaLogFileIndex",
            stops_at_limit: true,
        })
    }
}

impl TableDetails for DeltaDetails {
    fn kind(&self) -> TableKind {
        KIND
    }

    fn select(&self, snapshot: &TableSnapshot, rules: &TableRules) -> Result<Selection, NoPlan> {
        select(snapshot, self, rules)
    }

    fn partitions_of_files(&self, snapshot: &TableSnapshot) -> Vec<usize> {
        snapshot
            .files
            .indices()
            .map(|file| self.partition_of(file))
            .collect()
    }

    fn outermost_columns(&self) -> Vec<&str> {
        let columns = self.columns.iter();
        let outermost = columns.filter(|column| column.physical_path.len() == 1);
        outermost.map(|column| column.name.as_str()).collect()
    }

    fn partition_values(
        &self,
        is_column: &dyn Fn(&str) -> bool,
        rules: &SqlRules,
    ) -> Vec<Option<ValueRef<'_>>> {
        let mut columns = self
            .partition_columns
            .iter()
            .map(|&index| &self.columns[index]);
        let Some(column) = columns.find(|column| is_column(&column.name)) else {
            return vec![];
        };
        let mut by_partition = vec![];
        for values in &self.partitions {
            let text = column.text_in(values);
            // Writers spell one time or number in several ways.
            let value = partition_value(text, column.data_type(), rules);
            by_partition.push(value.map_text(|_| text.unwrap_or_default()));
        }
        let files = self.files.iter();
        files
            .map(|file| Some(by_partition[file.partition]))
            .collect()
    }

    fn has_deletion_vectors(&self) -> bool {
        self.has_deletion_vectors
    }
}
