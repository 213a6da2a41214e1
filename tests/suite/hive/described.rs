//! Builds a catalog's table and its files from the description that `tests/conformance/hive_layouts.py` uses.

use std::collections::BTreeMap;
use std::fs;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};
use splitscope::answer::analysis::{Analyzer, ReaderChoice, ReaderResult};
use splitscope::input::Progress;
use splitscope::input::rows::{CountMode, RowCounter};
use splitscope::spark::files::catalog_table::{
    Buckets, CatalogColumn, CatalogPartition, CatalogTable, Partitions, Storage, TrackedPartitions,
};
use splitscope::spark::files::{InputTree, Location, rewrite_files};
use splitscope::spark::settings::{SetBy, Settings, SparkVersion};
use splitscope::spark::sql::Clause;
use splitscope::support::cancel::Cancel;

use crate::project_file;
use crate::support::Scratch;

pub const LOCAL: (&str, &str) = ("spark.master", "local[2]");
pub const NOT_CONVERTED: (&str, &str) = ("spark.sql.hive.convertMetastoreParquet", "false");
pub const BUCKETED_SCAN: (&str, &str) = (
    "spark.sql.sources.bucketing.autoBucketedScan.enabled",
    "false",
);

/// A Hive table with so many partitions, each with so many files of one size.
pub fn days(stored_as: &str, days: u32, files_each: u32, size: u64) -> Value {
    let partition = |day: u32| json!({"values": [day.to_string()], "folder": format!("day={day}")});
    let files_in = |day| (0..files_each).map(move |file| (format!("day={day}/{file:06}_0"), size));
    json!({
        "stored_as": stored_as,
        "keys": [["day", "int"]],
        "partitions": (0..days).map(partition).collect::<Value>(),
        "files": (0..days).flat_map(files_in).collect::<Value>(),
    })
}

/// A table of Spark's own, with two files in each of 8 buckets.
pub fn bucketed() -> Value {
    let file = |number: u32| (format!("part-{number}_{:05}.c000.parquet", number % 8), 100);
    json!({
        "using": "parquet",
        "columns": [["id", "bigint"]],
        "buckets": {"count": 8, "columns": ["id"]},
        "files": (0..16).map(file).collect::<Value>(),
    })
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Described {
    using: Option<String>,
    stored_as: String,
    columns: Vec<(String, String)>,
    keys: Vec<(String, String)>,
    buckets: Option<DescribedBuckets>,
    options: BTreeMap<String, String>,
    properties: BTreeMap<String, String>,
    partitions: Vec<DescribedPartition>,
    gone: Vec<String>,
    /// Each with its size, or the name of a sample.
    files: BTreeMap<String, Value>,
}

#[derive(Deserialize)]
struct DescribedBuckets {
    count: u32,
    columns: Vec<String>,
}

#[derive(Deserialize)]
struct DescribedPartition {
    values: Vec<String>,
    folder: String,
    stored_as: Option<String>,
}

pub struct Table {
    pub scratch: Scratch,
    pub analyzer: Analyzer,
}

impl Table {
    pub fn new(description: &Value) -> Self {
        Self::changed(description, |_| {})
    }

    /// `change` gives the table what no description can.
    pub fn changed(description: &Value, change: impl FnOnce(&mut CatalogTable)) -> Self {
        let described = Described::deserialize(description).unwrap();
        let scratch = Scratch::new();
        described.lay_out(&scratch);
        let mut table = described.table(&scratch);
        change(&mut table);

        let source = scratch.source("data");
        let all = source.load(&Progress::default()).unwrap().listing;
        let mut listing =
            rewrite_files(&all, all.blocks.clone(), |id| Some(all.metadata(id))).unwrap();
        listing.info.catalog_table = Some(Arc::new(table));
        let tree = Arc::new(InputTree::of_catalog_table(listing));
        let analyzer = Analyzer::new(tree, RowCounter::new(&source, CountMode::Nothing));
        Self { scratch, analyzer }
    }

    pub fn result(&self, settings: &Settings) -> ReaderResult {
        let reader = ReaderChoice::of(&[], self.analyzer.tree(), settings).readers[0];
        self.analyzer
            .result_of(reader, settings, &Cancel::default())
    }
}

pub fn under(conf: &[(&str, &str)], clause: Option<&str>) -> Settings {
    settings(SparkVersion::default(), conf.iter().copied(), clause)
}

/// On two cores.
pub fn settings<'a>(
    version: SparkVersion,
    conf: impl IntoIterator<Item = (&'a str, &'a str)>,
    clause: Option<&str>,
) -> Settings {
    let mut settings = Settings::new(version, 2);
    for (name, value) in conf {
        settings.set_conf(name, value, SetBy::Conf);
    }
    settings.clause = clause.map(|text| Arc::new(Clause::parse(text).unwrap()));
    settings
}

impl Described {
    fn lay_out(&self, scratch: &Scratch) {
        let partitions = self.partitions.iter().map(|one| one.folder.as_str());
        for folder in partitions.chain([""]) {
            if !self.gone.iter().any(|gone| gone == folder) {
                scratch.folder(&format!("data/t/{folder}"));
            }
        }
        for (name, contents) in &self.files {
            let path = format!("data/t/{name}");
            match contents.as_str() {
                Some(sample) => {
                    let sample = project_file("tests/conformance/hive").join(sample);
                    scratch.write(&path, fs::read(sample).unwrap());
                }
                None => scratch.file(&path, contents.as_u64().unwrap()),
            }
        }
    }

    fn table(&self, scratch: &Scratch) -> CatalogTable {
        let location = |folder: &str| {
            let path = scratch.path(&format!("data/t/{folder}"));
            Location::parse(path.to_str().unwrap().trim_end_matches('/'))
        };
        let partition = |one: &DescribedPartition| CatalogPartition {
            values: one.values.clone(),
            location: location(&one.folder),
            storage: self.storage(one.stored_as.as_ref().unwrap_or(&self.stored_as)),
        };
        let tracked = TrackedPartitions {
            list: self.partitions.iter().map(partition).collect(),
            ..TrackedPartitions::default()
        };
        CatalogTable {
            name: vec!["sales".to_owned(), "orders".to_owned()],
            provider: self.using.clone(),
            storage: self.storage(&self.stored_as),
            properties: self.properties.clone(),
            location: location(""),
            data_columns: columns(&self.columns),
            keys: columns(&self.keys),
            buckets: self.buckets.as_ref().map(|buckets| Buckets {
                count: buckets.count,
                columns: buckets.columns.clone(),
                sorted_by: vec![],
            }),
            partitions: if self.keys.is_empty() {
                Partitions::InFolder
            } else {
                Partitions::Tracked(tracked)
            },
            ..CatalogTable::default()
        }
    }

    fn storage(&self, stored_as: &str) -> Arc<Storage> {
        let (input_format, serde) = match stored_as {
            "TEXTFILE" => ("mapred.TextInputFormat", "LazySimpleSerDe"),
            "SEQUENCEFILE" => ("mapred.SequenceFileInputFormat", "LazySimpleSerDe"),
            "AVRO" => ("hive.ql.io.avro.AvroContainerInputFormat", "AvroSerDe"),
            "PARQUET" => (
                "hive.ql.io.parquet.MapredParquetInputFormat",
                "ParquetHiveSerDe",
            ),
            "ORC" => ("hive.ql.io.orc.OrcInputFormat", "OrcSerde"),
            other => (other, "OtherSerDe"),
        };
        Arc::new(Storage {
            input_format: format!("org.apache.hadoop.{input_format}"),
            serde: serde.to_owned(),
            options: self.options.clone(),
        })
    }
}

fn columns(pairs: &[(String, String)]) -> Vec<CatalogColumn> {
    let column = |(name, type_name): &(String, String)| CatalogColumn {
        name: name.clone(),
        type_name: type_name.clone(),
    };
    pairs.iter().map(column).collect()
}
