//! Files that are read but should not be, and files that plan well and then break the job.

use super::Severity::{Error, Warning};
use super::{Finding, Group, Survey};
use crate::listing::{Dataset, Origin};
use crate::plan::{Decision, Formula, Plan};
use crate::settings::{Reader, Settings, SparkVersion};

pub fn find(dataset: &Dataset, settings: &Settings, plan: &Plan, survey: &Survey) -> Vec<Finding> {
    let (reader, suspects, selection) = (plan.reader, &survey.suspects, &plan.selection);
    let reads_text = reader != Reader::BinaryFiles && !reader.is_columnar();
    let is_local = dataset.listing.facts.origin == Origin::Local && plan.placement.cluster().is_none();
    let is_simulated = plan.placement.cluster().is_some();

    let (mut as_text, mut cut_streams) = (suspects.compressed_as_text.clone(), Group::default());
    for &slot in &suspects.long_suffixes {
        let (id, size) = (selection.files[slot as usize], selection.sizes[slot as usize]);
        match plan.formula {
            Formula::Pack(pack) if settings.version == SparkVersion::V4_3 => {
                if pack.cuts_files && size as i64 > pack.max_split {
                    cut_streams.add(id, size);
                }
            }
            _ => as_text.add(id, size),
        }
    }

    let mut findings = vec![];
    let mut add = |applies: bool, group: &Group, kind, severity, what, cure| {
        findings.extend(group.finding(dataset, kind, severity, what, cure).filter(|_| applies));
    };
    add(
        true,
        &suspects.copying,
        "partial_copy_read",
        Warning,
        "Read although still being copied",
        "Wait for the copy, or leave it out with a glob.",
    );
    add(
        true,
        &suspects.read_twice,
        "read_twice",
        Warning,
        "Read again, because the path names them more than once",
        "Name each once.",
    );
    add(
        reads_text,
        &as_text,
        "compressed_as_text",
        Warning,
        "Read as text, because Hadoop has no codec for the suffix",
        "Unpack them, or use .gz, .bz2 or .zst.",
    );
    add(
        reads_text,
        &cut_streams,
        "compressed_file_cut",
        Error,
        "The job fails: cut like text, then unpacked from the middle",
        "Rename them to .gz or .zst.",
    );
    add(
        is_local,
        &suspects.colons,
        "colon_in_name",
        Error,
        "The job fails on opening a local file with : in its name",
        "Rename them.",
    );
    add(
        reader == Reader::WholeTextFiles,
        &suspects.too_large,
        "file_too_large",
        Error,
        "The job fails: one record cannot hold 2 GiB",
        "Read them by lines with textFile, or split them.",
    );
    add(
        reads_text,
        &opened_empty_streams(plan, &suspects.empty_streams),
        "empty_compressed_file",
        Error,
        "The job fails on a compressed file of no bytes",
        "Remove them.",
    );
    add(
        !is_simulated,
        &suspects.missing_blocks,
        "missing_block",
        Error,
        "The job fails on a block with no replica",
        "Restore or remove the files.",
    );
    findings
}

/// An empty file is never opened if its partition was dropped.
fn opened_empty_streams(plan: &Plan, all: &Group) -> Group {
    let drops_any = || plan.steps().iter().any(|step| matches!(step.decision, Decision::Dropped(_)));
    if all.examples.is_empty() || !drops_any() {
        return all.clone();
    }
    let mut opened = Group::default();
    for chunk in (0..plan.partition_count()).flat_map(|partition| plan.chunks(partition)) {
        if super::survey::is_empty_stream(&plan.selection, chunk.slot) {
            opened.add(plan.file(chunk), 0);
        }
    }
    opened
}
