//! Which readers suit each format of file.

use super::row_groups::GroupedFormat;
pub use crate::spark::files::FileFormat;
use crate::spark::settings::{Reader, Records};

impl FileFormat {
    pub fn dataframe_reader(self) -> Reader {
        match self {
            Self::Parquet => Reader::Parquet,
            Self::Orc => Reader::Orc,
            Self::Avro => Reader::Avro,
            Self::Csv => Reader::Csv,
            Self::Json => Reader::Json,
            Self::Xml => Reader::Xml,
            // `sc.sequenceFile` is not modelled, Hive's reader needs a table's name, and no other reader knows their records.
            Self::Sequence | Self::RcFile => Reader::BinaryFile,
            Self::Text | Self::Unknown => Reader::Text,
        }
    }

    /// Whether to count a reader's rows when nobody named it. Files of no known format are not tried as each
    /// binary format in turn.
    pub fn is_worth_opening_for(self, reader: Reader) -> bool {
        if GroupedFormat::of(reader).is_some() && !reader.is_hive() {
            return reader == self.dataframe_reader();
        }
        self.suits(reader)
    }

    /// Whether a reader can get the records, or the plain bytes, out of such files.
    pub fn suits(self, reader: Reader) -> bool {
        if self == Self::Unknown
            || reader == self.dataframe_reader()
            || reader.table_format().is_some()
            || reader.is_hive()
        {
            return true;
        }
        match reader.records() {
            Records::WholeBytes | Records::Unknown => true,
            Records::WholeText | Records::Lines => !self.is_binary(),
            Records::Csv | Records::Json => self == Self::Text,
            Records::Parquet | Records::Orc | Records::Avro | Records::Xml => false,
        }
    }
}
