//! The groups of flags that the commands share.

use std::path::PathBuf;
use strum::VariantArray;

use clap::builder::PossibleValuesParser;
use clap::{Args, ValueHint};

use super::values::{conf_entry, positive_number, value_of};
use crate::settings::{Key, Reader, SparkVersion};

#[derive(Args, Clone)]
#[command(next_help_heading = "Input")]
pub struct Input {
    /// A folder, file, glob or comma list, as Spark takes it. With --listing, a part of the listing
    #[arg(value_hint = ValueHint::AnyPath)]
    pub paths: Vec<String>,
    /// Read the output of hdfs fsck, hdfs dfs -ls, aws s3 ls or splitscope export; - is standard input
    #[arg(long, value_name = "FILE")]
    pub listing: Option<PathBuf>,
    /// Use the built-in sample listing
    #[arg(long, conflicts_with = "listing")]
    pub demo: bool,
    /// Host names for a listing's addresses, in the form of /etc/hosts
    #[arg(long, value_name = "FILE", requires = "listing")]
    pub hosts: Option<PathBuf>,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Spark settings")]
pub struct SettingArgs {
    /// The minPartitions argument [default: 2, or 1 on one core]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = value_of(Key::MinPartitions))]
    pub min_partitions: Option<i64>,
    /// Spark's cores [default: this machine's]
    #[arg(long, value_name = "N", value_parser = value_of(Key::Cores))]
    pub cores: Option<i64>,
    /// 4.3 or 3.5
    #[arg(long, value_name = "VERSION", default_value = "4.3", value_parser = SparkVersion::parse)]
    pub spark_version: SparkVersion,
    /// Read subfolders too
    #[arg(long)]
    pub recursive: bool,
    /// A Spark setting, as spark-submit takes it; repeatable
    #[arg(long, value_name = "KEY=VALUE", value_parser = conf_entry)]
    pub conf: Vec<(String, String)>,
    /// An option of a DataFrame reader; repeatable
    #[arg(long, value_name = "KEY=VALUE", value_parser = conf_entry)]
    pub option: Vec<(String, String)>,
    /// Settings from a spark-defaults.conf; flags take precedence
    #[arg(long, value_name = "FILE")]
    pub properties_file: Option<PathBuf>,
    /// Keep the files with such a name apart under combineText; repeatable
    #[arg(long, value_name = "GLOB")]
    pub pool: Vec<String>,
    /// As 64m, 64MiB or bytes [default: 32MiB locally and on S3, 128MiB on HDFS]
    #[arg(long, value_name = "SIZE", value_parser = value_of(Key::BlockSize))]
    pub block_size: Option<i64>,
    /// Plan as if the files were put on HDFS with this many nodes
    #[arg(long, value_name = "N", help_heading = "Simulated cluster", value_parser = value_of(Key::Nodes))]
    pub nodes: Option<i64>,
    /// The racks that the nodes stand in [default: 1]
    #[arg(long, value_name = "N", help_heading = "Simulated cluster", value_parser = value_of(Key::Racks))]
    pub racks: Option<i64>,
    /// Replicas of each block [default: 3]
    #[arg(long, value_name = "N", help_heading = "Simulated cluster", value_parser = value_of(Key::Replication))]
    pub replication: Option<i64>,
    /// Another seed places the replicas elsewhere [default: 0]
    #[arg(long, value_name = "N", help_heading = "Simulated cluster", value_parser = value_of(Key::Seed))]
    pub seed: Option<i64>,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Small files and limits")]
pub struct MonitorArgs {
    /// A file below this size is small [default: a quarter of the block size]
    #[arg(long, value_name = "SIZE", value_parser = value_of(Key::SmallSize))]
    pub small_size: Option<i64>,
    /// The file size in the compaction preview [default: 128MiB]
    #[arg(long, value_name = "SIZE", value_parser = value_of(Key::CompactSize))]
    pub compact_size: Option<i64>,
    /// Limit on the partitions of a plan; above a limit, plan exits 3
    #[arg(long, value_name = "N")]
    pub max_partitions: Option<u64>,
    /// Limit on the number of small files
    #[arg(long, value_name = "N")]
    pub max_small_files: Option<u64>,
    /// Limit on the largest partition divided by the median one
    #[arg(long, value_name = "RATIO", value_parser = positive_number)]
    pub max_skew: Option<f64>,
}

#[derive(Args, Clone)]
pub struct Question {
    /// The readers to plan; repeatable [default: textFile and wholeTextFiles]
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = PossibleValuesParser::new(Reader::VARIANTS.iter().map(|reader| reader.name()).chain(["all"])))]
    pub api: Vec<String>,
    #[command(flatten)]
    pub input: Input,
    #[command(flatten)]
    pub settings: SettingArgs,
    #[command(flatten)]
    pub monitor: MonitorArgs,
}
