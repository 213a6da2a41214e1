//! The readers to plan: those that were asked for, or else those that the files and their folders call for.

use index_vec::{IndexVec, index_vec};
use strum::VariantArray;

use crate::spark::files::catalog_table::CatalogTable;
use crate::spark::files::{FileFormat, FileTotals, FolderId, InputTree};
use crate::spark::settings::{Conversion, Key, Reader, Settings, SparkVersion};
use crate::support::text::counted;

pub struct ReaderChoice {
    /// Never empty.
    pub readers: Vec<Reader>,
    reason: Reason,
    /// Why files that may be of any format were taken for text.
    why_unread: Option<String>,
    /// How else Spark can read a catalog's table.
    about_table: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Reason {
    Asked,
    Table,
    Format(FileFormat),
    KeyFolders,
    /// Only a DataFrame has columns to filter by.
    Clause,
    /// Nor has any other columns to partition by.
    Write,
    /// Neither the names nor the folders point to a DataFrame reader.
    PlainFiles(FileFormat),
}

impl ReaderChoice {
    pub fn of(asked: &[Reader], tree: &InputTree, settings: &Settings) -> Self {
        if !asked.is_empty() {
            return Self {
                readers: asked.to_vec(),
                reason: Reason::Asked,
                why_unread: None,
                about_table: None,
            };
        }
        if let Some(reader) = reader_of_table(tree, settings) {
            return Self {
                readers: vec![reader],
                reason: Reason::Table,
                why_unread: None,
                about_table: tree
                    .catalog_table()
                    .and_then(|table| other_scan(table, reader, settings)),
            };
        }
        let usual = UsualFile::of(tree);
        let reason = if usual.format.is_binary() {
            Reason::Format(usual.format)
        } else if usual.is_in_key_folder {
            Reason::KeyFolders
        } else if settings.clause.is_some() {
            Reason::Clause
        } else if settings.partition_by.is_some() {
            Reason::Write
        } else {
            Reason::PlainFiles(usual.format)
        };
        let reader = usual.format.dataframe_reader();
        let readers = if matches!(reason, Reason::PlainFiles(_)) {
            Reader::HEADLINE.to_vec()
        } else if reader.spec().first_version <= settings.version {
            vec![reader]
        } else {
            vec![Reader::Text]
        };
        let why_unread = tree.format_sample.why_unread.clone();
        Self {
            readers,
            reason,
            why_unread: why_unread.filter(|_| usual.format == FileFormat::Unknown),
            about_table: None,
        }
    }

    pub fn is_from_files(&self) -> bool {
        self.reason != Reason::Asked
    }

    /// Where nobody named a reader and another may have been meant, how to get that.
    pub fn note(&self) -> Option<String> {
        if let Some(why) = &self.why_unread {
            return Some(format!(
                "The files are assumed to be text, since their first bytes could not be read ({why}); --api picks another reader."
            ));
        }
        let cause = match self.reason {
            Reason::Format(format @ (FileFormat::Sequence | FileFormat::RcFile)) => {
                return Some(format!(
                    "splitscope does not model the readers of {} records. This plan reads each file whole, as bytes.",
                    format.name()
                ));
            }
            Reason::PlainFiles(format @ (FileFormat::Csv | FileFormat::Json)) => {
                let reader = format.dataframe_reader().name();
                return Some(format!("For spark.{reader}, add --api {reader}."));
            }
            Reason::Table => return self.about_table.clone(),
            Reason::Asked | Reason::PlainFiles(_) => return None,
            Reason::Format(format) => format!("{} files", format.name()),
            Reason::KeyFolders => "key=value folders".to_owned(),
            Reason::Clause => "filter".to_owned(),
            Reason::Write => "write".to_owned(),
        };
        let reader = self.readers[0].name();
        Some(format!(
            "{reader} was chosen for the {cause}; --api picks another."
        ))
    }
}

fn other_scan(table: &CatalogTable, reader: Reader, settings: &Settings) -> Option<String> {
    if let Some(conversion) = Conversion::of(table).filter(|one| one.reader == reader) {
        let key = conversion.key.full_name();
        return Some(format!(
            "Spark reads this Hive table with its own reader, since {key} is on."
        ));
    }
    let buckets = table
        .buckets
        .as_ref()
        .filter(|_| table.provider.is_some())?;
    let is_plain = [Key::Bucketing, Key::AutoBucketedScan].map(|key| settings.get(key) != Some(0));
    (is_plain == [true, true]).then(|| {
        format!(
            "This is a plain scan. A join or a grouping on {} gets a task for each of the {}: add --bucketed-scan.",
            buckets.columns.join(", "),
            counted(buckets.count.into(), "bucket")
        )
    })
}

/// A table of a catalog, or one whose log was read, has its own reader. So has one that splitscope cannot plan, since a
/// plain reader's count would pass for the table's.
fn reader_of_table(tree: &InputTree, settings: &Settings) -> Option<Reader> {
    if let Some(table) = tree.catalog_table() {
        return Some(Reader::of_catalog_table(table, settings));
    }
    let format = tree.logged_format().or_else(|| tree.unplanned_table())?;
    Reader::of_table(format)
}

/// Every reader of folders that a release has.
pub fn readers_in(version: SparkVersion) -> impl Iterator<Item = Reader> {
    let readers = Reader::OF_FILES.iter().copied();
    readers.filter(move |reader| reader.spec().first_version <= version)
}

/// The readers that can be planned from a tree. One made from a log or a catalog serves only that table's.
pub fn readers_for(tree: &InputTree, settings: &Settings) -> Vec<Reader> {
    if let Some(table) = tree.catalog_table() {
        return vec![Reader::of_catalog_table(table, settings)];
    }
    match tree.logged_format() {
        Some(format) => Vec::from_iter(Reader::of_table(format)),
        None => readers_in(settings.version).collect(),
    }
}

/// What holds for most of the data files.
#[derive(Clone, Copy)]
pub(super) struct UsualFile {
    pub format: FileFormat,
    /// Whether they lie in `key=value` folders below the paths that were given.
    is_in_key_folder: bool,
}

impl UsualFile {
    pub fn of(tree: &InputTree) -> Self {
        let listing = &tree.listing;
        let folder_kinds = folder_kinds(tree);
        let mut all = FileTotals::default();
        let mut in_key_folders = FileTotals::default();
        let mut by_format = [FileTotals::default(); FileFormat::VARIANTS.len()];
        for file in tree.data_files() {
            let traits = listing.traits(file);
            let folder_kind = folder_kinds[listing.parent(file)];
            if traits.is_hidden() || folder_kind == FolderKind::Hidden {
                continue;
            }
            let size = listing.size(file);
            all.add(size);
            by_format[tree.format_of(file) as usize].add(size);
            if folder_kind == FolderKind::Keyed {
                in_key_folders.add(size);
            }
        }

        let mut format = FileFormat::Unknown;
        for &other in FileFormat::VARIANTS {
            if share(by_format[other as usize], all) > share(by_format[format as usize], all) {
                format = other;
            }
        }
        Self {
            format,
            is_in_key_folder: share(in_key_folders, all) > 0.5,
        }
    }
}

/// From 0 to 1. Files and bytes count alike, so that neither a few notes nor one huge stray outweighs the data.
fn share(part: FileTotals, all: FileTotals) -> f64 {
    let of_files = part.files as f64 / all.files.max(1) as f64;
    if all.bytes == 0 {
        return of_files;
    }
    of_files.midpoint(part.bytes as f64 / all.bytes as f64)
}

#[derive(Clone, Copy, PartialEq)]
enum FolderKind {
    /// No path names it or a folder above it.
    Outside,
    Plain,
    /// It is, or lies in, a `key=value` folder.
    Keyed,
    /// It is, or lies in, a folder that every reader skips.
    Hidden,
}

fn folder_kinds(tree: &InputTree) -> IndexVec<FolderId, FolderKind> {
    let listing = &tree.listing;
    let mut kinds = index_vec![FolderKind::Outside; listing.folder_count()];
    for folder in tree.roots().iter().filter_map(|&id| listing.as_folder(id)) {
        kinds[folder] = FolderKind::Plain;
    }
    for folder in listing.folder_ids().skip(1) {
        let name = listing.folder_name(folder);
        kinds[folder] = match kinds[listing.parent_folder(folder)] {
            FolderKind::Outside => continue,
            FolderKind::Hidden => FolderKind::Hidden,
            _ if tree.is_skipped_folder(folder) => FolderKind::Hidden,
            _ if name.contains('=') => FolderKind::Keyed,
            parents_kind => parents_kind,
        };
    }
    kinds
}
