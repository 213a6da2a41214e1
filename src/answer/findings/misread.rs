//! Files that are read but should not be, or not in that way.

use super::file_set::{FileSet, Wording};
use super::finding::{Finding, FindingKind, Severity};
use super::notable_files::ReadFiles;
use crate::spark::files::InputTree;
use crate::spark::plan::Plan;
use crate::spark::settings::{Key, Reader, Records, Settings};

pub(super) fn find(
    tree: &InputTree,
    settings: &Settings,
    plan: &Plan,
    files: &ReadFiles,
) -> Vec<Finding> {
    let mut findings = vec![];
    findings.extend(partial_copies(tree, &files.being_copied));
    findings.extend(read_twice(tree, &files.read_again));
    findings.extend(table_metadata(tree, plan, files));
    if reads_text(plan.reader) {
        findings.extend(compressed_as_text(tree, settings, plan, files));
        findings.extend(lzo_as_text(tree, &files.lzo_without_codec));
        findings.extend(lzo_indexes(tree, &files.lzo_indexes));
    }
    findings
}

/// Whether the reader takes each file for text, which it first unpacks if Hadoop has a codec for the suffix.
pub(super) fn reads_text(reader: Reader) -> bool {
    !reader.records().are_in_groups() && reader.records() != Records::WholeBytes
}

/// Whether the reader unpacks `.gzip` and `.zstd`, for which Hadoop has no codec.
pub(super) fn unpacks_long_suffixes(reader: Reader, settings: &Settings) -> bool {
    !reader.has_input_format()
        && reads_text(reader)
        && settings.version.behaviour().unpacks_long_suffixes
}

fn partial_copies(tree: &InputTree, files: &FileSet) -> Option<Finding> {
    let wording = Wording {
        kind: FindingKind::PartialCopyRead,
        severity: Severity::Warning,
        what_happens: files.word(
            "is still being copied, and Spark will read it.",
            "are still being copied, and Spark will read them.",
        ),
        remedy: "Wait for the copy to end.",
    };
    files.finding(tree, &wording)
}

fn read_twice(tree: &InputTree, files: &FileSet) -> Option<Finding> {
    let wording = Wording {
        kind: FindingKind::ReadTwice,
        severity: Severity::Warning,
        what_happens: "will be read twice, because the paths overlap. Name each file once.",
        remedy: "",
    };
    files.finding(tree, &wording)
}

fn table_metadata(tree: &InputTree, plan: &Plan, files: &ReadFiles) -> Option<Finding> {
    let metadata = &files.table_metadata;
    let read_once = plan.inputs.files.len() as u64 - files.read_again.totals.files;
    // A read of nothing but metadata is taken to be on purpose.
    if metadata.totals.files == read_once {
        return None;
    }
    let wording = Wording {
        kind: FindingKind::TableMetadataRead,
        severity: Severity::Warning,
        what_happens: metadata.word(
            "is a table's metadata, and Spark will read it as data.",
            "are a table's metadata, and Spark will read them as data.",
        ),
        remedy: "",
    };
    metadata.finding(tree, &wording)
}

fn compressed_as_text(
    tree: &InputTree,
    settings: &Settings,
    plan: &Plan,
    files: &ReadFiles,
) -> Option<Finding> {
    let mut as_text = files.without_codec.clone();
    if !unpacks_long_suffixes(plan.reader, settings) {
        for &input in &files.with_long_suffix {
            as_text.add(tree, plan.inputs.files[input]);
        }
    }
    let wording = Wording {
        kind: FindingKind::CompressedAsText,
        severity: Severity::Warning,
        what_happens: "will be read as text and not unpacked, because Hadoop has no codec for the suffix.",
        remedy: "Store the data as .gz, as .bz2 or unpacked.",
    };
    as_text.finding(tree, &wording)
}

fn lzo_as_text(tree: &InputTree, files: &FileSet) -> Option<Finding> {
    let wording = Wording {
        kind: FindingKind::CompressedAsText,
        severity: Severity::Warning,
        what_happens: &format!(
            "will be read as text and not unpacked, because Spark comes without the LZO codec. \
             If the cluster has it, give --conf {}=com.hadoop.compression.lzo.LzopCodec.",
            Key::Codecs.full_name()
        ),
        remedy: "",
    };
    files.finding(tree, &wording)
}

fn lzo_indexes(tree: &InputTree, files: &FileSet) -> Option<Finding> {
    let wording = Wording {
        kind: FindingKind::LzoIndexRead,
        severity: Severity::Warning,
        what_happens: "will be read as data, because this reader knows nothing of LZO's index files.",
        remedy: "Name the data with a glob, such as *.lzo.",
    };
    files.finding(tree, &wording)
}
