//! Paimon, which is recognised and refused by name.

use super::format::{TableFormat, register};
use crate::spark::files::{LogUse, TableKind, TableSpec};
use crate::spark::settings::ReaderSpec;

const KIND: TableKind = TableKind(&TableSpec {
    log_use: LogUse::Refused,
    marker_file: Some(is_schema),
    metadata_folders: &[
        "snapshot",
        "manifest",
        "index",
        "tag",
        "branch",
        "consumer",
        "changelog",
        "statistics",
    ],
    leads_into_data: |_, name| name.contains('=') || name.starts_with("bucket-"),
    ..TableSpec::new("paimon", "Paimon", "schema")
});

fn is_schema(name: &str) -> bool {
    name.strip_prefix("schema-")
        .is_some_and(|number| number.parse::<u64>().is_ok())
}

struct Paimon;

register!(Paimon);

impl TableFormat for Paimon {
    fn kind(&self) -> TableKind {
        KIND
    }

    fn reader(&self) -> Option<&'static ReaderSpec> {
        Some(&const { ReaderSpec::of_unplanned_table("read.paimon", KIND) })
    }

    fn packages(&self) -> &'static [&'static str] {
        &["org.apache.paimon."]
    }

    fn compaction_note(&self) -> String {
        "Only Paimon's own command, sys.compact, may compact a Paimon table.".to_owned()
    }
}
