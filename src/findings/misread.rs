//! Files that are read but should not be, and files that plan well and then break the job.

use super::Severity::{self, Error, Info, Warning};
use super::{Finding, Group, Survey};
use crate::listing::{InputTree, ListingFormat};
use crate::plan::{Decision, Formula, Plan};
use crate::settings::{Reader, Settings};

/// The kind, what happens, and the cure.
type Words = (super::FindingKind, &'static str, &'static str);

const PARTIAL_COPY: Words = (
    crate::findings::FindingKind::PartialCopyRead,
    "Read although still being copied",
    "Wait for the copy, or leave it out with a glob.",
);
const READ_TWICE: Words = (
    crate::findings::FindingKind::ReadTwice,
    "Read again, because the path names a file more than once",
    "Name each once.",
);
const AS_TEXT: Words = (
    crate::findings::FindingKind::CompressedAsText,
    "Read as text, because Hadoop has no codec for the suffix",
    "Store as .gz, .bz2 or unpacked.",
);
const CUT_STREAM: Words = (
    crate::findings::FindingKind::CompressedFileCut,
    "The job fails: cut like text, then unpacked from the middle",
    "Rename to .gz or .zst.",
);
const CUT_STREAM_IGNORED: Words = (
    crate::findings::FindingKind::CompressedFileCut,
    "Rows are lost under ignoreCorruptFiles: cut like text, then unpacked from the middle",
    "Rename to .gz or .zst.",
);
const COLON: Words = (
    crate::findings::FindingKind::ColonInName,
    "The job fails on opening a local file with : in its name",
    "Rename without the colon.",
);
const COLON_IN_BINARY: Words = (
    crate::findings::FindingKind::ColonInName,
    "The job fails on opening a local file with : in its name, and PySpark's collect() may just end early",
    "Rename without the colon.",
);
const TOO_LARGE: Words = (
    crate::findings::FindingKind::FileTooLarge,
    "The job fails: one record cannot hold 2 GiB",
    "Read by lines, or split.",
);
const TOO_LARGE_BINARY: Words = (
    crate::findings::FindingKind::FileTooLarge,
    "The job fails in PySpark, or with toArray(): one array cannot hold 2 GiB",
    "Stream with open() in Scala, or split.",
);
const EMPTY_STREAM: Words = (
    crate::findings::FindingKind::EmptyCompressedFile,
    "The job fails on a compressed file of no bytes",
    "Remove it.",
);
const MISSING_BLOCK: Words = (
    crate::findings::FindingKind::MissingBlock,
    "The job fails on a block with no replica",
    "Restore or remove the file.",
);
const STRAY_TEXT: Words = (
    crate::findings::FindingKind::TextAmongColumnar,
    "The job fails on what is named as text, beside the reader's own files",
    "Move it, or start its name with _.",
);
const ONLY_TEXT: Words = (
    crate::findings::FindingKind::TextAmongColumnar,
    "Named as text, which this reader cannot read",
    "Use a reader for text.",
);

pub fn find(tree: &InputTree, settings: &Settings, plan: &Plan, survey: &Survey) -> Vec<Finding> {
    let (reader, suspects) = (plan.reader, &survey.suspects);
    let (is_binary, is_simulated) = (
        reader == Reader::BinaryFiles,
        plan.placement.cluster().is_some(),
    );
    let ignores_corrupt = ignores_corrupt_files(reader, settings);
    let mut findings = vec![];
    let mut add = |group: &Group, severity: Severity, (kind, what, cure): Words| {
        findings.extend(group.finding(tree, kind, severity, what, cure));
    };

    add(&suspects.copying, Warning, PARTIAL_COPY);
    add(&suspects.read_twice, Warning, READ_TWICE);
    if !is_binary && !reader.is_columnar() {
        let (as_text, cut_streams) = misnamed_streams(settings, plan, survey);
        add(&as_text, Warning, AS_TEXT);
        if ignores_corrupt {
            add(&cut_streams, Warning, CUT_STREAM_IGNORED);
        } else {
            add(&cut_streams, Error, CUT_STREAM);
            add(
                &opened_empty_streams(plan, &suspects.empty_streams),
                Error,
                EMPTY_STREAM,
            );
        }
    }
    if reader.is_columnar() && !ignores_corrupt {
        match survey.text_among(tree, reader) {
            (text, true) => add(text, Error, STRAY_TEXT),
            // Comparing all readers on a healthy folder of text must not alarm.
            (text, false) => add(text, Info, ONLY_TEXT),
        }
    }
    match (reader, plan.formula) {
        (Reader::WholeTextFiles, _) => add(&suspects.too_large, Error, TOO_LARGE),
        (Reader::Text, Formula::Pack(_)) if plan.all_kept_whole().is_some() => {
            add(&suspects.too_large, Error, TOO_LARGE)
        }
        (Reader::BinaryFiles, _) => add(&suspects.too_large, Error, TOO_LARGE_BINARY),
        _ => {}
    }
    if !is_simulated {
        add(&suspects.missing_blocks, Error, MISSING_BLOCK);
        if tree.listing.info.format == ListingFormat::Local {
            add(
                &suspects.colons,
                Error,
                if is_binary { COLON_IN_BINARY } else { COLON },
            );
        }
    }
    findings
}

fn ignores_corrupt_files(reader: Reader, settings: &Settings) -> bool {
    let given = match reader.is_dataframe() {
        true => settings.other_option("ignoreCorruptFiles").or(settings
            .other_conf()
            .get("spark.sql.files.ignoreCorruptFiles")
            .map(String::as_str)),
        false => settings
            .other_conf()
            .get("spark.files.ignoreCorruptFiles")
            .map(String::as_str),
    };
    given.is_some_and(|value| value.trim().eq_ignore_ascii_case("true"))
}

/// The compressed files that are taken for text, and those that are cut as text but unpacked when read.
fn misnamed_streams(settings: &Settings, plan: &Plan, survey: &Survey) -> (Group, Group) {
    let (mut as_text, mut cut_streams) =
        (survey.suspects.compressed_as_text.clone(), Group::default());
    for &input in &survey.suspects.long_suffixes {
        let (id, size) = (plan.inputs.files[input], plan.inputs.sizes[input]);
        match plan.formula {
            Formula::Pack(pack) if settings.version.behaviour().unpacks_long_suffixes => {
                if plan.all_kept_whole().is_none() && size as i64 > pack.max_split() {
                    cut_streams.add(id, size);
                }
            }
            _ => as_text.add(id, size),
        }
    }
    (as_text, cut_streams)
}

/// An empty file is never opened if its partition was dropped.
fn opened_empty_streams(plan: &Plan, all: &Group) -> Group {
    let drops_any = || {
        plan.steps()
            .iter()
            .any(|step| matches!(step.decision, Decision::Dropped(_)))
    };
    if all.examples.is_empty() || !drops_any() {
        return all.clone();
    }
    let mut opened = Group::default();
    for chunk in (0..plan.partition_count()).flat_map(|partition| plan.chunks(partition)) {
        if super::survey::is_empty_stream(&plan.inputs, chunk.input) {
            opened.add(plan.file(chunk), 0);
        }
    }
    opened
}
