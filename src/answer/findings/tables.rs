//! Tables and streaming sinks, in which a log says which files are the data. A plain reader goes by the folder.

use indexmap::IndexMap;

use super::finding::{Finding, FindingKind, Severity};
use crate::spark::files::names::COMMIT_LOG;
use crate::spark::files::{FileTotals, FolderId, InputTree, TOP, TableKind};
use crate::spark::plan::{FailureKind, NoPlan};
use crate::spark::settings::{Key, Reader, Settings};
use crate::support::text::counted;

/// What stands in place of any remedy that would move, rename or remove a table's files, or bypass its log.
pub(super) fn advice_for_table(format: TableKind) -> String {
    if format.is_stream_output() {
        return "Leave a streaming job's files and log as they are.".to_owned();
    }
    let name = format.name();
    format!("Leave the table's files as they are, and read it as {name}.")
}

/// What the reader of a table's log found doubtful in it.
pub(super) fn log_warnings(tree: &InputTree) -> impl Iterator<Item = Finding> {
    let warnings = tree.table.iter().flat_map(|table| &table.snapshot.warnings);
    warnings.map(|text| Finding::new(FindingKind::TableLogInconsistent, Severity::Warning, text))
}

/// A table in which the paths name something besides metadata.
struct TableInPath {
    format: TableKind,
    /// Absolute.
    root: String,
    /// Those that the paths name.
    data_files: FileTotals,
}

pub(super) struct TablesInPath {
    tables: Vec<TableInPath>,
    /// The format of a table in which the paths name anything, if only its log.
    any_format: Option<TableKind>,
}

impl TablesInPath {
    pub fn of(tree: &InputTree) -> Self {
        let listing = &tree.listing;
        let mut by_root: IndexMap<&str, TableInPath> = IndexMap::new();
        let mut any_format = None;
        if tree.table.is_some() {
            return Self {
                tables: vec![],
                any_format,
            };
        }
        let folder_roots = tree
            .roots()
            .iter()
            .filter(|&&id| listing.as_folder(id).is_some());
        for &id in folder_roots.chain(tree.leaves.iter()) {
            let Some(table) = tree.tables.table_of(listing, id) else {
                continue;
            };
            any_format.get_or_insert(table.format);
            if tree.tables.is_metadata(listing, id) {
                continue;
            }
            let known = by_root.entry(&table.root).or_insert_with(|| TableInPath {
                format: table.format,
                root: table.root.clone(),
                data_files: FileTotals::default(),
            });
            if tree.is_data_file(id) {
                known.data_files.add(listing.size(id));
            }
        }
        by_root.sort_unstable_keys();
        Self {
            tables: by_root.into_values().collect(),
            any_format,
        }
    }

    /// One finding for each format. They hold whether or not there is a plan.
    pub fn find(&self, tree: &InputTree, reader: Reader, settings: &Settings) -> Vec<Finding> {
        let mut findings = vec![];
        if !reader.spec().is_planned {
            return findings;
        }
        for format in TableKind::all() {
            let of_format = self.tables.iter().filter(|table| table.format == format);
            let mut read_as_files = vec![];
            for table in of_format {
                if !is_read_by_its_log(table, tree, reader, settings) {
                    read_as_files.push(table);
                } else if tree.listing.info.commit_log.is_none() {
                    findings.push(log_not_in_listing(tree, table));
                }
            }
            findings.extend(log_ignored(tree, reader, settings, &read_as_files));
        }
        findings
    }

    pub fn with_safe_remedy(&self, mut no_plan: NoPlan) -> NoPlan {
        if let Some(format) = self.any_format
            && let NoPlan::SparkFails(failure) | NoPlan::Refused(failure) = &mut no_plan
            && remedy_could_harm_a_table(failure.kind)
        {
            failure.remedy = advice_for_table(format);
            failure.key = None;
        }
        no_plan
    }
}

/// Whether the planner's remedy is to change the files, or to read more of them than the log names.
fn remedy_could_harm_a_table(kind: FailureKind) -> bool {
    matches!(
        kind,
        FailureKind::OnlyHiddenMatches
            | FailureKind::ColonInGlob
            | FailureKind::NotAFile
            | FailureKind::SubfolderOnHdfs
            | FailureKind::MissingBlock
            | FailureKind::ConflictingFolders
            | FailureKind::ConflictingColumns
            | FailureKind::RepeatedColumn
            | FailureKind::EmptyColumn
            | FailureKind::UnreadableLog
            | FailureKind::StaleLog
    )
}

/// Mirrors `FileStreamSink.hasMetadata`.
fn is_read_by_its_log(
    table: &TableInPath,
    tree: &InputTree,
    reader: Reader,
    settings: &Settings,
) -> bool {
    table.format.is_stream_output()
        && reader.is_dataframe()
        && settings.get(Key::IgnoreStreamingLog) != Some(1)
        && tree.spec.single_plain_path() == Some(&table.root)
}

fn log_not_in_listing(tree: &InputTree, sink: &TableInPath) -> Finding {
    let message = format!(
        "{} holds a streaming job's output, and Spark reads only the files that its log in {COMMIT_LOG} names. \
         A listing does not show which those are, so the plan assumes all of them, also any of a failed batch.",
        sink.name(tree)
    );
    Finding::new(FindingKind::CommitLogAssumed, Severity::Warning, message).at(sink.path(tree))
}

/// `tables` are of one format.
fn log_ignored(
    tree: &InputTree,
    reader: Reader,
    settings: &Settings,
    tables: &[&TableInPath],
) -> Option<Finding> {
    let (first, others) = tables.split_first()?;
    let mut names = first.name(tree);
    let mut hold = "holds";
    if !others.is_empty() {
        names = format!(
            "{names} and {}",
            counted(others.len() as u64, "other folder")
        );
        hold = "each hold";
    }
    let mut finding = if first.format.is_stream_output() {
        let why = why_streaming_log_is_ignored(tree, reader, settings);
        let message = format!(
            "{names} {hold} a streaming job's output. Spark ignores its log in {COMMIT_LOG} {why}, \
             and so also reads the files of failed batches. Give the folder itself, alone, to a DataFrame reader."
        );
        Finding::new(FindingKind::CommitLogIgnored, Severity::Warning, message)
    } else {
        let a_table = first.format.a_table();
        let own_reader = Reader::of_table(first.format).filter(|own| own.spec().is_planned);
        let how_to_plan = own_reader.map_or(String::new(), |own| {
            format!(", which --api {} plans", own.name())
        });
        let message = format!(
            "{names} {hold} the files of {a_table}. A plain reader ignores the table's log, \
             and so cannot tell live files from replaced or uncommitted ones. Read it with spark.read.format(\"{}\"){how_to_plan}.",
            first.format.id()
        );
        Finding::new(FindingKind::TableReadAsFiles, Severity::Warning, message)
    };
    for table in tables {
        finding.touched.files += table.data_files.files;
        finding.touched.bytes += table.data_files.bytes;
    }
    Some(finding.at(first.path(tree)))
}

fn why_streaming_log_is_ignored(tree: &InputTree, reader: Reader, settings: &Settings) -> String {
    if reader.is_rdd() {
        "under an RDD reader".to_owned()
    } else if settings.get(Key::IgnoreStreamingLog) == Some(1) {
        format!("while {} is on", Key::IgnoreStreamingLog.full_name())
    } else if tree.spec.dataframe.len() > 1 {
        "when it gets several paths".to_owned()
    } else if tree.spec.single_plain_path().is_none() {
        "when the path is a glob".to_owned()
    } else {
        "when the path is inside or above that folder".to_owned()
    }
}

impl TableInPath {
    /// As [`InputTree::full_path`] spells it.
    fn path(&self, tree: &InputTree) -> String {
        tree.full_path(tree.listing.folder(self.folder(tree)).entry)
    }

    /// Its path from the folder that is shown, or its own name if it is that folder or lies above it.
    fn name(&self, tree: &InputTree) -> String {
        let listing = &tree.listing;
        let folder = self.folder(tree);
        if folder == TOP {
            "The listed folder".to_owned()
        } else if listing.ancestors(tree.base).any(|above| above == folder) {
            listing.folder_name(folder).to_owned()
        } else {
            tree.short_path(listing.folder(folder).entry)
        }
    }

    fn folder(&self, tree: &InputTree) -> FolderId {
        tree.listing.find_folder(&self.root).unwrap_or(TOP)
    }
}
