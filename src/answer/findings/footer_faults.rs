//! Files whose footers gave no rows: Spark fails on them, or splitscope cannot see into them.

use super::file_formats::{format_of, kind_for, remedy_for_strays};
use super::file_set::Wording;
use super::finding::{Finding, FindingKind, Severity};
use super::job_fails::outcome_of_read_error;
use super::notable_files::{NamedFormat, SkippedFiles};
use super::notable_footers::{FilesWithReason, NotableFooters};
use crate::input::rows::{avro_goes_by_suffix, ignores_corrupt_files, merges_schemas};
use crate::spark::files::InputTree;
use crate::spark::settings::{Reader, Settings};

pub(super) fn find(
    tree: &InputTree,
    settings: &Settings,
    reader: Reader,
    footers: &NotableFooters,
) -> Vec<Finding> {
    let mut findings = damaged(tree, settings, reader, footers);
    findings.extend(hidden(tree, reader, &footers.hidden));
    findings.extend(not_fetched(tree, &footers.not_fetched));
    findings.extend(unreadable(tree, &footers.unreadable));
    findings
}

/// One finding for each format that the files are named as.
fn damaged(
    tree: &InputTree,
    settings: &Settings,
    reader: Reader,
    footers: &NotableFooters,
) -> Vec<Finding> {
    let Some(own_format) = format_of(reader) else {
        return vec![];
    };
    let opens_other_names = reader != Reader::Avro || !avro_goes_by_suffix(settings);
    let is_wrong_reader =
        footers.are_all_damaged && !footers.damaged.contains_key(&Some(own_format));
    let is_ignored = ignores_corrupt_files(reader, settings);
    let (severity, outcome) = outcome_of_read_error(is_ignored);
    let mut findings = vec![];
    for (&named_as, damaged) in &footers.damaged {
        if named_as != Some(own_format) && !opens_other_names {
            continue;
        }
        let files = &damaged.files;
        let other_format = named_as.filter(|&format| format != own_format);
        let mut what_happens = match other_format {
            Some(format) => format!(
                "{outcome}: {} opens every file, and cannot read {}.",
                reader.name(),
                format.name()
            ),
            None => format!("{outcome}{}.", damaged.because()),
        };
        if is_ignored && reader == Reader::Parquet {
            // `ParquetUtils.inferSchema` opens only the first file.
            what_happens.push_str(" Spark infers no schema if such a file comes first by path.");
        }
        let (kind, remedy) = match other_format {
            _ if is_wrong_reader => (FindingKind::DamagedFooter, use_another_reader(other_format)),
            Some(format) => (kind_for(format), remedy_for_strays(files).to_owned()),
            None => {
                let remedy = files.word(
                    "Wait if it is still being written, or else restore or remove it.",
                    "Wait if they are still being written, or else restore or remove them.",
                );
                (FindingKind::DamagedFooter, remedy.to_owned())
            }
        };
        let wording = Wording {
            kind,
            severity,
            what_happens: &what_happens,
            remedy: &remedy,
        };
        if let Some(mut finding) = files.finding(tree, &wording) {
            finding.blames_reader = is_wrong_reader;
            findings.push(finding);
        }
    }
    findings
}

fn use_another_reader(named_as: Option<NamedFormat>) -> String {
    match named_as {
        Some(format) => format!("Use a reader for {}.", format.name()),
        None => "Use a reader for the files' own format.".to_owned(),
    }
}

fn hidden(tree: &InputTree, reader: Reader, hidden: &FilesWithReason) -> Option<Finding> {
    // An Avro file hides its rows by ending inside a block, on which Spark may fail.
    let severity = if reader == Reader::Avro {
        Severity::Warning
    } else {
        Severity::Info
    };
    let wording = Wording {
        kind: FindingKind::RowsHidden,
        severity,
        what_happens: &format!(
            "{} rows that splitscope cannot count{}.",
            hidden.files.word("has", "have"),
            hidden.because()
        ),
        remedy: "",
    };
    hidden.files.finding(tree, &wording)
}

fn not_fetched(tree: &InputTree, not_fetched: &FilesWithReason) -> Option<Finding> {
    let wording = Wording {
        kind: FindingKind::FootersNotFetched,
        severity: Severity::Warning,
        what_happens: &format!(
            "{} not checked for damage, which would fail the job: {}.",
            not_fetched.files.word("was", "were"),
            not_fetched.first_reason
        ),
        remedy: "",
    };
    not_fetched.files.finding(tree, &wording)
}

fn unreadable(tree: &InputTree, unreadable: &FilesWithReason) -> Option<Finding> {
    let wording = Wording {
        kind: FindingKind::FooterUnreadable,
        severity: Severity::Warning,
        what_happens: &format!(
            "could not be read, so {} rows are unknown. The job fails if Spark gets the same error: {}.",
            unreadable.files.word("its", "their"),
            unreadable.first_reason.trim_end_matches('.')
        ),
        remedy: "",
    };
    unreadable.files.finding(tree, &wording)
}

/// Parquet files of no bytes. They are in no partition, but Spark may open one to infer the schema.
///
/// Mirrors `ParquetUtils.inferSchema`, which reads the footer of the first file by path.
pub(super) fn empty_parquet_files(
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
