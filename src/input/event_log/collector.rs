//! Takes a log's events one by one, as `JsonProtocol` writes them. Most are passed over by their name alone.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::conf::LoggedConf;
use super::field::Field;
use super::log::{EventLog, Query};
use super::plan_nodes::{self, DriverMetric};
use super::stage_event::{STAGE, label, stage_of};
use super::task_event::{TaskEvent, TaskMetric};
use crate::spark::settings::HADOOP_PREFIX;

static EVENT: Field = Field::named("Event");
static SPARK_VERSION: Field = Field::named("Spark Version");
static APPLICATION: Field = Field::named("App Name");
static TIMESTAMP: Field = Field::named("Timestamp");
static ROLLOVER: Field = Field::named("Rollover Number");
static SPARK_PROPERTIES: Field = Field::named("Spark Properties");
static HADOOP_PROPERTIES: Field = Field::named("Hadoop Properties");
static TIME_ZONE: Field = Field::named("user.timezone");
static EXECUTOR: Field = Field::named("Executor ID");
static TOTAL_CORES: Field = Field::named("Total Cores");
static QUERY: Field = Field::named("executionId");
static OUTER_QUERY: Field = Field::named("rootExecutionId");
static QUERY_DESCRIPTION: Field = Field::named("description");
static QUERY_TIME: Field = Field::named("time");
static QUERY_CONF: Field = Field::named("modifiedConfigs");
static DRIVER_METRICS: Field = Field::named("accumUpdates");

type Properties = BTreeMap<String, Option<String>>;

struct RunningQuery {
    query: Arc<Query>,
    /// The query that started it, as a command starts its write.
    outer: Option<i64>,
    description: Option<Arc<str>>,
    /// Where its latest stage is in the log's stages.
    last_stage: Option<usize>,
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
    running_queries: HashMap<i64, RunningQuery>,
    /// The latest query's own settings, and all of them. A stream's thousands of queries share these.
    session: Option<(Properties, Arc<LoggedConf>)>,
    driver_metrics: HashMap<i64, DriverMetric>,
    task_metrics: HashMap<i64, TaskMetric>,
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
            "SQLExecutionEnd" => self.end_query(QUERY.required(line)?),
            "DriverAccumUpdates" => self.take_driver_metrics(line)?,
            "EnvironmentUpdate" => self.take_environment(line)?,
            "ExecutorAdded" => self.set_cores(line, TOTAL_CORES.required(line)?)?,
            "ExecutorRemoved" => self.set_cores(line, 0)?,
            "ApplicationStart" => {
                let name = APPLICATION.optional::<String>(line)?;
                self.log.name = name.as_deref().and_then(label);
                self.log.started = TIMESTAMP.moment(line).ok();
            }
            "ApplicationEnd" => self.log.ended = Some(TIMESTAMP.moment(line).unwrap_or(0)),
            _ => {}
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<EventLog> {
        ensure!(
            !self.log.spark_version.is_empty(),
            "it holds no event; either it is not a Spark event log, or the job has written nothing yet"
        );
        for id in self.running_queries.keys().copied().collect::<Vec<_>>() {
            self.end_query(id);
        }
        for stage in &mut self.log.stages {
            stage.tasks.shrink_to_fit();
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
        self.session = None;
        let conf = Arc::make_mut(&mut self.log.conf);
        conf.driver_time_zone = TIME_ZONE.optional(line)?;
        for (field, prefix) in [(&SPARK_PROPERTIES, ""), (&HADOOP_PROPERTIES, HADOOP_PREFIX)] {
            for (name, value) in field.optional::<Properties>(line)?.unwrap_or_default() {
                let name = format!("{prefix}{name}");
                conf.offer(&name, &value.unwrap_or_default());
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
        self.log.most_cores = self.log.most_cores.max(self.cores);
        Ok(())
    }

    fn take_query(&mut self, line: &[u8]) -> Result<()> {
        let id = QUERY.required(line)?;
        let query = Query {
            id,
            started: QUERY_TIME.moment(line)?,
            conf: self.conf_with(QUERY_CONF.optional(line)?.unwrap_or_default()),
            cores: self.known_cores(),
        };
        let description = QUERY_DESCRIPTION.optional::<Option<String>>(line)?;
        let outer = OUTER_QUERY.optional::<Option<i64>>(line)?.flatten();
        let running = RunningQuery {
            query: Arc::new(query),
            outer: outer.filter(|&outer| outer != id),
            description: description.flatten().as_deref().and_then(label),
            last_stage: None,
        };
        self.running_queries.insert(id, running);
        self.take_plan(line)
    }

    fn conf_with(&mut self, modified: Properties) -> Arc<LoggedConf> {
        if let Some((same, conf)) = &self.session
            && *same == modified
        {
            return conf.clone();
        }
        let mut conf = LoggedConf::clone(&self.log.conf);
        for (name, value) in &modified {
            conf.offer(name, value.as_deref().unwrap_or_default());
        }
        self.session.insert((modified, Arc::new(conf))).1.clone()
    }

    /// Adaptive execution plans again the scans that have not started, and those get new metrics.
    fn take_plan(&mut self, line: &[u8]) -> Result<()> {
        let id = QUERY.required(line)?;
        let Some(running) = self.running_queries.get(&id) else {
            return Ok(());
        };
        let found = plan_nodes::nodes_in(line, &running.query)?;
        for (key, node) in found.scans {
            // The scan behind a cached DataFrame is in the plan of each query that uses it, and runs in the first.
            self.log.nodes.entry(key).or_insert(node);
        }
        if let Some(target) = found.write {
            self.log.writes.entry(id).or_default().target = target;
        }
        self.driver_metrics.extend(found.driver_metrics);
        self.task_metrics.extend(found.task_metrics);
        Ok(())
    }

    fn end_query(&mut self, id: i64) {
        let Some(ended) = self.running_queries.remove(&id) else {
            return;
        };
        let outer = ended.outer.and_then(|outer| self.log.writes.get(&outer));
        if let Some(outer) = outer.map(|write| write.target.clone()) {
            let write = self.log.writes.entry(id).or_default();
            write.target.complete_from(&outer);
        }
    }

    fn take_driver_metrics(&mut self, line: &[u8]) -> Result<()> {
        let updates: Vec<(i64, i64)> = DRIVER_METRICS.required(line)?;
        let cores = self.known_cores();
        let EventLog { nodes, writes, .. } = &mut self.log;
        for (id, value) in &updates {
            let figure = match self.driver_metrics.get(id) {
                Some(DriverMetric::Files(key)) => {
                    nodes[key].cores = cores;
                    &mut nodes[key].files
                }
                Some(DriverMetric::Bytes(key)) => &mut nodes[key].bytes,
                Some(DriverMetric::Folders(key)) => &mut nodes[key].folders,
                Some(DriverMetric::FilesBeforeJoin(key)) => &mut nodes[key].files_before_join,
                Some(&DriverMetric::FilesWritten(id)) => &mut writes.entry(id).or_default().files,
                Some(&DriverMetric::BytesWritten(id)) => &mut writes.entry(id).or_default().bytes,
                Some(&DriverMetric::FoldersWritten(id)) => {
                    &mut writes.entry(id).or_default().folders
                }
                None => continue,
            };
            *figure = u64::try_from(*value).ok();
        }
        if let Some(query) = QUERY.optional(line)? {
            self.take_unplanned_write(query, updates);
        }
        Ok(())
    }

    /// Delta and streams report a write under metrics that no plan names. `BasicWriteJobStatsTracker` numbers them in
    /// this order, and the tasks' own bytes and rows prove that they are the ones.
    fn take_unplanned_write(&mut self, query: i64, mut updates: Vec<(i64, i64)>) {
        let running = self.running_queries.get(&query);
        let Some(stage) = running.and_then(|running| running.last_stage) else {
            return;
        };
        let totals = self.log.stages[stage].totals;
        updates.sort_unstable();
        let figures: Vec<_> = updates
            .iter()
            .map(|&(_, value)| value.try_into().ok())
            .collect();
        if let [files, bytes, rows, folders, ..] = figures[..]
            && totals.bytes_written > 0
            && (bytes, rows) == (Some(totals.bytes_written), Some(totals.rows_written))
        {
            let write = self.log.writes.entry(query).or_default();
            write.files = write.files.or(files);
            write.folders = write.folders.or(folders);
        }
    }

    fn take_stage(&mut self, line: &[u8]) -> Result<()> {
        let mut stage = stage_of(line, self.known_cores())?;
        let index = self.log.stages.len();
        if let Some(running) = stage.query.and_then(|id| self.running_queries.get_mut(&id)) {
            running.last_stage = Some(index);
            // A broadcast's stage has a description and a call site of Spark's own.
            stage.description.clone_from(&running.description);
        }
        self.stages.insert(stage.id, index);
        self.log.stages.push(stage);
        Ok(())
    }

    fn take_task(&mut self, line: &[u8]) -> Result<()> {
        let Some(&stage) = self.stages.get(&STAGE.required(line)?) else {
            return Ok(());
        };
        let event = TaskEvent::of(line)?;
        event.add_to(&mut self.log.stages[stage].totals)?;
        if !self.log.stages[stage].inputs.is_empty() {
            let executor = self.executor_named(event.executor()?);
            let task = event.task(executor, &self.task_metrics)?;
            self.log.stages[stage].tasks.push(task);
        }
        Ok(())
    }
}
