//! The one table of readers: the ways in which Spark reads files.

use super::reader_spec::{Call, MaxSizeFrom, ReaderSpec, Records, Rule};
use super::version::SparkVersion;
use crate::spark::files::TableKind;

/// Declares each of Spark's own readers together with its row.
macro_rules! readers {
    (of_files { $($reader:ident => $spec:expr,)* } of_hive { $($hive:ident => $hive_spec:expr,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Reader {
            $($reader,)*
            $($hive,)*
            /// A table format's reader, which brings its own row.
            Table(&'static ReaderSpec),
        }

        impl Reader {
            /// Those that list folders, and read no table's log.
            pub const OF_FILES: &[Self] = &[$(Self::$reader),*];

            pub const fn spec(self) -> &'static ReaderSpec {
                match self {
                    $(Self::$reader => &const { $spec },)*
                    $(Self::$hive => &const { $hive_spec },)*
                    Self::Table(spec) => spec,
                }
            }
        }
    };
}

readers! {
    of_files {
        TextFile => ReaderSpec::new("textFile", Call::ContextMethod, Rule::Cut, Records::Lines),
        WholeTextFiles => combining("wholeTextFiles", Call::ContextMethod, MaxSizeFrom::MinPartitions, Records::WholeText),
        BinaryFiles => combining("binaryFiles", Call::ContextMethod, MaxSizeFrom::SharePerCore, Records::WholeBytes),
        CombineText => combining("combineText", Call::HadoopFile(&COMBINE_CLASSES), MaxSizeFrom::SplitMax, Records::Lines),

        Text => dataframe("read.text", Call::ReadMethod, Records::Lines).with_v2_source(),
        Csv => dataframe("read.csv", Call::ReadMethod, Records::Csv).with_v2_source(),
        Json => dataframe("read.json", Call::ReadMethod, Records::Json).with_v2_source(),
        Parquet => dataframe("read.parquet", Call::ReadMethod, Records::Parquet)
            .with_v2_source()
            .group_size("parquet.block.size", WRITE_ANEW),
        Orc => dataframe("read.orc", Call::ReadMethod, Records::Orc)
            .with_v2_source()
            .group_size("orc.stripe.size", WRITE_ANEW),
        Avro => dataframe("read.avro", Call::Load, Records::Avro).with_v2_source(),
        Xml => dataframe("read.xml", Call::ReadMethod, Records::Xml).since(SparkVersion::V4_0),
        BinaryFile => dataframe("read.binaryFile", Call::Load, Records::WholeBytes),
    }
    // A catalog's table chooses among these, so `--api` does not offer them.
    of_hive {
        HiveText => hive("hive.text", Records::Lines),
        HiveSequence => hive("hive.sequenceFile", Records::Unknown),
        HiveAvro => hive("hive.avro", Records::Avro),
        HiveParquet => hive("hive.parquet", Records::Parquet),
        HiveOrc => hive("hive.orc", Records::Orc),
        // For a table whose partitions differ in format, and for one that is refused.
        Catalog => hive("table", Records::Unknown),
    }
}

/// How a table format adds its row to [`Reader::all`].
pub struct RegisteredReader(pub fn() -> Option<&'static ReaderSpec>);

inventory::collect!(RegisteredReader);

const COMBINE_CLASSES: [&str; 3] = [
    "org.apache.hadoop.mapreduce.lib.input.CombineTextInputFormat",
    "org.apache.hadoop.io.LongWritable",
    "org.apache.hadoop.io.Text",
];
const WRITE_ANEW: &str = "write the data to a new folder with the option";

const fn combining(
    name: &'static str,
    call: Call,
    maximum: MaxSizeFrom,
    records: Records,
) -> ReaderSpec {
    ReaderSpec::new(name, call, Rule::Combine(maximum), records)
}

const fn dataframe(name: &'static str, call: Call, records: Records) -> ReaderSpec {
    ReaderSpec::new(name, call, Rule::Pack, records)
}

const fn hive(name: &'static str, records: Records) -> ReaderSpec {
    ReaderSpec::new(name, Call::HiveTable, Rule::Cut, records)
}

impl Reader {
    /// The readers for files whose names and folders point to no other.
    pub const HEADLINE: [Self; 2] = [Self::TextFile, Self::WholeTextFiles];

    pub fn all() -> impl Iterator<Item = Self> {
        let of_tables = TableKind::all().filter_map(Self::of_table);
        Self::OF_FILES.iter().copied().chain(of_tables)
    }

    /// By its name in any letter case, or as people say it: `csv`, `spark.read.csv`, `sc.textFile`.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.trim().trim_end_matches("()");
        let last_word = name.rsplit('.').next()?;
        let start = name[..name.len() - last_word.len()].to_ascii_lowercase();
        let reader = Self::all().find(|reader| {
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

    pub fn of_table(format: TableKind) -> Option<Self> {
        let rows = inventory::iter::<RegisteredReader>().filter_map(|row| row.0());
        rows.map(Self::Table)
            .find(|reader| reader.table_format() == Some(format))
    }

    pub fn name(self) -> &'static str {
        self.spec().name
    }

    pub fn rule(self) -> Rule {
        self.spec().rule
    }

    pub fn records(self) -> Records {
        self.spec().records
    }

    pub fn table_format(self) -> Option<TableKind> {
        self.spec().table_format
    }

    /// What `spark.read.format` takes. `None` for an RDD reader, and for Hive's.
    pub fn format(self) -> Option<&'static str> {
        self.name().strip_prefix("read.")
    }

    pub fn is_rdd(self) -> bool {
        match self.spec().call {
            Call::ContextMethod | Call::HadoopFile(_) => true,
            Call::ReadMethod | Call::Load | Call::HiveTable => false,
        }
    }

    pub fn can_have_structs(self) -> bool {
        !matches!(self, Self::Text | Self::Csv | Self::BinaryFile)
    }

    pub fn is_dataframe(self) -> bool {
        !self.is_rdd()
    }

    pub fn is_hive(self) -> bool {
        self.spec().call == Call::HiveTable
    }

    /// Whether one of Hadoop's input formats lists and splits its files.
    pub fn has_input_format(self) -> bool {
        self.is_rdd() || self.is_hive()
    }

    /// Whether it is one of Spark SQL's own readers, and finds its files by listing folders.
    pub fn lists_folders(self) -> bool {
        !self.has_input_format() && self.table_format().is_none()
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
