//! Event logs of invented jobs, whose times and files a test chooses.

use std::fmt::Write;

use serde_json::{Value, json};

use super::samples::{set_time, write_log};
use crate::support::Scratch;

const SQL: &str = "org.apache.spark.sql.execution.ui.SparkListener";
/// What each task costs outside its run time, in milliseconds.
pub const OVERHEAD: u64 = 10;
/// In the year 2096, so that every file is older than the job.
pub const FAR_FUTURE: u64 = 4_000_000_000_000;

pub const LAST_NIGHT: u64 = 1_700_000_000_000;

/// A query of one scan.
#[derive(Clone)]
pub struct InventedScan {
    pub format: &'static str,
    /// What follows `Scan csv ` in the node's name.
    pub table: &'static str,
    /// Each `/data/` stands for the scratch folder's.
    pub location: String,
    pub partition_filters: &'static str,
    /// For a scan bucket by bucket.
    pub buckets: Option<&'static str>,
    pub files: u64,
    pub bytes: u64,
    /// The run time of each task, in milliseconds.
    pub tasks: Vec<u64>,
    pub started: u64,
}

impl InventedScan {
    /// Of CSV files in `data/t`.
    pub fn of(files: u64, bytes: u64, tasks: &[u64]) -> Self {
        Self {
            format: "csv",
            table: "",
            location: "InMemoryFileIndex(1 paths)[file:/data/t]".to_owned(),
            partition_filters: "",
            buckets: None,
            files,
            bytes,
            tasks: tasks.to_vec(),
            started: FAR_FUTURE,
        }
    }

    /// Each task starts on the core that is free first.
    fn events(&self, number: usize, cores: usize) -> Vec<Value> {
        let node = format!("Scan {} {}", self.format, self.table);
        let metric = 10 * number;
        let mut events = vec![
            json!({"Event": format!("{SQL}SQLExecutionStart"), "executionId": number, "sparkPlanInfo": {
                "nodeName": node, "simpleString": node, "children": [],
                "metadata": {
                    "Location": self.location, "Format": self.format, "ReadSchema": "struct<area:string>",
                    "PartitionFilters": format!("[{}]", self.partition_filters), "DataFilters": "[]",
                    "SelectedBucketsCount": self.buckets,
                },
                "metrics": [
                    {"name": "number of output rows", "accumulatorId": metric},
                    {"name": "number of files read", "accumulatorId": metric + 1},
                    {"name": "size of files read", "accumulatorId": metric + 2},
                ],
            }, "time": self.started}),
            json!({"Event": format!("{SQL}DriverAccumUpdates"), "executionId": number,
                "accumUpdates": [[metric + 1, self.files], [metric + 2, self.bytes]]}),
            json!({"Event": "SparkListenerStageSubmitted", "Stage Info": {
                "Stage ID": number, "Number of Tasks": self.tasks.len(), "Submission Time": self.started,
                "RDD Info": [{
                    "RDD ID": number, "Name": "FileScanRDD", "Parent IDs": [], "Number of Partitions": self.tasks.len(),
                    "Scope": json!({"name": node}).to_string(),
                }],
            }, "Properties": {"spark.sql.execution.id": number.to_string()}}),
        ];
        let mut free_at = vec![self.started; cores];
        for (partition, run_time) in self.tasks.iter().enumerate() {
            let core = free_at.iter_mut().min().unwrap();
            let launched = *core;
            *core += run_time + OVERHEAD;
            events.push(json!({
                "Event": "SparkListenerTaskEnd", "Stage ID": number, "Task End Reason": {"Reason": "Success"},
                "Task Info": {
                    "Partition ID": partition, "Executor ID": "1", "Launch Time": launched, "Finish Time": core,
                    "Accumulables": [{"ID": metric, "Name": "number of output rows", "Update": "100"}],
                },
                "Task Metrics": {"Executor Run Time": run_time, "Input Metrics": {"Bytes Read": 1, "Records Read": 100}},
            }));
        }
        events
    }
}

/// Writes `log`, of a job of Spark 3.5 on one executor.
pub fn invent_log(scratch: &Scratch, cores: usize, conf: &Value, scans: &[InventedScan]) {
    let mut events = vec![
        json!({"Event": "SparkListenerLogStart", "Spark Version": "3.5.10"}),
        json!({"Event": "SparkListenerEnvironmentUpdate", "Spark Properties": conf}),
        json!({"Event": "SparkListenerExecutorAdded", "Executor ID": "1", "Executor Info": {"Total Cores": cores}}),
    ];
    for (index, scan) in scans.iter().enumerate() {
        events.extend(scan.events(index + 1, cores));
    }
    let mut log = String::new();
    for event in events {
        writeln!(log, "{event}").unwrap();
    }
    write_log(scratch, &log);
}

/// Writes 12 versions of a table to `data/t`, each with one more file, and gives a scan of each.
pub fn growing_delta_table(scratch: &Scratch) -> Vec<InventedScan> {
    let schema = json!({"type": "struct", "fields": [{"name": "area", "type": "string", "nullable": true, "metadata": {}}]});
    let mut actions = vec![
        json!({"protocol": {"minReaderVersion": 1, "minWriterVersion": 2}}),
        json!({"metaData": {"id": "t", "format": {"provider": "parquet"}, "schemaString": schema.to_string(), "partitionColumns": []}}),
    ];
    let mut invented = vec![];
    for version in 0..12 {
        let time = LAST_NIGHT + 10_000 * version;
        actions.push(json!({"add": {"path": format!("{version}.parquet"), "size": 1000, "partitionValues": {}}}));
        let name = format!("data/t/_delta_log/{version:020}.json");
        let lines: Vec<String> = actions.drain(..).map(|action| action.to_string()).collect();
        scratch.write(&name, lines.join("\n"));
        set_time(scratch, &name, time);
        // Two cores share the files. Their times put the scans out of order in the report.
        let tasks = vec![100 + version * 7 % 12; 2.min(version as usize + 1)];
        invented.push(InventedScan {
            format: "parquet",
            location: "PreparedDeltaFileIndex(1 paths)[file:/data/t]".to_owned(),
            started: time + 5000,
            ..InventedScan::of(version + 1, 1000 * (version + 1), &tasks)
        });
    }
    invented
}
