//! Paths that name something, but not to Spark.

use std::cell::LazyCell;
use std::collections::HashSet;

use super::file_set::{FileSet, Wording};
use super::finding::{Finding, FindingKind, Severity};
use crate::spark::files::{
    EntryId, EntryKind, FileTotals, InputTree, Listing, OnNameClash, Order, TOP, escape_glob,
};
use crate::spark::settings::Reader;
use crate::support::text::shell_word;

/// A shell's glob can expand to thousands of paths with the same fault.
const MOST_FINDINGS: usize = 5;

/// The two families of readers take the same paths differently.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PathRules {
    Rdd,
    DataFrame,
}

impl PathRules {
    pub fn of(reader: Reader) -> Self {
        if reader.is_dataframe() {
            Self::DataFrame
        } else {
            Self::Rdd
        }
    }
}

pub(super) fn find(tree: &InputTree, rules: PathRules) -> Vec<Finding> {
    let mut findings = paths_not_taken_literally(tree, rules);
    if rules == PathRules::Rdd {
        findings.extend(files_that_hide_folders(tree));
    }
    findings
}

/// Everything that the paths match for one family of readers.
fn matched_entries(tree: &InputTree, rules: PathRules) -> HashSet<EntryId> {
    let (patterns, on_clash) = match rules {
        PathRules::Rdd => (&tree.spec.rdd, OnNameClash::TakeFile),
        PathRules::DataFrame => (&tree.spec.dataframe, OnNameClash::TakeFolder),
    };
    let matches = patterns
        .iter()
        .map(|pattern| tree.matches(pattern, on_clash));
    matches.flat_map(Result::unwrap_or_default).collect()
}

fn paths_not_taken_literally(tree: &InputTree, rules: PathRules) -> Vec<Finding> {
    let spec = &tree.spec;
    let rdd_paths: HashSet<&str> = spec.rdd.iter().map(|path| path.text.as_str()).collect();
    let matched = LazyCell::new(|| matched_entries(tree, rules));
    let mut findings = vec![];
    for literal in &spec.literal {
        if findings.len() == MOST_FINDINGS {
            break;
        }
        let path = literal.text.as_str();
        let is_list = spec.rdd.len() > spec.literal.len() && !rdd_paths.contains(path);
        if !is_list && escape_glob(path) == path {
            continue;
        }
        match entry_at(&tree.listing, path) {
            Some(meant) if matched.contains(&meant) => {}
            Some(meant) if is_list && rules == PathRules::Rdd => {
                findings.push(missed(tree, path, meant, FindingKind::CommaInPath));
            }
            Some(meant) => findings.push(missed(tree, path, meant, FindingKind::GlobInPath)),
            None if is_list && rules == PathRules::DataFrame => {
                findings.push(list_as_one_path(path));
            }
            None => {}
        }
    }
    findings
}

/// As [`Listing::find`], but quick for many paths in one large folder.
fn entry_at(listing: &Listing, path: &str) -> Option<EntryId> {
    let mut entry = listing.folder(TOP).entry;
    for name in path.split('/').filter(|name| !name.is_empty()) {
        let named = listing.children_named(listing.as_folder(entry)?, name);
        let folder = named
            .iter()
            .find(|&&id| listing.kind(id) == EntryKind::Folder);
        entry = *folder.or(named.first())?;
    }
    (listing.kind(entry) != EntryKind::BrokenLink).then_some(entry)
}

fn missed(tree: &InputTree, path: &str, meant: EntryId, kind: FindingKind) -> Finding {
    let files = data_at_or_below(tree, meant);
    let how = if kind == FindingKind::CommaInPath {
        "splits the path at its comma"
    } else {
        "takes the path for a glob"
    };
    let message = format!(
        "{path} exists, with {files}, but Spark {how} and so misses it. Write {}.",
        shell_word(&escape_glob(path))
    );
    let finding = Finding::new(kind, Severity::Warning, message);
    finding.at(tree.full_path(meant)).touching(files)
}

fn data_at_or_below(tree: &InputTree, entry: EntryId) -> FileTotals {
    let listing = &tree.listing;
    let mut files = FileTotals::default();
    if let Some(folder) = listing.as_folder(entry) {
        listing.walk(folder, Order::AsListed, |id| {
            if tree.is_data_file(id) {
                files.add(listing.size(id));
            }
            true
        });
    } else {
        files.add(listing.size(entry));
    }
    files
}

fn list_as_one_path(path: &str) -> Finding {
    let message = format!(
        "{path} is one path to a DataFrame reader, which takes a comma as part of a name. \
         Give the paths one by one, or use braces: {{a,b}}."
    );
    Finding::new(FindingKind::CommaInPath, Severity::Warning, message)
}

/// An object store can hold both `w` and `w/a`. Given `w`, the RDD readers take the file.
fn files_that_hide_folders(tree: &InputTree) -> Option<Finding> {
    let listing = &tree.listing;
    if listing.info.origin.is_this_machine() {
        return None;
    }
    let matched = LazyCell::new(|| matched_entries(tree, PathRules::Rdd));
    let mut files = FileSet::default();
    for &root in tree.roots() {
        if listing.kind(root) != EntryKind::Folder {
            continue;
        }
        for twin in listing.children_named(listing.parent(root), listing.name(root)) {
            if twin != root && matched.contains(&twin) && !matched.contains(&root) {
                files.add(tree, twin);
            }
        }
    }
    let wording = Wording {
        kind: FindingKind::FileHidesFolder,
        severity: Severity::Warning,
        what_happens: &format!(
            "{} both a file and a folder in this store. The RDD readers take the file, and read nothing in the folder.",
            files.word("is", "are each")
        ),
        remedy: "If the file only marks the folder, delete it.",
    };
    files.finding(tree, &wording)
}
