//! Files that may well be sound, but are archived, gzip-encoded, or no longer as they were listed.

use std::collections::BTreeMap;

use super::counted_plan::CountedPlan;
use super::file_set::{FileSet, Wording};
use super::finding::{Finding, FindingKind, Severity};
use super::job_fails::outcome_of_read_error;
use super::misread::reads_text;
use super::notable_files::ReadFiles;
use super::notable_footers::NotableFooters;
use crate::input::rows::{RowsUnknown, ignores_corrupt_files};
use crate::spark::files::{InputTree, Listing, Obstacle};
use crate::spark::plan::{InputId, KeptWhole, Plan};
use crate::spark::settings::{HADOOP_PREFIX, Reader, Settings};

const GZIP_KEY: &str = "fs.gs.inputstream.support.gzip.encoding.enable";

/// What becomes of a file in the job.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Archived(&'static str),
    GzipRefused,
    /// The connector unpacks it, and then so does the codec of its suffix.
    GzipUnpackedTwice,
    /// The reader looks for the footer at the packed size.
    GzipFooterMissed,
    /// The reader stops at the packed size.
    GzipCutShort,
    Changed,
    Deleted,
}

pub(super) fn find(
    tree: &InputTree,
    settings: &Settings,
    counted_plan: CountedPlan,
    files: &ReadFiles,
    footers: Option<&NotableFooters>,
) -> Vec<Finding> {
    let plan = counted_plan.plan;
    let unpacks_gzip = unpacks_gzip(settings);
    let mut by_outcome: BTreeMap<Outcome, FileSet> = BTreeMap::new();
    for (input, obstacle) in obstructed_files(counted_plan, files, footers) {
        let outcome = match obstacle {
            Obstacle::Archived(class) => Some(Outcome::Archived(class)),
            Obstacle::GzipEncoded if unpacks_gzip => outcome_of_unpacking(plan, input),
            Obstacle::GzipEncoded => Some(Outcome::GzipRefused),
            Obstacle::Changed => Some(Outcome::Changed),
            Obstacle::Deleted => Some(Outcome::Deleted),
        };
        if let Some(outcome) = outcome {
            let files = by_outcome.entry(outcome).or_default();
            files.add(tree, plan.inputs.files[input]);
        }
    }
    // `binaryFiles` leaves the opening of a file to the job's own code.
    let is_ignored =
        plan.reader != Reader::BinaryFiles && ignores_corrupt_files(plan.reader, settings);
    let report = |(outcome, files): (Outcome, FileSet)| outcome.finding(tree, &files, is_ignored);
    by_outcome.into_iter().filter_map(report).collect()
}

/// What the listing and the reads have shown, for each file once.
fn obstructed_files(
    counted_plan: CountedPlan,
    files: &ReadFiles,
    footers: Option<&NotableFooters>,
) -> BTreeMap<InputId, Obstacle> {
    let mut all = BTreeMap::new();
    if let Some(footers) = footers {
        all.extend(footers.obstructed.iter().copied());
    }
    if let Err(RowsUnknown::Obstructed {
        input, obstacle, ..
    }) = counted_plan.rows
    {
        all.insert(*input, *obstacle);
    }
    // Not every server's listing says that an object has been restored.
    let index = counted_plan.row_index;
    let was_read = |input| index.is_some_and(|index| index.groups_of(input).is_some());
    let listed = files.obstructed.iter().copied();
    all.extend(listed.filter(|&(input, _)| !was_read(input)));
    all
}

fn unpacks_gzip(settings: &Settings) -> bool {
    let given = settings
        .other_conf()
        .get(&format!("{HADOOP_PREFIX}{GZIP_KEY}"));
    given.is_some_and(|value| value.trim().eq_ignore_ascii_case("true"))
}

/// Spark plans by the packed size, and gets the unpacked bytes. `None` if it reads them to their end all the same.
fn outcome_of_unpacking(plan: &Plan, input: InputId) -> Option<Outcome> {
    if plan.reader.records().are_columnar() {
        return Some(Outcome::GzipFooterMissed);
    }
    if reads_text(plan.reader) && plan.inputs.codecs[input].is_some() {
        return Some(Outcome::GzipUnpackedTwice);
    }
    match plan.all_kept_whole() {
        Some(KeptWhole::ByReader | KeptWhole::ByOption(_)) => None,
        _ => Some(Outcome::GzipCutShort),
    }
}

impl Outcome {
    fn finding(self, tree: &InputTree, files: &FileSet, is_ignored: bool) -> Option<Finding> {
        let (if_unreadable, fails) = outcome_of_read_error(is_ignored);
        let is = files.word("is", "are");
        let it = files.word("it", "they");
        let gzip = |severity, consequence: &str| {
            let text = format!("{is} stored with Content-Encoding: gzip, and {consequence}.");
            (FindingKind::GzipEncoded, severity, text)
        };
        let stale = |what: &str| {
            let text = format!(
                "{what} after splitscope listed {}, so {} rows are unknown and the plan is of the files as they were.",
                files.word("it", "them"),
                files.word("its", "their")
            );
            (FindingKind::ChangedSinceListing, Severity::Info, text)
        };
        let (kind, severity, what_happens) = match self {
            Self::Archived(class) => {
                let job = if is_ignored { fails } else { "fails" };
                let text =
                    format!("{is} archived ({class}), so the job {job} until {it} {is} restored.");
                (FindingKind::Archived, if_unreadable, text)
            }
            Self::GzipRefused => gzip(
                if_unreadable,
                &format!(
                    "{fails}: Google's connector refuses such files unless {GZIP_KEY} is true"
                ),
            ),
            Self::GzipUnpackedTwice => gzip(
                if_unreadable,
                &format!(
                    "{fails}: the connector unpacks such a file, and Spark tries again for its suffix"
                ),
            ),
            Self::GzipFooterMissed => gzip(
                if_unreadable,
                &format!(
                    "{fails}: Spark looks for the footer at the packed size, in the unpacked bytes"
                ),
            ),
            Self::GzipCutShort => gzip(
                Severity::Warning,
                "will lose rows: Spark reads the unpacked bytes only up to the packed size",
            ),
            Self::Changed => stale("changed"),
            Self::Deleted => stale(files.word("was deleted", "were deleted")),
        };
        let remedy = if kind == FindingKind::GzipEncoded {
            "Upload the data without that encoding; packed text needs only the suffix .gz."
        } else {
            ""
        };
        let wording = Wording {
            kind,
            severity,
            what_happens: &what_happens,
            remedy,
        };
        files.finding(tree, &wording)
    }
}

pub(super) fn skipped_archives(listing: &Listing) -> Option<Finding> {
    let skipped = listing.info.skipped_archives;
    if skipped.files == 0 {
        return None;
    }
    let message = format!(
        "fs.s3a.glacier.read.restored.objects leaves out {skipped} in archive classes. Only Amazon EMR, from 7.2, knows \
         that key: Apache Hadoop's S3A lists every file, and the job fails on one that is not restored."
    );
    let finding = Finding::new(FindingKind::ArchivedLeftOut, Severity::Warning, message);
    Some(finding.touching(skipped))
}
