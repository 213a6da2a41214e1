//! Iceberg as a table format: how it is recognised, read and spoken of.

use anyhow::Result;

use super::compaction::RewriteDataFiles;
use super::export::IcebergExport;
use super::logged_scan::IcebergScan;
use super::model::{Entry, IcebergDetails, PartitionField};
use super::reader;
use super::select::select;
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
use crate::spark::settings::{ReaderSpec, Records, Rule, Settings};
use crate::spark::sql::{SqlRules, ValueRef};

const KIND: TableKind = TableKind(&TableSpec {
    marker_file: Some(is_metadata),
    leads_into_data: |folder, name| name == "data" && folder != "/",
    ..TableSpec::new("iceberg", "Iceberg", "metadata")
});

const READER: ReaderSpec = ReaderSpec::of_table("read.iceberg", KIND, Rule::Bins, Records::Parquet)
    .group_size(
        "write.parquet.row-group-size-bytes",
        "rewrite the table's files with its property",
    );

fn is_metadata(name: &str) -> bool {
    let is_table_state = name.ends_with(".metadata.json") || name.ends_with(".metadata.json.gz");
    let starts_with_version = name
        .trim_start_matches('v')
        .starts_with(|c: char| c.is_ascii_digit());
    (is_table_state && starts_with_version) || name == "version-hint.text"
}

struct Iceberg;

register!(Iceberg);

impl TableFormat for Iceberg {
    fn kind(&self) -> TableKind {
        KIND
    }

    fn reader(&self) -> Option<&'static ReaderSpec> {
        Some(&READER)
    }

    fn open(&self, folder: TableFolder, request: TableRequest) -> Result<Box<dyn LogReader>> {
        reader::open(folder, request)
    }

    fn folder_of_log_file<'a>(&self, path: &'a str) -> Option<&'a str> {
        let (parent, name) = path.rsplit_once('/')?;
        let (table, _) = parent.rsplit_once('/').unwrap_or_default();
        name.contains(".metadata.json").then_some(table)
    }

    fn has_time_travel(&self) -> bool {
        true
    }

    fn version_noun(&self) -> &'static str {
        "snapshot"
    }

    fn packages(&self) -> &'static [&'static str] {
        &["org.apache.iceberg."]
    }

    fn skipping_remedy(&self, column: &ColumnSkipping, _settings: &Settings) -> Option<String> {
        let name = &column.column;
        matches!(column.outcome, SkippingOutcome::NoStatistics).then(|| format!(
            "Set the table's property write.metadata.metrics.column.{name} to full, and rewrite the files that lack them."
        ))
    }

    fn compaction_note(&self) -> String {
        "Only Iceberg's own command, rewrite_data_files, may compact an Iceberg table.".to_owned()
    }

    fn compaction(&self) -> Option<&'static dyn Compaction> {
        Some(&RewriteDataFiles)
    }

    fn export(&self) -> Option<&'static dyn DetailsExport> {
        Some(&IcebergExport)
    }

    fn logged_as(&self) -> Option<LoggedAs> {
        Some(LoggedAs::BatchScan(&IcebergScan))
    }
}

impl TableDetails for IcebergDetails {
    fn kind(&self) -> TableKind {
        KIND
    }

    fn select(&self, snapshot: &TableSnapshot, rules: &TableRules) -> Result<Selection, NoPlan> {
        select(snapshot, self, rules)
    }

    fn partitions_of_files(&self, _snapshot: &TableSnapshot) -> Vec<usize> {
        self.partition_numbers()
    }

    fn unread_files(&self) -> u64 {
        self.unread_data.files
    }

    fn outermost_columns(&self) -> Vec<&str> {
        let is_struct = |name: &str| {
            let mut columns = self.columns.iter();
            columns.any(|column| column.name == name && column.type_name == "struct")
        };
        let is_field = |name: &str| {
            let mut dots = name.match_indices('.');
            dots.any(|(dot, _)| is_struct(&name[..dot]))
        };
        let names = self.columns.iter().map(|column| column.name.as_str());
        names.filter(|name| !is_field(name)).collect()
    }

    /// Only the identity transform gives a column's own value, and a table's older specs may lack it.
    fn partition_values(
        &self,
        is_column: &dyn Fn(&str) -> bool,
        _rules: &SqlRules,
    ) -> Vec<Option<ValueRef<'_>>> {
        let Some(column) = self.columns.iter().find(|column| is_column(&column.name)) else {
            return vec![];
        };
        let is_its_value = |field: &PartitionField| {
            field.column_id == Some(column.id) && field.transform == "identity"
        };
        let place_in_spec = |entry: Entry| {
            self.specs[&entry.manifest.spec_id]
                .iter()
                .position(is_its_value)
        };
        let entries = self.data_entries();
        entries
            .map(|entry| Some(entry.partition_value(place_in_spec(entry)?)))
            .collect()
    }
}
