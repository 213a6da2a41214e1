//! What the names of the files and folders say about how to read them.

use index_vec::{IndexVec, index_vec};
use strum::VariantArray;

use crate::contents::GroupedFormat;
use crate::listing::{FileTotals, FolderId, InputTree, NameTraits, names};
use crate::settings::Reader;

#[derive(Clone, Copy, Debug, PartialEq, VariantArray)]
pub enum FileFormat {
    Parquet,
    Orc,
    Avro,
    Csv,
    Json,
    Xml,
    Text,
    /// No suffix, as Hive writes every format, or one that says nothing.
    Unknown,
}

impl FileFormat {
    fn suffixes(self) -> &'static [&'static str] {
        match self {
            Self::Parquet => &["parquet", "parq", "pq"],
            Self::Orc => &["orc"],
            Self::Avro => &["avro"],
            Self::Csv => &["csv", "tsv"],
            Self::Json => &["json", "jsonl", "ndjson"],
            Self::Xml => &["xml"],
            Self::Text => &["txt", "text", "log"],
            Self::Unknown => &[],
        }
    }

    /// `a.csv.gz` is CSV.
    fn of_name(name: &str, traits: NameTraits) -> Self {
        let mut name = name;
        if traits.looks_compressed() {
            name = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        }
        let suffix = names::suffix(name);
        let is_it = |known: &&str| known.eq_ignore_ascii_case(suffix);
        let mut formats = Self::VARIANTS.iter().copied();
        formats
            .find(|format| format.suffixes().iter().any(is_it))
            .unwrap_or(Self::Unknown)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Parquet => "Parquet",
            Self::Orc => "ORC",
            Self::Avro => "Avro",
            Self::Csv => "CSV",
            Self::Json => "JSON",
            Self::Xml => "XML",
            Self::Text | Self::Unknown => "text",
        }
    }

    pub fn dataframe_reader(self) -> Reader {
        match self {
            Self::Parquet => Reader::Parquet,
            Self::Orc => Reader::Orc,
            Self::Avro => Reader::Avro,
            Self::Csv => Reader::Csv,
            Self::Json => Reader::Json,
            Self::Xml => Reader::Xml,
            Self::Text | Self::Unknown => Reader::Text,
        }
    }

    pub fn is_binary(self) -> bool {
        matches!(self, Self::Parquet | Self::Orc | Self::Avro)
    }

    /// Whether to count a reader's rows when nobody named it. Files with no known suffix are not tried as each
    /// binary format in turn.
    pub fn is_worth_opening_for(self, reader: Reader) -> bool {
        if GroupedFormat::of(reader).is_some() {
            return reader == self.dataframe_reader();
        }
        self.suits(reader)
    }

    /// Whether a reader can get the records, or the plain bytes, out of such files.
    pub fn suits(self, reader: Reader) -> bool {
        if self == Self::Unknown || reader == self.dataframe_reader() {
            return true;
        }
        match reader {
            Reader::BinaryFiles | Reader::BinaryFile | Reader::Delta | Reader::Iceberg => true,
            Reader::TextFile | Reader::WholeTextFiles | Reader::CombineText | Reader::Text => {
                !self.is_binary()
            }
            Reader::Csv | Reader::Json => self == Self::Text,
            Reader::Parquet | Reader::Orc | Reader::Avro | Reader::Xml => false,
        }
    }
}

/// What holds for most of the data files.
#[derive(Clone, Copy)]
pub struct UsualFile {
    pub format: FileFormat,
    /// Whether they lie in `key=value` folders below the paths that were given.
    pub is_in_key_folder: bool,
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
            by_format[FileFormat::of_name(listing.name(file), traits) as usize].add(size);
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
            _ if name.starts_with('.') => FolderKind::Hidden,
            _ if name.contains('=') => FolderKind::Keyed,
            _ if name.starts_with('_') => FolderKind::Hidden,
            parents_kind => parents_kind,
        };
    }
    kinds
}
