//! Takes a log's events one by one, as `JsonProtocol` writes them. Most are passed over by their name alone.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, bail, ensure};
use memchr::memmem::Finder;

use super::field::Field;
use super::lineage::{self, Rdd};
use super::log::{EventLog, Query, ScanRows, Stage, Task};
use super::plan_nodes::{self, ROWS_METRIC};
use crate::spark::settings::HADOOP_PREFIX;

static EVENT: Field = Field::named("Event");
static SPARK_VERSION: Field = Field::named("Spark Version");
static ROLLOVER: Field = Field::named("Rollover Number");
static SPARK_PROPERTIES: Field = Field::named("Spark Properties");
static HADOOP_PROPERTIES: Field = Field::named("Hadoop Properties");
static TIME_ZONE: Field = Field::named("user.timezone");
static EXECUTOR: Field = Field::named("Executor ID");
static TOTAL_CORES: Field = Field::named("Total Cores");
static QUERY: Field = Field::named("executionId");
static QUERY_TIME: Field = Field::named("time");
static QUERY_CONF: Field = Field::named("modifiedConfigs");
static PLAN: Field = Field::named("sparkPlanInfo");
static DRIVER_METRICS: Field = Field::named("accumUpdates");
static STAGE: Field = Field::named("Stage ID");
static STAGE_QUERY: Field = Field::named("spark.sql.execution.id");
static SUBMITTED: Field = Field::named("Submission Time");
static RDDS: Field = Field::named("RDD Info");
static REASON: Field = Field::named("Reason");
static TASK_INFO: Field = Field::named("Task Info");
static PARTITION: Field = Field::named("Partition ID");
static INDEX: Field = Field::named("Index");
static LAUNCHED: Field = Field::named("Launch Time");
static FINISHED: Field = Field::named("Finish Time");
static METRIC_ID: Field = Field::named("ID");
static METRIC_UPDATE: Field = Field::named("Update");
static INPUT_METRICS: Field = Field::named("Input Metrics");
static BYTES: Field = Field::named("Bytes Read");
static ROWS: Field = Field::named("Records Read");
static ROWS_METRIC_NAME: LazyLock<Finder> = LazyLock::new(|| Finder::new(ROWS_METRIC));

/// The year 9999. Sums of times below this cannot overflow.
const LATEST_TIME: i64 = 253_402_300_799_000;

type Properties = BTreeMap<String, Option<String>>;

/// A figure that the driver reports, with the key of its scan.
#[derive(Clone, Copy)]
enum DriverMetric {
    Files(i64),
    Bytes(i64),
}

#[derive(Default)]
pub struct Collector {
    log: EventLog,
    /// The cores of each executor that is alive.
    alive: HashMap<String, u32>,
    cores: u32,
    /// Whether the events come from a compacted file, which has lost the executors that had ended.
    pub is_in_compacted_file: bool,
    /// How many parts of a Databricks log have begun.
    parts: u64,
    running_queries: HashMap<i64, Arc<Query>>,
    driver_metrics: HashMap<i64, DriverMetric>,
    /// Where the latest attempt at each stage is in the log's stages.
    stages: HashMap<u32, usize>,
}

impl Collector {
    pub fn take(&mut self, line: &[u8]) -> Result<()> {
        let (Ok(event), Some(b'}')) = (EVENT.required::<&str>(line), line.last()) else {
            bail!("it is not one of Spark's events, of which a log has one on each line");
        };
        if self.log.spark_version.is_empty() {
            let version = SPARK_VERSION.required(line);
            self.log.spark_version = version
                .context("the log's start is missing; of a rolling log, name the whole folder")?;
        }
        if event == "DBCEventLoggingListenerMetadata" {
            return self.take_part(line);
        }
        let name = event.rsplit('.').next().unwrap_or_default();
        match name.strip_prefix("SparkListener").unwrap_or_default() {
            "TaskEnd" => self.take_task(line)?,
            "StageSubmitted" => self.take_stage(line)?,
            "SQLExecutionStart" => self.take_query(line)?,
            "SQLAdaptiveExecutionUpdate" => self.take_plan(line)?,
            "SQLExecutionEnd" => drop(self.running_queries.remove(&QUERY.required(line)?)),
            "DriverAccumUpdates" => self.take_driver_metrics(line)?,
            "EnvironmentUpdate" => self.take_environment(line)?,
            "ExecutorAdded" => self.set_cores(line, TOTAL_CORES.required(line)?)?,
            "ExecutorRemoved" => self.set_cores(line, 0)?,
            "ApplicationEnd" => self.log.is_finished = true,
            _ => {}
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<EventLog> {
        ensure!(
            !self.log.spark_version.is_empty(),
            "it holds no event; either it is not a Spark event log, or the job has written nothing yet"
        );
        for stage in &mut self.log.stages {
            stage.tasks.sort_by_key(|task| task.partition);
        }
        Ok(self.log)
    }

    /// Only the first part of a Databricks log has the settings, and any part can add executors.
    fn take_part(&mut self, line: &[u8]) -> Result<()> {
        let number = ROLLOVER.optional(line)?.unwrap_or(self.parts);
        ensure!(
            number == self.parts,
            "this is part {number} of a rolled log, and the cores and settings are unknown without part {}; \
             name a folder that holds every part",
            self.parts
        );
        self.parts += 1;
        Ok(())
    }

    fn known_cores(&self) -> Option<u32> {
        (!self.is_in_compacted_file).then_some(self.cores)
    }

    /// Its place among the log's executors.
    fn executor_named(&mut self, name: &str) -> u32 {
        let index = self.log.executors.get_index_of(name).unwrap_or_else(|| {
            // Compaction drops only executors that had ended, so later counts of cores are still right.
            self.log.lacks_executors |= !self.is_in_compacted_file;
            self.log.executors.insert_full(name.to_owned(), 1).0
        });
        index as u32
    }

    fn take_environment(&mut self, line: &[u8]) -> Result<()> {
        self.log.conf.driver_time_zone = TIME_ZONE.optional(line)?;
        for (field, prefix) in [(&SPARK_PROPERTIES, ""), (&HADOOP_PROPERTIES, HADOOP_PREFIX)] {
            for (name, value) in field.optional::<Properties>(line)?.unwrap_or_default() {
                let name = format!("{prefix}{name}");
                self.log.conf.offer(&name, &value.unwrap_or_default());
            }
        }
        Ok(())
    }

    fn set_cores(&mut self, line: &[u8], cores: u16) -> Result<()> {
        let executor: String = EXECUTOR.required(line)?;
        let cores = u32::from(cores);
        if cores > 0 {
            self.log.executors.insert(executor.clone(), cores);
        }
        let before = self.alive.insert(executor, cores).unwrap_or(0);
        self.cores = self.cores.saturating_sub(before).saturating_add(cores);
        Ok(())
    }

    fn take_query(&mut self, line: &[u8]) -> Result<()> {
        if !plan_nodes::may_have_scans(line) {
            return Ok(());
        }
        let mut conf = self.log.conf.clone();
        for (name, value) in QUERY_CONF.optional::<Properties>(line)?.unwrap_or_default() {
            conf.offer(&name, &value.unwrap_or_default());
        }
        let query = Query {
            id: QUERY.required(line)?,
            started: time(&QUERY_TIME, line)?,
            conf,
            cores: self.known_cores(),
        };
        self.running_queries.insert(query.id, Arc::new(query));
        self.take_plan(line)
    }

    /// Adaptive execution plans again the scans that have not started, and those get new metrics.
    fn take_plan(&mut self, line: &[u8]) -> Result<()> {
        let Some(query) = self.running_queries.get(&QUERY.required(line)?) else {
            return Ok(());
        };
        for found in plan_nodes::scans_in(PLAN.after(line).unwrap_or_default(), query)? {
            let key = found.rows_metric;
            // The scan behind a cached DataFrame is in the plan of each query that uses it, and runs in the first.
            if self.log.nodes.contains_key(&key) {
                continue;
            }
            self.log.nodes.insert(key, found.node);
            if let Some(id) = found.files_metric {
                self.driver_metrics.insert(id, DriverMetric::Files(key));
            }
            if let Some(id) = found.bytes_metric {
                self.driver_metrics.insert(id, DriverMetric::Bytes(key));
            }
        }
        Ok(())
    }

    fn take_driver_metrics(&mut self, line: &[u8]) -> Result<()> {
        for (id, value) in DRIVER_METRICS.required::<Vec<(i64, i64)>>(line)? {
            let value = u64::try_from(value).ok();
            match self.driver_metrics.get(&id) {
                Some(DriverMetric::Files(key)) => {
                    self.log.nodes[key].files = value;
                    self.log.nodes[key].cores = self.known_cores();
                }
                Some(DriverMetric::Bytes(key)) => self.log.nodes[key].bytes = value,
                None => {}
            }
        }
        Ok(())
    }

    fn take_stage(&mut self, line: &[u8]) -> Result<()> {
        let rdds: Vec<Rdd> = RDDS.required(line)?;
        let inputs = lineage::inputs_of(&rdds);
        if inputs.is_empty() {
            return Ok(());
        }
        let query = STAGE_QUERY.optional::<&str>(line)?;
        let stage = Stage {
            id: STAGE.required(line)?,
            query: query.and_then(|id| id.parse().ok()),
            submitted: time(&SUBMITTED, line).unwrap_or(0),
            cores: self.known_cores(),
            inputs,
            uses_cache: rdds.iter().any(Rdd::is_cached),
            tasks: vec![],
        };
        self.stages.insert(stage.id, self.log.stages.len());
        self.log.stages.push(stage);
        Ok(())
    }

    fn take_task(&mut self, line: &[u8]) -> Result<()> {
        let Some(&stage) = self.stages.get(&STAGE.required(line)?) else {
            return Ok(());
        };
        let info = TASK_INFO.after(line).context("it has no \"Task Info\"")?;
        let input = INPUT_METRICS.after(line).unwrap_or_default();
        let executor: &str = EXECUTOR.required(info)?;
        let partition = PARTITION.optional::<i32>(info)?;
        let task = Task {
            partition: match partition.map(u32::try_from) {
                Some(Ok(partition)) => partition,
                _ => INDEX.required(info)?,
            },
            executor: self.executor_named(executor),
            launched: time(&LAUNCHED, info)?,
            finished: time(&FINISHED, info)?,
            succeeded: REASON.required::<&str>(line)? == "Success",
            bytes: BYTES.optional(input)?.unwrap_or(0),
            rows: ROWS.optional(input)?.unwrap_or(0),
            scans: self.rows_by_scan(info)?.into(),
        };
        self.log.stages[stage].tasks.push(task);
        Ok(())
    }

    /// Every node of the plan has a metric of this name, so a scan's is recognised by its id.
    fn rows_by_scan(&self, info: &[u8]) -> Result<Vec<ScanRows>> {
        let mut scans = vec![];
        let mut start = 0;
        for at in ROWS_METRIC_NAME.find_iter(info) {
            let opening = memchr::memrchr(b'{', &info[start..at]);
            let metric = opening.map(|opening| start + opening);
            start = at;
            let Some(metric) = metric else { continue };
            let Some(node) = METRIC_ID.optional(&info[metric..at])? else {
                continue;
            };
            if self.log.nodes.contains_key(&node) {
                let rows = METRIC_UPDATE.required::<&str>(&info[at..])?.parse().ok();
                let rows = rows.context("its count of rows is damaged")?;
                scans.push(ScanRows { node, rows });
            }
        }
        Ok(scans)
    }
}

fn time(field: &Field, json: &[u8]) -> Result<i64> {
    Ok(field.required::<i64>(json)?.clamp(0, LATEST_TIME))
}
