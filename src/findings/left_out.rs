//! Data that Spark leaves out in silence.

use super::Severity::{Info, Warning};
use super::{Finding, Survey};
use crate::listing::InputTree;
use crate::listing::names::COMMIT_LOG;
use crate::plan::FileFate;
use crate::settings::Reader;
use crate::text::counted;

pub fn find(tree: &InputTree, reader: Reader, survey: &Survey) -> Vec<Finding> {
    let descend = match reader.is_dataframe() {
        true => "Read them with --recursive (the option recursiveFileLookup).",
        false => "Read them with --recursive (input.dir.recursive), or with a glob such as PATH/*.",
    };
    let mut findings = vec![];
    for (fate, group) in &survey.skipped {
        let (kind, what, cure) = match fate {
            FileFate::InSubfolder => (
                crate::findings::FindingKind::SubfolderLeftOut,
                "Never read, because in a subfolder",
                descend,
            ),
            FileFate::BesideKeys => (
                crate::findings::FindingKind::BesideKeyFolders,
                "Never read, because not in a key=value folder as the others are",
                "Move them into one; --recursive reads them too, but drops the key columns.",
            ),
            FileFate::Hidden => (
                crate::findings::FindingKind::HiddenFile,
                "Never read, because the name starts with _ or a dot",
                "If that is data, rename it.",
            ),
            FileFate::InHiddenFolder => (
                crate::findings::FindingKind::HiddenFolder,
                "Never read, because a folder's name starts with _ or a dot",
                "If that is data, rename the folder.",
            ),
            FileFate::Uncommitted => (
                crate::findings::FindingKind::NotCommitted,
                "Never read, because the log in _spark_metadata does not name them",
                "A glob such as PATH/* ignores the log.",
            ),
            FileFate::BrokenLink => (
                crate::findings::FindingKind::BrokenLink,
                "Skipped as a broken link",
                "Mend or remove the link.",
            ),
            FileFate::NotUtf8 => (
                crate::findings::FindingKind::NameNotUtf8,
                "Never read, because Java cannot name it",
                "Rename it in UTF-8.",
            ),
            FileFate::Copying => (
                crate::findings::FindingKind::CopyInProgress,
                "Skipped while being copied",
                "It is read once the copy ends.",
            ),
            FileFate::Filtered => (
                crate::findings::FindingKind::FilteredOut,
                "Left out by pathGlobFilter",
                "",
            ),
            FileFate::Read | FileFate::NotMatched | FileFate::Empty => continue,
        };
        let is_loss = match fate {
            FileFate::Copying | FileFate::Filtered => false,
            FileFate::BrokenLink | FileFate::NotUtf8 => true,
            _ => group.tally.bytes > 0,
        };
        findings.extend(group.finding(
            tree,
            kind,
            if is_loss { Warning } else { Info },
            what,
            cure,
        ));
    }
    findings.extend(survey.routine.finding(
        tree,
        crate::findings::FindingKind::RoutineFiles,
        Info,
        "Markers, checksums and logs are skipped, as usual",
        "",
    ));

    let unknown = &survey.unknown_folders;
    if let Some(&first) = unknown.examples.first() {
        let assumption = if reader.is_dataframe() {
            " The plan assumes that no key=value folder lies below."
        } else {
            ""
        };
        let message = format!(
            "Not read, and of unknown contents (not listed, unreadable or a link cycle): {}: {}.{assumption} List or mend them to see what is left out.",
            counted(unknown.tally.files, "folder"),
            unknown.examples(tree)
        );
        findings.push(Finding {
            path: Some(tree.full_path(first)),
            ..Finding::new(
                crate::findings::FindingKind::UnknownFolder,
                Warning,
                message,
            )
        });
    }
    findings.extend(unread_commit_log(tree).filter(|_| reader.is_dataframe()));
    findings
}

fn unread_commit_log(tree: &InputTree) -> Option<Finding> {
    let listing = &tree.listing;
    let (&[root], None, false) = (
        tree.roots(),
        &listing.info.commit_log,
        tree.spec.single_plain_path().is_none(),
    ) else {
        return None;
    };
    let log = listing.child(listing.as_folder(root)?, COMMIT_LOG)?;
    let message = format!(
        "Spark takes its files from the log in {COMMIT_LOG}, which a listing does not hold. The plan assumes that the log names them all."
    );
    Some(Finding {
        path: Some(tree.full_path(log)),
        ..Finding::new(
            crate::findings::FindingKind::CommitLogAssumed,
            Info,
            message,
        )
    })
}

pub fn open_files(tree: &InputTree) -> Option<Finding> {
    let count = tree.listing.info.open_files;
    let message = format!(
        "fsck left out {} being written, which Spark would read. Run fsck again with -openforwrite.",
        counted(count, "file")
    );
    (count > 0).then(|| {
        Finding::new(
            crate::findings::FindingKind::OpenFilesNotListed,
            Warning,
            message,
        )
    })
}
