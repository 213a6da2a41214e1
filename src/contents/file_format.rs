//! What a file's name says about its format, and which readers suit that.

use strum::VariantArray;

use super::row_groups::GroupedFormat;
use crate::listing::{NameTraits, names};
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
    pub fn of_name(name: &str, traits: NameTraits) -> Self {
        let mut name = name;
        if traits.looks_compressed() {
            name = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        }
        Self::of_suffix(names::suffix(name))
    }

    pub fn of_suffix(suffix: &str) -> Self {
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
