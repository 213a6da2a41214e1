//! Files whose names or first bytes say that they are of another format than the reader's. Where the footers were read,
//! `footer_faults` goes by those instead.

use super::file_set::{FileSet, Wording};
use super::finding::{Finding, FindingKind, Severity};
use super::misread::reads_text;
use super::notable_files::{NamedFormat, NotableFiles};
use crate::input::rows::{avro_goes_by_suffix, ignores_corrupt_files};
use crate::spark::files::InputTree;
use crate::spark::plan::Plan;
use crate::spark::settings::{Reader, Records, Settings};

pub(super) fn find(
    tree: &InputTree,
    settings: &Settings,
    plan: &Plan,
    files: &NotableFiles,
) -> Vec<Finding> {
    let reader = plan.reader;
    let Some(own_format) = format_of(reader) else {
        return vec![];
    };
    if own_format == NamedFormat::Text && !starts_with_a_binary_format(tree, plan) {
        return vec![];
    }
    let by_format = files.by_format(tree, &plan.inputs);
    let has_own_files = by_format.contains_key(&own_format);
    let mut findings = vec![];
    for (&format, others) in by_format {
        if format == own_format {
            continue;
        }
        if !has_own_files {
            findings.extend(wrong_reader(tree, reader, format, others));
        } else if fails_on_other_formats(reader, settings) {
            findings.extend(stray_files(tree, reader, format, others));
        }
    }
    findings
}

/// `None` for a reader of any bytes.
pub(super) fn format_of(reader: Reader) -> Option<NamedFormat> {
    match reader.records() {
        // A table's log says which files are its data, whatever they look like.
        _ if reader.table_format().is_some() => None,
        Records::Parquet => Some(NamedFormat::Parquet),
        Records::Orc => Some(NamedFormat::Orc),
        Records::Avro => Some(NamedFormat::Avro),
        Records::WholeText | Records::Lines | Records::Csv | Records::Json | Records::Xml => {
            Some(NamedFormat::Text)
        }
        Records::WholeBytes | Records::Unknown => None,
    }
}

/// For a reader of text, which fails on no format, only the first file decides whether all names are checked.
fn starts_with_a_binary_format(tree: &InputTree, plan: &Plan) -> bool {
    let first = plan.inputs.files.first();
    let format = first.and_then(|&id| NamedFormat::of_file(tree, id));
    format.is_some_and(|format| format != NamedFormat::Text)
}

fn fails_on_other_formats(reader: Reader, settings: &Settings) -> bool {
    if reads_text(reader) || ignores_corrupt_files(reader, settings) {
        return false;
    }
    reader != Reader::Avro || !avro_goes_by_suffix(settings)
}

pub(super) fn kind_for(format: NamedFormat) -> FindingKind {
    if format == NamedFormat::Text {
        FindingKind::TextAmongColumnar
    } else {
        FindingKind::OtherFormat
    }
}

/// No file is of the reader's format. Nothing is wrong with such a folder, so this does not alarm.
fn wrong_reader(
    tree: &InputTree,
    reader: Reader,
    format: NamedFormat,
    files: &FileSet,
) -> Option<Finding> {
    let format_name = format.name();
    let wording = Wording {
        kind: kind_for(format),
        severity: Severity::Info,
        what_happens: &format!(
            "{} like {format_name}, which {} cannot read.",
            files.word("looks", "look"),
            reader.name()
        ),
        remedy: &format!("Use a reader for {format_name}."),
    };
    files.finding(tree, &wording)
}

fn stray_files(
    tree: &InputTree,
    reader: Reader,
    format: NamedFormat,
    files: &FileSet,
) -> Option<Finding> {
    let wording = Wording {
        kind: kind_for(format),
        severity: Severity::Error,
        what_happens: &format!(
            "will fail the job: {} opens every file, and cannot read {}.",
            reader.name(),
            format.name()
        ),
        remedy: remedy_for_strays(files),
    };
    files.finding(tree, &wording)
}

pub(super) fn remedy_for_strays(files: &FileSet) -> &'static str {
    files.word(
        "Move it, or leave it out with the option pathGlobFilter.",
        "Move them, or leave them out with the option pathGlobFilter.",
    )
}
