//! What a file's name or first bytes say about its format.

use strum::VariantArray;

use super::entry::EntryId;
use super::names::{self, NameTraits};
use super::snapshot::Listing;

#[derive(Clone, Copy, Debug, PartialEq, VariantArray)]
pub enum FileFormat {
    Parquet,
    Orc,
    Avro,
    Sequence,
    RcFile,
    Csv,
    Json,
    Xml,
    Text,
    /// Neither its suffix nor its first bytes name a format.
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
            Self::Sequence | Self::RcFile | Self::Unknown => &[],
        }
    }

    /// `a.csv.gz` is CSV.
    fn of_name(name: &str, traits: NameTraits) -> Self {
        let mut name = name;
        if traits.looks_compressed() {
            name = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        }
        Self::of_suffix(names::suffix(name))
    }

    fn of_suffix(suffix: &str) -> Self {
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
            Self::Sequence => "SequenceFile",
            Self::RcFile => "RCFile",
            Self::Csv => "CSV",
            Self::Json => "JSON",
            Self::Xml => "XML",
            Self::Text | Self::Unknown => "text",
        }
    }

    pub fn is_binary(self) -> bool {
        matches!(
            self,
            Self::Parquet | Self::Orc | Self::Avro | Self::Sequence | Self::RcFile
        )
    }

    /// `start` is the first few KiB. Text can begin with any format's mark, so more must show that it is no text.
    pub fn of_first_bytes(start: &[u8]) -> Self {
        // Hive's text holds other control bytes, as delimiters.
        let has_zero_byte = start.contains(&0);
        let has_avro_key = || start.windows(5).any(|word| word == b"avro.");
        match start {
            [b'P', b'A', b'R', b'1' | b'E', ..] if has_zero_byte => Self::Parquet,
            [b'O', b'R', b'C', ..] if has_zero_byte => Self::Orc,
            // Its header starts with a schema, which is text and can be long.
            [b'O', b'b', b'j', 1, ..] if has_zero_byte || has_avro_key() => Self::Avro,
            [b'S', b'E', b'Q', 1..=6, ..] if has_zero_byte => Self::Sequence,
            [b'R', b'C', b'F', 1, ..] if has_zero_byte => Self::RcFile,
            _ => Self::Unknown,
        }
    }

    /// `None` where only the file's bytes can tell. Those of a compressed file would show just its codec.
    pub fn by_name(listing: &Listing, file: EntryId) -> Option<Self> {
        let traits = listing.traits(file);
        let format = Self::of_name(listing.name(file), traits);
        (format != Self::Unknown || traits.looks_compressed()).then_some(format)
    }
}

/// What the first bytes of a few files showed, among those whose names tell no format. Hive names all its files so.
#[derive(Default)]
pub struct FormatSample {
    files: Vec<(EntryId, FileFormat)>,
    /// That of more than half of them.
    usual: Option<FileFormat>,
    /// Why none of them could be read.
    pub why_unread: Option<String>,
}

impl FormatSample {
    pub fn new(files: Vec<(EntryId, FileFormat)>) -> Self {
        let formats = || files.iter().map(|&(_, format)| format);
        let is_usual = |&format: &FileFormat| {
            formats().filter(|&other| other == format).count() > files.len() / 2
        };
        Self {
            usual: formats().find(is_usual),
            files,
            why_unread: None,
        }
    }

    /// Whether [`Self::format_of`] goes by other files' first bytes.
    pub fn is_assumed_for(&self, listing: &Listing, file: EntryId) -> bool {
        self.usual.is_some()
            && FileFormat::by_name(listing, file).is_none()
            && self.files.iter().all(|&(opened, _)| opened != file)
    }

    /// By its name, or else its first bytes. A file that was not opened is taken to be like most that were.
    pub fn format_of(&self, listing: &Listing, file: EntryId) -> FileFormat {
        let by_own_bytes = || Some(self.files.iter().find(|&&(id, _)| id == file)?.1);
        FileFormat::by_name(listing, file)
            .or_else(by_own_bytes)
            .or(self.usual)
            .unwrap_or(FileFormat::Unknown)
    }
}
