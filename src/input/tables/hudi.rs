//! Hudi, which is recognised and refused by name.

use super::format::{TableFormat, register};
use crate::spark::files::{LogUse, TableKind, TableSpec};
use crate::spark::settings::ReaderSpec;

const KIND: TableKind = TableKind(&TableSpec {
    log_use: LogUse::Refused,
    is_metadata_file: |name| name.starts_with(".hoodie_partition_metadata"),
    marks_partitions: true,
    ..TableSpec::new("hudi", "Hudi", ".hoodie")
});

struct Hudi;

register!(Hudi);

impl TableFormat for Hudi {
    fn kind(&self) -> TableKind {
        KIND
    }

    fn reader(&self) -> Option<&'static ReaderSpec> {
        Some(&const { ReaderSpec::of_unplanned_table("read.hudi", KIND) })
    }

    fn packages(&self) -> &'static [&'static str] {
        &["org.apache.hudi.", "org.apache.spark.sql.hudi."]
    }

    fn compaction_note(&self) -> String {
        "Only Hudi's own commands, run_clustering and run_compaction, may compact a Hudi table."
            .to_owned()
    }
}
