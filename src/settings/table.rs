//! The one table of settings. It drives `--conf`, the settings row, the repeat command and the snippets.

use std::ops::RangeInclusive;

use crate::text::MIB;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    Count,
    Size,
    Switch,
}

/// How a setting is given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Home {
    /// A flag of splitscope's own.
    Flag,
    /// A Hadoop key, which reaches Spark behind `spark.hadoop.`.
    Hadoop,
    Spark,
    /// An option of a DataFrame reader.
    ReadOption,
}

pub struct Spec {
    pub label: &'static str,
    pub home: Home,
    pub name: &'static str,
    pub unit: Unit,
    /// Where Spark has one that depends on nothing else.
    pub default: Option<i64>,
    /// The values that stepping and sweeping stay within.
    pub range: RangeInclusive<i64>,
}

pub const HADOOP_PREFIX: &str = "spark.hadoop.";
const INT: i64 = i32::MAX as i64;
const HUGE: i64 = 1 << 60;
const fn mib(count: u64) -> Option<i64> {
    Some((count * MIB) as i64)
}

macro_rules! settings {
    ($($key:ident: $label:literal, $home:ident $name:literal, $unit:ident, $default:expr, $range:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Key { $($key),* }

        impl Key {
            pub const ALL: &[Key] = &[$(Key::$key),*];
        }

        static SPECS: [Spec; Key::ALL.len()] =
            [$(Spec { label: $label, home: Home::$home, name: $name, unit: Unit::$unit, default: $default, range: $range }),*];
    };
}

settings! {
    MinPartitions: "minPartitions", Flag "--min-partitions", Count, None, 0..=INT;
    BlockSize: "block", Flag "--block-size", Size, None, 1..=HUGE;
    Cores: "cores", Flag "--cores", Count, None, 1..=1_000_000;
    Nodes: "nodes", Flag "--nodes", Count, None, 1..=10_000;
    Racks: "racks", Flag "--racks", Count, Some(1), 1..=10_000;
    Replication: "replication", Flag "--replication", Count, Some(3), 1..=16;
    Seed: "seed", Flag "--seed", Count, Some(0), 0..=i64::MAX;
    SmallSize: "small", Flag "--small-size", Size, None, 1..=HUGE;
    CompactSize: "compact to", Flag "--compact-size", Size, mib(128), 1..=HUGE;
    SplitMin: "split min", Hadoop "mapreduce.input.fileinputformat.split.minsize", Size, None, 1..=HUGE;
    SplitMax: "split max", Hadoop "mapreduce.input.fileinputformat.split.maxsize", Size, None, 1..=HUGE;
    MinPerNode: "min/node", Hadoop "mapreduce.input.fileinputformat.split.minsize.per.node", Size, None, 1..=HUGE;
    MinPerRack: "min/rack", Hadoop "mapreduce.input.fileinputformat.split.minsize.per.rack", Size, None, 1..=HUGE;
    Recursive: "recursive", Hadoop "mapreduce.input.fileinputformat.input.dir.recursive", Switch, Some(0), 0..=1;
    IgnoreSubfolders: "ignore subdirs", Hadoop "mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs", Switch, Some(0), 0..=1;
    LocalBlockSize: "local block", Hadoop "fs.local.block.size", Size, mib(32), 1..=HUGE;
    S3BlockSize: "S3A block", Hadoop "fs.s3a.block.size", Size, mib(32), 1..=HUGE;
    Parallelism: "parallelism", Spark "spark.default.parallelism", Count, None, 1..=INT;
    IgnoreEmptySplits: "ignoreEmptySplits", Spark "spark.hadoopRDD.ignoreEmptySplits", Switch, Some(1), 0..=1;
    IgnoreMissingFiles: "ignoreMissingFiles", Spark "spark.files.ignoreMissingFiles", Switch, Some(0), 0..=1;
    FilesMaxBytes: "maxPartitionBytes", Spark "spark.files.maxPartitionBytes", Size, mib(128), 1..=HUGE;
    FilesOpenCost: "openCost", Spark "spark.files.openCostInBytes", Size, mib(4), 0..=HUGE;
    SqlMaxBytes: "maxPartitionBytes", Spark "spark.sql.files.maxPartitionBytes", Size, mib(128), 1..=HUGE;
    SqlOpenCost: "openCost", Spark "spark.sql.files.openCostInBytes", Size, mib(4), 0..=HUGE;
    SqlMinPartitions: "minPartitionNum", Spark "spark.sql.files.minPartitionNum", Count, None, 1..=INT;
    SqlMaxPartitions: "maxPartitionNum", Spark "spark.sql.files.maxPartitionNum", Count, None, 1..=INT;
    LeafParallelism: "leaf parallelism", Spark "spark.sql.leafNodeDefaultParallelism", Count, None, 1..=INT;
    IgnoreInvalidPartitionPaths: "ignoreInvalidPartitionPaths", Spark "spark.sql.files.ignoreInvalidPartitionPaths", Switch, Some(0), 0..=1;
    CaseSensitive: "caseSensitive", Spark "spark.sql.caseSensitive", Switch, Some(0), 0..=1;
    RecursiveLookup: "recursive", ReadOption "recursiveFileLookup", Switch, Some(0), 0..=1;
    WholeText: "wholetext", ReadOption "wholetext", Switch, Some(0), 0..=1;
    MultiLine: "multiLine", ReadOption "multiLine", Switch, Some(0), 0..=1;
}

/// Older names that Hadoop still takes.
const ALIASES: [(&str, Key); 5] = [
    ("mapred.min.split.size", Key::SplitMin),
    ("mapred.max.split.size", Key::SplitMax),
    ("mapred.min.split.size.per.node", Key::MinPerNode),
    ("mapred.min.split.size.per.rack", Key::MinPerRack),
    ("mapred.input.dir.recursive", Key::Recursive),
];

impl Key {
    pub fn spec(self) -> &'static Spec {
        &SPECS[self as usize]
    }

    pub fn label(self) -> &'static str {
        self.spec().label
    }

    /// The name as it is typed: a flag, a `--conf` key or an option.
    pub fn full_name(self) -> String {
        let Spec { home, name, .. } = self.spec();
        format!(
            "{}{name}",
            if *home == Home::Hadoop {
                HADOOP_PREFIX
            } else {
                ""
            }
        )
    }

    /// For a setting with no default, the value that does what leaving it unset does.
    pub fn neutral_value(self) -> Option<i64> {
        match self {
            Self::SplitMin => Some(1),
            Self::SplitMax | Self::MinPerNode | Self::MinPerRack => Some(0),
            Self::SqlMaxPartitions => Some(INT),
            _ => None,
        }
    }

    pub fn is_conf(self) -> bool {
        matches!(self.spec().home, Home::Hadoop | Home::Spark)
    }

    pub fn from_conf(name: &str) -> Option<Self> {
        match name.strip_prefix(HADOOP_PREFIX) {
            Some(name) => Self::from_hadoop(name),
            None => Self::find(Home::Spark, |own| own == name),
        }
    }

    pub fn from_hadoop(name: &str) -> Option<Self> {
        let alias = ALIASES
            .iter()
            .find(|(alias, _)| *alias == name)
            .map(|(_, key)| *key);
        alias.or_else(|| Self::find(Home::Hadoop, |own| own == name))
    }

    pub fn from_option(name: &str) -> Option<Self> {
        Self::find(Home::ReadOption, |own| own.eq_ignore_ascii_case(name))
    }

    fn find(home: Home, is_named: impl Fn(&str) -> bool) -> Option<Self> {
        Self::ALL
            .iter()
            .copied()
            .find(|key| key.spec().home == home && is_named(key.spec().name))
    }
}
