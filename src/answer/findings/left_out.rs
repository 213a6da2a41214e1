//! Data that Spark leaves out in silence.

use super::file_set::{FileSet, Wording};
use super::finding::{Finding, FindingKind, Severity};
use super::notable_files::SkippedFiles;
use crate::spark::files::InputTree;
use crate::spark::plan::FileFate;
use crate::spark::settings::Reader;
use crate::support::text::counted;

pub(super) fn find(tree: &InputTree, reader: Reader, skipped: &SkippedFiles) -> Vec<Finding> {
    let mut findings = vec![];
    for (&fate, files) in &skipped.by_reason {
        if let Some(wording) = wording(tree, fate, reader, files) {
            findings.extend(files.finding(tree, &wording));
        }
    }
    findings.extend(routine_files(tree, &skipped.routine));
    findings.extend(unknown_folders(tree, reader, &skipped.unknown_folders));
    findings
}

/// `None` for a fate that loses no data.
fn wording(
    tree: &InputTree,
    fate: FileFate,
    reader: Reader,
    files: &FileSet,
) -> Option<Wording<'static>> {
    let if_data_is_lost = if files.totals.bytes > 0 {
        Severity::Warning
    } else {
        Severity::Info
    };
    Some(match fate {
        FileFate::InSubfolder => Wording {
            kind: FindingKind::SubfolderLeftOut,
            severity: if_data_is_lost,
            what_happens: "will not be read, because this reader does not enter subfolders.",
            remedy: if reader.is_hive() {
                "Use --recursive (input.dir.recursive)."
            } else if tree.catalog_table().is_some() {
                "If that is data, move it one folder up."
            } else if reader.is_dataframe() {
                "Use --recursive (the option recursiveFileLookup)."
            } else {
                "Use --recursive (input.dir.recursive), or a glob such as PATH/*."
            },
        },
        FileFate::BesideKeys => Wording {
            kind: FindingKind::BesideKeyFolders,
            severity: if_data_is_lost,
            what_happens: "will not be read: where there are key=value folders, Spark reads only what is in them.",
            remedy: "Move the data into one, or use --recursive, which drops the key columns.",
        },
        FileFate::Hidden => Wording {
            kind: FindingKind::HiddenFile,
            severity: if_data_is_lost,
            what_happens: "will not be read, because Spark skips names that start with _ or a dot.",
            remedy: "If that is data, rename it.",
        },
        FileFate::InHiddenFolder => Wording {
            kind: FindingKind::HiddenFolder,
            severity: if_data_is_lost,
            what_happens: "will not be read, because Spark skips folders whose names start with _ or a dot.",
            remedy: "If that is data, rename the folder.",
        },
        FileFate::Uncommitted => Wording {
            kind: FindingKind::NotCommitted,
            severity: if_data_is_lost,
            what_happens: "will not be read, because Spark reads only what the streaming job has committed in _spark_metadata.",
            remedy: "",
        },
        FileFate::NoSuchBucket => Wording {
            kind: FindingKind::NoSuchBucket,
            severity: if_data_is_lost,
            what_happens: "will not be read by a bucketed scan, because the table has no bucket of that number.",
            remedy: "Copy the rows into a new table, with a plain scan.",
        },
        FileFate::BrokenLink => Wording {
            kind: FindingKind::BrokenLink,
            severity: Severity::Warning,
            what_happens: "will not be read, because Spark skips broken links.",
            remedy: files.word("Repair or remove it.", "Repair or remove them."),
        },
        FileFate::NotUtf8 => Wording {
            kind: FindingKind::NameNotUtf8,
            severity: Severity::Warning,
            what_happens: "will not be read, because Java cannot see a name that is not UTF-8.",
            remedy: files.word("Rename it.", "Rename them."),
        },
        FileFate::DoubleSlash => Wording {
            kind: FindingKind::DoubleSlash,
            severity: Severity::Warning,
            what_happens: "will not be read, because this reader cannot see a key with // in it.",
            remedy: "If that is data, copy it to a key with one slash.",
        },
        FileFate::Copying => Wording {
            kind: FindingKind::CopyInProgress,
            severity: Severity::Info,
            what_happens: "will not be read until the copy ends.",
            remedy: "",
        },
        FileFate::Filtered => Wording {
            kind: FindingKind::FilteredOut,
            severity: Severity::Info,
            what_happens: "will not be read, because of pathGlobFilter.",
            remedy: "",
        },
        FileFate::Read
        | FileFate::NotMatched
        | FileFate::OldMarker
        | FileFate::Pruned
        | FileFate::SkippedByStatistics
        | FileFate::Empty => return None,
    })
}

fn routine_files(tree: &InputTree, files: &FileSet) -> Option<Finding> {
    let wording = Wording {
        kind: FindingKind::RoutineFiles,
        severity: Severity::Info,
        what_happens: files.word(
            "is a marker or the like, which Spark skips.",
            "are markers, checksums or the like, which Spark skips.",
        ),
        remedy: "",
    };
    files.finding(tree, &wording)
}

fn unknown_folders(tree: &InputTree, reader: Reader, folders: &FileSet) -> Option<Finding> {
    let path = folders.first_path(tree)?;
    let them = folders.word("it", "them");
    let mut message = format!(
        "{} will not be read, and splitscope cannot see what is in {them} (not listed, unreadable or a link cycle).",
        folders.names(tree)
    );
    if reader.is_dataframe() {
        message.push_str(" The plan assumes that no key=value folder lies below.");
    }
    Some(Finding::new(FindingKind::UnknownFolder, Severity::Warning, message).at(path))
}

pub(super) fn open_files(tree: &InputTree) -> Option<Finding> {
    let count = tree.listing.info.open_files;
    if count == 0 {
        return None;
    }
    let message = format!(
        "fsck left out {} still being written, which Spark will read. Run fsck again with -openforwrite.",
        counted(count, "file")
    );
    Some(Finding::new(
        FindingKind::OpenFilesNotListed,
        Severity::Warning,
        message,
    ))
}
