//! The ways in which Spark reads files.

use strum::VariantArray;

use super::version::SparkVersion;
use crate::listing::TableFormat;

#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum Reader {
    TextFile,
    WholeTextFiles,
    /// The RDD reader `sc.binaryFiles`.
    BinaryFiles,
    /// `sc.newAPIHadoopFile` with `CombineTextInputFormat`.
    CombineText,
    Text,
    Csv,
    Json,
    Parquet,
    Orc,
    Avro,
    Xml,
    /// The DataFrame format `binaryFile`.
    BinaryFile,
    Delta,
    Iceberg,
    /// Known so that its tables are refused by name. It has no rule.
    Hudi,
    /// Likewise.
    Paimon,
}

impl Reader {
    /// The readers for files whose names and folders point to no other.
    pub const HEADLINE: [Self; 2] = [Self::TextFile, Self::WholeTextFiles];

    pub fn name(self) -> &'static str {
        match self {
            Self::TextFile => "textFile",
            Self::WholeTextFiles => "wholeTextFiles",
            Self::BinaryFiles => "binaryFiles",
            Self::CombineText => "combineText",
            Self::Text => "read.text",
            Self::Csv => "read.csv",
            Self::Json => "read.json",
            Self::Parquet => "read.parquet",
            Self::Orc => "read.orc",
            Self::Avro => "read.avro",
            Self::Xml => "read.xml",
            Self::BinaryFile => "read.binaryFile",
            Self::Delta => "read.delta",
            Self::Iceberg => "read.iceberg",
            Self::Hudi => "read.hudi",
            Self::Paimon => "read.paimon",
        }
    }

    /// What `spark.read.format` takes. `None` for an RDD reader.
    pub fn format(self) -> Option<&'static str> {
        self.name().strip_prefix("read.")
    }

    /// By its name in any letter case, or as people say it: `csv`, `spark.read.csv`, `sc.textFile`.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.trim().trim_end_matches("()");
        let last_word = name.rsplit('.').next()?;
        let start = name[..name.len() - last_word.len()].to_ascii_lowercase();
        let reader = *Self::VARIANTS.iter().find(|reader| {
            let word = reader.format().unwrap_or(reader.name());
            word.eq_ignore_ascii_case(last_word)
        })?;
        // `spark.read.textFile` is a DataFrame reader, and so must not pass for `sc.textFile`.
        let starts: &[&str] = if reader.is_dataframe() {
            &["", "read.", "spark.read."]
        } else {
            &["", "sc.", "sparkcontext.", "spark.sparkcontext."]
        };
        starts.contains(&start.as_str()).then_some(reader)
    }

    pub fn first_version(self) -> SparkVersion {
        match self {
            Self::Xml => SparkVersion::V4_0,
            _ => SparkVersion::V3_3,
        }
    }

    pub fn is_dataframe(self) -> bool {
        !self.is_rdd()
    }

    pub fn is_rdd(self) -> bool {
        self == Self::TextFile || self.combines_files()
    }

    /// Whether it runs Hadoop's `CombineFileInputFormat`.
    pub fn combines_files(self) -> bool {
        matches!(
            self,
            Self::WholeTextFiles | Self::BinaryFiles | Self::CombineText
        )
    }

    pub fn is_columnar(self) -> bool {
        matches!(
            self,
            Self::Parquet | Self::Orc | Self::Delta | Self::Iceberg
        )
    }

    /// For a reader that takes its files from a table's log.
    pub fn table_format(self) -> Option<TableFormat> {
        match self {
            Self::Delta => Some(TableFormat::Delta),
            Self::Iceberg => Some(TableFormat::Iceberg),
            Self::Hudi => Some(TableFormat::Hudi),
            Self::Paimon => Some(TableFormat::Paimon),
            _ => None,
        }
    }

    pub fn of_table(format: TableFormat) -> Option<Self> {
        let mut readers = Self::VARIANTS.iter().copied();
        readers.find(|reader| reader.table_format() == Some(format))
    }

    /// False for the reader of a table whose log splitscope does not read.
    pub fn is_planned(self) -> bool {
        self.table_format()
            .is_none_or(|format| !TableFormat::UNPLANNED.contains(&format))
    }

    /// Whether it is a DataFrame reader that finds its files by listing folders.
    pub fn lists_folders(self) -> bool {
        self.is_dataframe() && self.table_format().is_none()
    }

    /// Whether Spark's own rule for files makes its partitions. Iceberg has another.
    pub fn packs_as_spark(self) -> bool {
        self.is_dataframe() && self != Self::Iceberg
    }

    /// Whether its files compress their own contents, and so are cut whatever their suffix.
    pub fn ignores_codecs(self) -> bool {
        self.is_columnar() || self == Self::Avro
    }

    pub fn keeps_files_whole(self) -> bool {
        matches!(
            self,
            Self::WholeTextFiles | Self::BinaryFiles | Self::BinaryFile
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reader_is_found_as_people_say_it() {
        for (name, expected) in [
            (" CSV", Some(Reader::Csv)),
            ("spark.read.parquet", Some(Reader::Parquet)),
            ("sc.textfile()", Some(Reader::TextFile)),
            ("binaryFile", Some(Reader::BinaryFile)),
            ("binaryFiles", Some(Reader::BinaryFiles)),
            ("spark.read.textFile", None),
        ] {
            assert_eq!(Reader::named(name), expected, "{name}");
        }
    }
}
