//! The one table of settings. It drives `--conf`, the explorer, the repeat command and the snippets.

use std::sync::LazyLock;

use strum::VariantArray;

use super::key_spec::{Home, KeySpec, MAX_COUNT, MAX_SIZE};
use super::reader::Reader;
use super::reader_spec::{Call, MaxSizeFrom, Records, Rule};
use super::syntax::Syntax;
use super::version::SparkVersion;
use crate::support::text::MIB;

/// Declares each key together with its row.
macro_rules! settings {
    ($($key:ident => $spec:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, VariantArray)]
        pub enum Key { $($key),* }

        /// In the order of the keys.
        pub(super) static SPECS: LazyLock<Vec<KeySpec>> = LazyLock::new(|| vec![$($spec),*]);
    };
}

settings! {
    MinPartitions => flag("--min-partitions", Syntax::Int)
        .label("minPartitions")
        .range(0..=MAX_COUNT)
        .used_by(|reader| reader.spec().call == Call::ContextMethod),
    BlockSize => flag("--block-size", Syntax::SparkSize).label("block size").used_by(cuts_at_blocks),
    Cores => flag("--cores", Syntax::Int).range(1..=1_000_000).used_by(counts_cores),
    Nodes => flag("--nodes", Syntax::Int).range(1..=10_000),
    Racks => flag("--racks", Syntax::Int).default(1).range(1..=10_000),
    Replication => flag("--replication", Syntax::Int).default(3).range(1..=16),
    Seed => flag("--seed", Syntax::Int).default(0).range(0..=i64::MAX),
    SmallSize => flag("--small-size", Syntax::SparkSize).label("small below"),
    CompactSize => flag("--compact-size", Syntax::SparkSize).label("compact to").default(128 * MIB),

    // Where the cores come from.
    Master => cluster("spark.master", Syntax::Text),
    ExecutorInstances => executors("spark.executor.instances").label("executor.instances"),
    ExecutorCores => cluster("spark.executor.cores", Syntax::PositiveInt).label("executor.cores"),
    CoresMax => cluster("spark.cores.max", Syntax::PositiveInt).label("cores.max"),
    DynamicAllocation => cluster("spark.dynamicAllocation.enabled", Syntax::Switch).label("dynamicAllocation"),
    MinExecutors => executors("spark.dynamicAllocation.minExecutors"),
    InitialExecutors => executors("spark.dynamicAllocation.initialExecutors"),
    MaxExecutors => executors("spark.dynamicAllocation.maxExecutors"),
    Parallelism => spark("spark.default.parallelism", Syntax::Int).used_by(counts_cores),

    // The block size that a store reports. The defaults are in the table of file systems.
    LocalBlockSize => block_size("fs.local.block.size", Syntax::HadoopBytes),
    S3BlockSize => block_size("fs.s3a.block.size", Syntax::HadoopSize),
    S3nBlockSize => block_size("fs.s3n.block.size", Syntax::HadoopBytes),
    GcsBlockSize => block_size("fs.gs.block.size", Syntax::HadoopSize),
    AzureBlockSize => block_size("fs.azure.block.size", Syntax::HadoopBytes),
    OzoneBlockSize => block_size("ozone.scm.block.size", Syntax::HadoopStorageSize),

    // The RDD readers.
    SplitMin => hadoop("mapreduce.input.fileinputformat.split.minsize", Syntax::HadoopBytes)
        .label("split.minsize")
        .aliases(&["mapred.min.split.size"])
        .neutral(1)
        .used_by(|reader| reader.rule() == Rule::Cut),
    SplitMax => hadoop("mapreduce.input.fileinputformat.split.maxsize", Syntax::HadoopBytes)
        .label("split.maxsize")
        .aliases(&["mapred.max.split.size"])
        .neutral(0)
        .used_by(|reader| goes_by_split_max(reader) || can_read_hive_orc(reader)),
    MinPerNode => hadoop("mapreduce.input.fileinputformat.split.minsize.per.node", Syntax::HadoopBytes)
        .label("minsize.per.node")
        .aliases(&["mapred.min.split.size.per.node"])
        .neutral(0)
        .used_by(|reader| reader.rule().goes_by_replicas()),
    MinPerRack => hadoop("mapreduce.input.fileinputformat.split.minsize.per.rack", Syntax::HadoopBytes)
        .label("minsize.per.rack")
        .aliases(&["mapred.min.split.size.per.rack"])
        .neutral(0)
        .used_by(|reader| reader.rule().goes_by_replicas()),
    Recursive => hadoop("mapreduce.input.fileinputformat.input.dir.recursive", Syntax::HadoopSwitch)
        .aliases(&["mapred.input.dir.recursive"])
        .used_by(Reader::has_input_format),
    IgnoreSubfolders =>
        hadoop("mapreduce.input.fileinputformat.input.dir.nonrecursive.ignore.subdirs", Syntax::HadoopSwitch)
            .label("ignore.subdirs")
            .used_by(|reader| reader.rule() == Rule::Cut),
    ListingThreads => hadoop("mapreduce.input.fileinputformat.list-status.num-threads", Syntax::PositiveInt)
        .default(1)
        .label("list-status.num-threads")
        .used_by(Reader::is_rdd),
    IgnoreEmptySplits => spark("spark.hadoopRDD.ignoreEmptySplits", Syntax::Switch)
        .default(1)
        .used_by(cuts_at_blocks),
    IgnoreMissingFiles => spark("spark.files.ignoreMissingFiles", Syntax::Switch).used_by(cuts_at_blocks),
    FilesMaxBytes => spark("spark.files.maxPartitionBytes", Syntax::SparkSize)
        .default(128 * MIB)
        .used_by(|reader| reader.rule() == Rule::Combine(MaxSizeFrom::SharePerCore)),
    FilesOpenCost => spark("spark.files.openCostInBytes", Syntax::SparkSize)
        .default(4 * MIB)
        .range(0..=MAX_SIZE)
        .used_by(|reader| reader.rule() == Rule::Combine(MaxSizeFrom::SharePerCore)),

    // Classes that Hadoop loads, and the file system of a path with no scheme.
    DefaultFileSystem => hadoop("fs.defaultFS", Syntax::Text).aliases(&["fs.default.name"]),
    Codecs => hadoop("io.compression.codecs", Syntax::Text)
        .used_by(|reader| !reader.records().are_in_groups() && !reader.records().are_whole_files()),
    PathFilter => hadoop("mapreduce.input.pathFilter.class", Syntax::Text)
        .label("pathFilter.class")
        .aliases(&["mapred.input.pathFilter.class"])
        .refused(),

    // The DataFrame readers.
    SqlMaxBytes => packing("spark.sql.files.maxPartitionBytes", Syntax::SparkSize).default(128 * MIB),
    SqlOpenCost => packing("spark.sql.files.openCostInBytes", Syntax::SparkSize)
        .default(4 * MIB)
        .range(0..=MAX_SIZE),
    SqlMinPartitions => packing("spark.sql.files.minPartitionNum", Syntax::PositiveInt),
    SqlMaxPartitions => packing("spark.sql.files.maxPartitionNum", Syntax::PositiveInt)
        .neutral(MAX_COUNT)
        .since(SparkVersion::V3_5),
    LeafParallelism => packing("spark.sql.leafNodeDefaultParallelism", Syntax::PositiveInt),
    IgnoreInvalidPartitionPaths => listing("spark.sql.files.ignoreInvalidPartitionPaths", Syntax::Switch)
        .since(SparkVersion::V4_0),
    CaseSensitive => sql("spark.sql.caseSensitive", Syntax::Switch),
    Ansi => sql("spark.sql.ansi.enabled", Syntax::Switch).label("ansi"),
    TimeZone => sql("spark.sql.session.timeZone", Syntax::Text),
    TimeParser => sql("spark.sql.legacy.timeParserPolicy", Syntax::Text),
    ConsecutiveStrings => sql("spark.sql.legacy.consecutiveStringLiterals.enabled", Syntax::Switch)
        .since(SparkVersion::V4_1),
    TimestampType => listing("spark.sql.timestampType", Syntax::Text).since(SparkVersion::V3_4),
    InferKeyTypes => listing("spark.sql.sources.partitionColumnTypeInference.enabled", Syntax::Switch)
        .label("partitionColumnTypeInference")
        .default(1),
    FlatListingSchemes => listing("spark.sql.sources.useListFilesFileSystemList", Syntax::Text)
        .since(SparkVersion::V4_0),
    ListingThreshold => listing("spark.sql.sources.parallelPartitionDiscovery.threshold", Syntax::Int)
        .label("discovery.threshold")
        .default(32)
        .range(0..=MAX_COUNT),
    ListingParallelism => listing("spark.sql.sources.parallelPartitionDiscovery.parallelism", Syntax::Int)
        .label("discovery.parallelism")
        .default(10_000),
    IgnoreStreamingLog => listing("spark.sql.streaming.fileStreamSink.ignoreMetadata", Syntax::Switch),
    V1Sources => listing("spark.sql.sources.useV1SourceList", Syntax::Text),
    BinaryFileMaxLength => spark("spark.sql.sources.binaryFile.maxLength", Syntax::Int)
        .default(MAX_COUNT as u64)
        .used_by(|reader| reader == Reader::BinaryFile),
    HiddenNames => listing("spark.sql.files.ignoredPathSegmentRegex", Syntax::Text)
        .since(SparkVersion::V4_3)
        .refused(),
    ArchiveReader => listing("spark.sql.files.archive.reader.enabled", Syntax::Switch)
        .label("archive.reader")
        .since(SparkVersion::V4_3)
        .refused(),
    SingleTask => sql("spark.sql.optimizer.singleTaskExecution.enabled", Syntax::Switch)
        .label("singleTaskExecution")
        .since(SparkVersion::V4_3)
        .refused(),

    // It changes no plan, only the forecast of a write.
    MaxRecordsPerFile => sql("spark.sql.files.maxRecordsPerFile", Syntax::Long).neutral(0).range(0..=MAX_SIZE),

    // Tables in a catalog.
    ConvertParquet => spark("spark.sql.hive.convertMetastoreParquet", Syntax::Switch)
        .default(1)
        .used_by(|reader| matches!(reader, Reader::Parquet | Reader::HiveParquet | Reader::Catalog)),
    ConvertOrc => spark("spark.sql.hive.convertMetastoreOrc", Syntax::Switch)
        .default(1)
        .used_by(|reader| matches!(reader, Reader::Orc | Reader::HiveOrc | Reader::Catalog)),
    Bucketing => listing("spark.sql.sources.bucketing.enabled", Syntax::Switch).label("bucketing").default(1),
    AutoBucketedScan => listing("spark.sql.sources.bucketing.autoBucketedScan.enabled", Syntax::Switch)
        .label("autoBucketedScan")
        .default(1),
    JobMaps => hadoop("mapreduce.job.maps", Syntax::Int)
        .label("job.maps")
        .aliases(&["mapred.map.tasks"])
        .default(2)
        .used_by(Reader::is_hive),
    OrcSplitStrategy => hadoop("hive.exec.orc.split.strategy", Syntax::Text)
        .label("orc.split.strategy")
        .used_by(can_read_hive_orc),
    SqlIgnoreMissingFiles => sql("spark.sql.files.ignoreMissingFiles", Syntax::Switch).label("sql ignoreMissingFiles"),
    VerifyPartitionPath => spark("spark.sql.hive.verifyPartitionPath", Syntax::Switch).used_by(Reader::is_hive),

    // Tables with a log.
    VersionAsOf => table_option("versionAsOf"),
    TimestampAsOf => table_option("timestampAsOf"),
    Branch => iceberg_option("branch", Syntax::Text),
    Tag => iceberg_option("tag", Syntax::Text),
    SnapshotId => iceberg_option("snapshot-id", Syntax::Text).label("snapshot-id"),
    AsOfTimestamp => iceberg_option("as-of-timestamp", Syntax::Text).label("as-of-timestamp"),
    DeltaSnapshotPartitions => delta("spark.databricks.delta.snapshotPartitions", Syntax::PositiveInt).default(50),
    DeltaSkipping => delta("spark.databricks.delta.stats.skipping", Syntax::Switch).label("stats.skipping").default(1),
    DeltaRowIndex => delta("spark.databricks.delta.deletionVectors.useMetadataRowIndex", Syntax::Switch).default(1),
    DeltaRetentionCheck => delta("spark.databricks.delta.vacuum.enforceTimeTravelWithinDeletedFileRetentionDuration", Syntax::Switch)
        .label("enforce retention")
        .default(1)
        .since(SparkVersion::V4_0),

    // Iceberg's packing. It also takes each name in camel case.
    IcebergSplitSize => iceberg_option("split-size", Syntax::ExactBytes)
        .label("split-size")
        .aliases(&["splitSize"])
        .property("read.split.target-size")
        .default(128 * MIB),
    IcebergOpenCost => iceberg_option("file-open-cost", Syntax::ExactBytes)
        .label("file-open-cost")
        .aliases(&["fileOpenCost"])
        .property("read.split.open-file-cost")
        .default(4 * MIB)
        .range(0..=MAX_SIZE),
    IcebergLookback => iceberg_option("lookback", Syntax::ExactInt).property("read.split.planning-lookback").default(10),
    // Iceberg's last releases for the earlier Sparks lack these three.
    IcebergSessionSplitSize => iceberg("spark.sql.iceberg.read.split-size", Syntax::ExactBytes)
        .label("iceberg.read.split-size")
        .aliases(&["spark.sql.iceberg.read.splitSize"])
        .since(SparkVersion::V3_5),
    IcebergAdaptive => iceberg("spark.sql.iceberg.read.adaptive-split-size.enabled", Syntax::JavaSwitch)
        .label("adaptive-size")
        .aliases(&["spark.sql.iceberg.read.adaptiveSplitSize.enabled"])
        .property("read.split.adaptive-size.enabled")
        .default(1)
        .since(SparkVersion::V3_4),
    IcebergParallelism => iceberg("spark.sql.iceberg.read.adaptive-split-size.parallelism", Syntax::PositiveInt)
        .label("adaptive-size.parallelism")
        .aliases(&["spark.sql.iceberg.read.adaptiveSplitSize.parallelism"])
        .since(SparkVersion::V3_4),
    ShufflePartitions => iceberg("spark.sql.shuffle.partitions", Syntax::PositiveInt)
        .label("shuffle.partitions")
        .default(200),
    InitialShufflePartitions => iceberg("spark.sql.adaptive.coalescePartitions.initialPartitionNum", Syntax::PositiveInt),
    AdaptiveExecution => iceberg("spark.sql.adaptive.enabled", Syntax::Switch).label("sql.adaptive").default(1),
    CoalescePartitions => iceberg("spark.sql.adaptive.coalescePartitions.enabled", Syntax::Switch)
        .label("coalescePartitions")
        .default(1),
    IcebergDataGrouping => iceberg("spark.sql.iceberg.planning.preserve-data-grouping", Syntax::JavaSwitch)
        .label("preserve-data-grouping")
        .aliases(&["spark.sql.iceberg.planning.preserveDataGrouping"])
        .refused(),

    // Their options.
    RecursiveLookup => option("recursiveFileLookup", Syntax::ExactSwitch).label("recursive"),
    WholeText => option("wholetext", Syntax::ExactSwitch).used_by(|reader| reader == Reader::Text),
    MultiLine => option("multiLine", Syntax::ExactSwitch)
        .used_by(|reader| matches!(reader.records(), Records::Csv | Records::Json | Records::Xml)),
    ExplodeEmbeddedArray => option("explodeEmbeddedArray", Syntax::Text)
        .since(SparkVersion::V4_3)
        .used_by(|reader| reader == Reader::Json),
    PathGlobFilter => option("pathGlobFilter", Syntax::Text),
    BasePath => option("basePath", Syntax::Text),
    IgnoreInvalidPartitionPathsOption => option("ignoreInvalidPartitionPaths", Syntax::ExactSwitch)
        .since(SparkVersion::V4_0),
    ModifiedBefore => option("modifiedBefore", Syntax::Text).refused(),
    ModifiedAfter => option("modifiedAfter", Syntax::Text).refused(),
    PathOption => option("path", Syntax::Text).refused(),
    PathsOption => option("paths", Syntax::Text).refused(),
    GlobPathsOption => option("__globPaths__", Syntax::Text).refused(),
    // Spark copies a reader's options into that read's Hadoop settings.
    CodecsOption => option("io.compression.codecs", Syntax::Text).refused(),
    PathFilterOption => option("mapreduce.input.pathFilter.class", Syntax::Text)
        .aliases(&["mapred.input.pathFilter.class"])
        .refused(),
    HiddenNamesOption => option("ignoredPathSegmentRegex", Syntax::Text).since(SparkVersion::V4_3).refused(),
}

fn flag(name: &'static str, syntax: Syntax) -> KeySpec {
    KeySpec::new(Home::Flag, name, syntax)
}

fn spark(name: &'static str, syntax: Syntax) -> KeySpec {
    KeySpec::new(Home::Spark, name, syntax)
}

fn hadoop(name: &'static str, syntax: Syntax) -> KeySpec {
    KeySpec::new(Home::Hadoop, name, syntax)
}

fn sql(name: &'static str, syntax: Syntax) -> KeySpec {
    spark(name, syntax).used_by(Reader::is_dataframe)
}

fn packing(name: &'static str, syntax: Syntax) -> KeySpec {
    spark(name, syntax).used_by(|reader| reader.rule() == Rule::Pack)
}

fn listing(name: &'static str, syntax: Syntax) -> KeySpec {
    spark(name, syntax).used_by(Reader::lists_folders)
}

fn option(name: &'static str, syntax: Syntax) -> KeySpec {
    KeySpec::new(Home::ReadOption, name, syntax).used_by(Reader::lists_folders)
}

fn table_option(name: &'static str) -> KeySpec {
    option(name, Syntax::Text).used_by(|reader| reader.table_format().is_some())
}

fn iceberg_option(name: &'static str, syntax: Syntax) -> KeySpec {
    option(name, syntax).used_by(|reader| reader.format() == Some("iceberg"))
}

fn iceberg(name: &'static str, syntax: Syntax) -> KeySpec {
    spark(name, syntax).used_by(|reader| reader.format() == Some("iceberg"))
}

fn delta(name: &'static str, syntax: Syntax) -> KeySpec {
    spark(name, syntax).used_by(|reader| reader.format() == Some("delta"))
}

fn cluster(name: &'static str, syntax: Syntax) -> KeySpec {
    KeySpec {
        describes_cluster: true,
        ..spark(name, syntax).used_by(counts_cores)
    }
}

fn executors(name: &'static str) -> KeySpec {
    cluster(name, Syntax::Int).range(0..=MAX_COUNT)
}

fn block_size(name: &'static str, syntax: Syntax) -> KeySpec {
    hadoop(name, syntax).label(name).used_by(cuts_at_blocks)
}

fn goes_by_split_max(reader: Reader) -> bool {
    reader.rule() == Rule::Combine(MaxSizeFrom::SplitMax)
}

fn can_read_hive_orc(reader: Reader) -> bool {
    matches!(reader, Reader::HiveOrc | Reader::Catalog)
}

fn counts_cores(reader: Reader) -> bool {
    !goes_by_split_max(reader)
}

fn cuts_at_blocks(reader: Reader) -> bool {
    reader.rule() == Rule::Cut || goes_by_split_max(reader)
}
