//! Parquet files of no bytes. They are in no partition, but Spark may open one to infer the schema.
//!
//! Mirrors `ParquetUtils.inferSchema`, which reads the footer of the first file by path.

use super::file_set::Wording;
use super::finding::{Finding, FindingKind, Severity};
use super::notable_files::SkippedFiles;
use crate::contents::{ignores_corrupt_files, merges_schemas};
use crate::listing::InputTree;
use crate::settings::{Reader, Settings};

pub(super) fn find(
    tree: &InputTree,
    settings: &Settings,
    reader: Reader,
    skipped: &SkippedFiles,
) -> Option<Finding> {
    if reader != Reader::Parquet || !settings.version.behaviour().infers_schema_from_empty_files {
        return None;
    }
    let merges = merges_schemas(settings);
    if merges && ignores_corrupt_files(reader, settings) {
        return None;
    }
    let (severity, what_happens) = if merges {
        (
            Severity::Error,
            "will fail the job, unless it gives a schema: mergeSchema reads every footer, and an empty file has none.",
        )
    } else if skipped.starts_with_empty_file {
        (
            Severity::Error,
            "will fail the job, unless it gives a schema: Spark looks for one in the first file by path, which has no footer.",
        )
    } else {
        (
            Severity::Warning,
            "will fail a job that sets mergeSchema: an empty file has no footer.",
        )
    };
    let wording = Wording {
        kind: FindingKind::DamagedFooter,
        severity,
        what_happens,
        remedy: skipped.empty.word("Remove it.", "Remove them."),
    };
    skipped.empty.finding(tree, &wording)
}
