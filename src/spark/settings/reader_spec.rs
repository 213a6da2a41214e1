//! All that is true of one reader: a row of the table of readers.

use std::fmt;

use super::version::SparkVersion;
use crate::spark::files::TableKind;

/// The algorithm that makes a reader's partitions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rule {
    /// Hadoop's `FileInputFormat` cuts each file alone.
    Cut,
    /// Hadoop's `CombineFileInputFormat` joins files by node and rack.
    Combine(MaxSizeFrom),
    /// Spark SQL sorts chunks by length, and fills one partition at a time.
    Pack,
    /// Iceberg drops row groups into the few bins that are open.
    Bins,
}

/// Where a combining reader gets its maximum.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MaxSizeFrom {
    MinPartitions,
    SharePerCore,
    SplitMax,
}

impl Rule {
    /// Whether the nodes and racks that hold the files decide which share a partition.
    pub fn goes_by_replicas(self) -> bool {
        match self {
            Self::Combine(_) => true,
            Self::Cut | Self::Pack | Self::Bins => false,
        }
    }

    /// Whether the cores count only as the default of minPartitions.
    pub fn takes_cores_as_min_partitions(self) -> bool {
        match self {
            Self::Cut | Self::Combine(MaxSizeFrom::MinPartitions) => true,
            Self::Combine(MaxSizeFrom::SharePerCore | MaxSizeFrom::SplitMax)
            | Self::Pack
            | Self::Bins => false,
        }
    }

    /// Whether a partition can have more than one chunk.
    pub fn joins_files(self) -> bool {
        match self {
            Self::Cut => false,
            Self::Combine(_) | Self::Pack | Self::Bins => true,
        }
    }
}

/// What a reader takes a file to hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Records {
    /// One record: all its bytes.
    WholeBytes,
    /// One record: all its text.
    WholeText,
    Lines,
    Csv,
    Json,
    Xml,
    Parquet,
    Orc,
    Avro,
    /// splitscope cannot tell its records apart.
    Unknown,
}

impl Records {
    pub fn are_whole_files(self) -> bool {
        matches!(self, Self::WholeBytes | Self::WholeText)
    }

    pub fn are_columnar(self) -> bool {
        matches!(self, Self::Parquet | Self::Orc)
    }

    /// Such a file compresses each group of rows itself, and so is cut whatever its suffix.
    pub fn are_in_groups(self) -> bool {
        self.are_columnar() || self == Self::Avro
    }
}

/// How a job calls a reader.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Call {
    /// `sc.NAME(…)`.
    ContextMethod,
    /// `sc.newAPIHadoopFile(…)`, with the classes of the input format, the key and the value.
    HadoopFile(&'static [&'static str; 3]),
    /// `spark.read.FORMAT(…)`.
    ReadMethod,
    /// `spark.read.format("FORMAT").load(…)`.
    Load,
    /// `spark.table(…)`, where that leads to Hive's reader.
    HiveTable,
}

/// What sets the size of row groups or stripes when a reader's files are written.
#[derive(Clone, Copy)]
pub struct GroupSizeSetting {
    /// It takes a plain number of bytes.
    pub key: &'static str,
    /// How to apply it to the files that there are, in words that stand before the key.
    pub how_to_rewrite: &'static str,
}

pub struct ReaderSpec {
    /// As `--api` takes it. No two readers have the same.
    pub name: &'static str,
    pub call: Call,
    pub rule: Rule,
    pub records: Records,
    /// For a reader that takes its files from a table's log.
    pub table_format: Option<TableKind>,
    /// Earlier releases lack it.
    pub first_version: SparkVersion,
    pub group_size: Option<GroupSizeSetting>,
    /// Whether `spark.sql.sources.useV1SourceList` can hand it to another implementation.
    pub has_v2_source: bool,
    /// False for a reader that is known only so that it can be refused by name.
    pub is_planned: bool,
}

impl ReaderSpec {
    /// A reader that every release has, and that splitscope plans.
    pub const fn new(name: &'static str, call: Call, rule: Rule, records: Records) -> Self {
        Self {
            name,
            call,
            rule,
            records,
            table_format: None,
            first_version: SparkVersion::V3_3,
            group_size: None,
            has_v2_source: false,
            is_planned: true,
        }
    }

    /// The row of a table format's reader. Its name is `read.` and the format's id. Most formats leave the splitting to
    /// Spark's Parquet reader, which is `Rule::Pack` with `Records::Parquet`.
    pub const fn of_table(
        name: &'static str,
        format: TableKind,
        rule: Rule,
        records: Records,
    ) -> Self {
        Self {
            table_format: Some(format),
            ..Self::new(name, Call::Load, rule, records)
        }
    }

    /// The reader of a table whose log splitscope does not read.
    pub const fn of_unplanned_table(name: &'static str, format: TableKind) -> Self {
        Self {
            is_planned: false,
            ..Self::of_table(name, format, Rule::Pack, Records::Unknown)
        }
    }

    #[must_use]
    pub const fn since(mut self, version: SparkVersion) -> Self {
        self.first_version = version;
        self
    }

    #[must_use]
    pub const fn group_size(mut self, key: &'static str, how_to_rewrite: &'static str) -> Self {
        self.group_size = Some(GroupSizeSetting {
            key,
            how_to_rewrite,
        });
        self
    }

    #[must_use]
    pub const fn with_v2_source(mut self) -> Self {
        self.has_v2_source = true;
        self
    }
}

impl PartialEq for ReaderSpec {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for ReaderSpec {}

impl fmt::Debug for ReaderSpec {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name)
    }
}
