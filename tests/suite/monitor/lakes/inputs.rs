//! Datasets as their writers leave them.

use std::fs::File;
use std::time::{Duration, UNIX_EPOCH};

use serde_json::{Value, json};

use crate::support::{MIB, Scratch, items};

/// A time long past, in seconds.
pub const START: u64 = 1_700_000_000;

pub fn uuid(number: u64) -> String {
    format!("{number:08x}-93e4-4c5e-8a3b-5f017311158d")
}

pub fn file_at(scratch: &Scratch, path: &str, time: u64) {
    scratch.file(path, 1000);
    let file = File::options()
        .write(true)
        .open(scratch.path(path))
        .unwrap();
    file.set_modified(UNIX_EPOCH + Duration::from_secs(time))
        .unwrap();
}

/// The files of one plain write in one folder. Each write comes a minute after the one before.
pub fn spark_write(scratch: &Scratch, folder: &str, write: u64, tasks: u64) {
    for task in 0..tasks {
        let path = format!("{folder}/part-{task:05}-{}.c000.json", uuid(write));
        file_at(scratch, &path, START + 60 * write);
    }
}

/// A Delta table with no partitions, whose commits come 30 seconds apart.
pub struct DeltaLog<'a> {
    scratch: &'a Scratch,
    folder: &'a str,
    version: u64,
    live: Vec<String>,
}

impl<'a> DeltaLog<'a> {
    pub fn new(scratch: &'a Scratch, folder: &'a str) -> Self {
        Self {
            scratch,
            folder,
            version: 0,
            live: vec![],
        }
    }

    /// `OPTIMIZE` removes all the earlier files.
    pub fn commit(&mut self, operation: &str, files: u64, size: u64) -> &mut Self {
        let time = (START + 30 * self.version) * 1000;
        let engine = "Apache-Spark/3.5.3 Delta-Lake/3.2.1";
        let mut actions = vec![
            json!({"commitInfo": {"operation": operation, "timestamp": time, "engineInfo": engine}}),
        ];
        if self.version == 0 {
            let schema = json!({"type": "struct", "fields": [{"name": "id", "type": "long", "nullable": true, "metadata": {}}]});
            actions.push(json!({"protocol": {"minReaderVersion": 1, "minWriterVersion": 2}}));
            actions.push(json!({"metaData": {
                "id": "t", "format": {"provider": "parquet", "options": {}},
                "schemaString": schema.to_string(), "partitionColumns": [], "configuration": {},
            }}));
        }
        if operation == "OPTIMIZE" {
            actions.extend(
                self.live
                    .drain(..)
                    .map(|path| json!({"remove": {"path": path, "dataChange": false}})),
            );
        }
        for task in 0..files {
            // Delta gives each file a UUID of its own.
            let path = format!(
                "part-{task:05}-{}-c000.snappy.parquet",
                uuid(self.version * 1000 + task)
            );
            self.scratch.file(&format!("{}/{path}", self.folder), size);
            actions.push(json!({"add": {
                "path": path, "size": size, "partitionValues": {}, "modificationTime": time, "dataChange": true,
            }}));
            self.live.push(path);
        }
        let lines: Vec<String> = actions.iter().map(Value::to_string).collect();
        self.scratch.write("next-commit", lines.join("\n"));
        self.scratch.folder(&format!("{}/_delta_log", self.folder));
        let name = format!("{}/_delta_log/{:020}.json", self.folder, self.version);
        self.scratch.rename("next-commit", &name);
        self.version += 1;
        self
    }
}

/// `tidy` has 90 dead files and one live. `messy` has 10 small files in each of 4 folders, and `stream` has 25.
pub fn lake() -> Scratch {
    let scratch = Scratch::new();
    DeltaLog::new(&scratch, "data/silver/tidy")
        .commit("WRITE", 90, 1000)
        .commit("OPTIMIZE", 1, 200 * MIB);
    for day in 0..4 {
        spark_write(&scratch, &format!("data/bronze/messy/day={day}"), day, 10);
    }
    let mut stream = DeltaLog::new(&scratch, "data/stream");
    for _ in 0..25 {
        stream.commit("STREAMING UPDATE", 1, 1000);
    }
    scratch
}

/// For each dataset, its path below `data` and then these fields.
pub fn rows(report: &Value, fields: &[&str]) -> Value {
    let row = |dataset: &Value| {
        let path = dataset["path"].as_str().unwrap();
        let name = path.split_once("/data/").map_or(".", |(_, name)| name);
        let values = fields.iter().map(|field| dataset[field].clone());
        std::iter::once(json!(name))
            .chain(values)
            .collect::<Value>()
    };
    items(&report["datasets"]).iter().map(row).collect()
}
