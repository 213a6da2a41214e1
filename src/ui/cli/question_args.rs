//! What `plan`, `watch` and the explorer are all asked: which readers, on which files, under which settings and
//! limits, and how much may be read to count rows.

use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::Args;

use super::event_log::Given;
use super::input_args::InputArgs;
use super::reader_names::{ReaderName, ReaderNames, several_readers};
use super::setting_args::SettingArgs;
use super::values::{count, positive_number};
use crate::answer::analysis::{Thresholds, readers_in};
use crate::input::rows::CountMode;
use crate::spark::settings::{Key, Reader, Settings, WriteKeys};

#[derive(Args, Clone)]
pub struct QuestionArgs {
    /// The readers to plan, such as textFile, read.parquet or all [default: by the files]
    #[arg(long, value_parser = several_readers())]
    api: Vec<ReaderNames>,
    #[command(flatten)]
    pub input: InputArgs,
    #[command(flatten)]
    pub lake: LakeArgs,
    #[command(flatten)]
    settings: SettingArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Input")]
pub struct LakeArgs {
    /// Rank the datasets below the path by their small files [default: when it holds several tables or job outputs]
    #[arg(long, conflicts_with_all = ["listing", "demo", "table"])]
    datasets: bool,
    /// Rank the tables of a catalog's database by their small files
    #[arg(long, value_name = "NAME", conflicts_with_all = ["paths", "listing", "demo", "table"])]
    pub database: Option<String>,
}

impl LakeArgs {
    pub fn is_asked(&self) -> bool {
        self.datasets || self.database.is_some()
    }

    pub fn check_is_not_asked_beside(&self, flag: &str) -> Result<()> {
        let own = if self.datasets {
            "--datasets"
        } else {
            "--database"
        };
        ensure!(
            !self.is_asked(),
            "{flag} is for one dataset, so it does not go with {own}"
        );
        Ok(())
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Small files and limits")]
struct LimitArgs {
    /// A file below this size is small [default: a quarter of the block size]
    #[arg(long, value_name = "SIZE", value_parser = |text: &str| Key::SmallSize.parse(text))]
    small_size: Option<i64>,
    /// The file size in the compaction preview [default: 128MiB]
    #[arg(long, value_name = "SIZE", value_parser = |text: &str| Key::CompactSize.parse(text))]
    compact_size: Option<i64>,
    /// Limit on the partitions of a plan; above a limit, plan exits 3
    #[arg(long, value_name = "N", value_parser = count)]
    max_partitions: Option<u64>,
    /// Limit on the number of small files
    #[arg(long, value_name = "N", value_parser = count)]
    max_small_files: Option<u64>,
    /// Limit on the small files directly in any one folder
    #[arg(long, value_name = "N", value_parser = count)]
    max_folder_small_files: Option<u64>,
    /// Limit on the files that came in the last minute
    #[arg(long, value_name = "N", value_parser = count)]
    max_arrivals: Option<u64>,
    /// Limit on the largest partition divided by the median one, in rows where they are known
    #[arg(long, value_name = "RATIO", value_parser = positive_number)]
    max_skew: Option<f64>,
}

impl QuestionArgs {
    pub fn settings(&self) -> Result<Settings> {
        let mut settings = self.settings.settings()?;
        if let Some(size) = self.limits.small_size {
            settings.set_from_flag(Key::SmallSize, size);
        }
        if let Some(size) = self.limits.compact_size {
            settings.set_from_flag(Key::CompactSize, size);
        }
        Ok(settings)
    }

    pub fn given(&self, count_mode: CountMode) -> Result<Given> {
        Ok(Given {
            input: self.input.clone(),
            settings: self.settings()?,
            has_spark_version: self.settings.spark_version.is_some(),
            readers: self.asked_readers(),
            count_mode,
        })
    }

    /// Each once, in the order given. Empty without `--api`.
    pub fn asked_readers(&self) -> Vec<Reader> {
        if self.compares_all() {
            return readers_in(self.settings.spark_version.unwrap_or_default()).collect();
        }
        let mut readers = vec![];
        for name in self.api.iter().flat_map(|names| &names.0) {
            if let ReaderName::One(reader) = *name
                && !readers.contains(&reader)
            {
                readers.push(reader);
            }
        }
        readers
    }

    pub fn compares_all(&self) -> bool {
        let mut lists = self.api.iter();
        lists.any(|names| names.0.contains(&ReaderName::All))
    }

    pub fn thresholds(&self) -> Thresholds {
        Thresholds {
            max_partitions: self.limits.max_partitions,
            max_small_files: self.limits.max_small_files,
            max_folder_small_files: self.limits.max_folder_small_files,
            max_arrivals: self.limits.max_arrivals,
            max_skew: self.limits.max_skew,
        }
    }
}

#[derive(Args, Clone)]
pub struct WriteArgs {
    /// Forecast the files that writing the input with partitionBy would make, as in day or day,shop:240 for 240 shops
    #[arg(long, value_name = "KEYS", value_parser = |text: &str| WriteKeys::parse(text).map(Arc::new))]
    pub partition_by: Option<Arc<WriteKeys>>,
}

impl WriteArgs {
    pub fn added_to(&self, mut given: Given) -> Given {
        given.settings.partition_by.clone_from(&self.partition_by);
        given
    }
}

#[derive(Args, Clone, Copy)]
pub struct RowArgs {
    /// Count the rows of text, CSV, JSON and Avro files too, which reads them whole; on a store, fetch every footer
    #[arg(long, overrides_with = "no_records")]
    records: bool,
    /// Count no rows, not even from Parquet and ORC footers
    #[arg(long, overrides_with = "records")]
    no_records: bool,
}

impl RowArgs {
    pub fn count_mode(self) -> CountMode {
        if self.records {
            CountMode::Everything
        } else if self.no_records {
            CountMode::Nothing
        } else {
            CountMode::Footers
        }
    }
}
