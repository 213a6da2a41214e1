//! The cores that Spark has when it plans, by each master's rule, and the defaults that follow from them.
//!
//! Mirrors `defaultParallelism` in `LocalSchedulerBackend` and `CoarseGrainedSchedulerBackend`, for the executors that
//! `SchedulerBackendUtils.getInitialTargetExecutorNumber` and the standalone `Master` would grant.

use super::given::{BadValue, Settings};
use super::key_table::Key;

/// However few executors have registered, Spark counts this many cores on a cluster.
const FEWEST_ON_A_CLUSTER: i64 = 2;
/// What YARN and Kubernetes start when nothing says otherwise.
const DEFAULT_EXECUTORS: i64 = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cores {
    pub count: i64,
    pub source: CoresSource,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CoresSource {
    /// `--cores`, or a `local[N]` master.
    Stated,
    /// Nothing was given, or `local[*]`.
    ThisMachine,
    /// A fixed number of executors, if all have registered.
    Executors { count: i64, cores_each: i64 },
    /// Dynamic allocation's first executors. Later there are more or fewer.
    DynamicAllocation {
        first_executors: i64,
        cores_each: i64,
        most_executors: Option<i64>,
    },
    /// `spark.cores.max` on a standalone cluster, if the workers have that many free.
    CoresMax,
    /// A standalone cluster grants all that its workers have, which no setting says. This machine's stand in.
    AllOfTheWorkers,
}

enum Master {
    /// `None` stands for `*`.
    Local {
        threads: Option<i64>,
    },
    Standalone,
    YarnOrKubernetes,
}

impl Master {
    /// Mirrors `SparkMasterRegex`.
    fn parse(text: &str) -> Option<Self> {
        if text == "local" {
            return Some(Self::Local { threads: Some(1) });
        }
        if let Some(arguments) = in_brackets(text, "local") {
            let threads = match arguments[..] {
                ["*"] | ["*", _] => None,
                [count] | [count, _] => Some(positive(count)?),
                _ => return None,
            };
            return Some(Self::Local { threads });
        }
        if let Some([workers, cores_each, _memory]) = in_brackets(text, "local-cluster").as_deref()
        {
            let cores = positive(workers)? * positive(cores_each)?;
            let threads = Some(cores.max(FEWEST_ON_A_CLUSTER));
            return Some(Self::Local { threads });
        }
        if text.starts_with("spark://") || text.starts_with("mesos://") {
            return Some(Self::Standalone);
        }
        (text == "yarn" || text.starts_with("k8s://")).then_some(Self::YarnOrKubernetes)
    }
}

/// The arguments of `name[a,b]`.
fn in_brackets<'a>(text: &'a str, name: &str) -> Option<Vec<&'a str>> {
    let inner = text.strip_prefix(name)?.strip_prefix('[')?;
    Some(inner.strip_suffix(']')?.split(',').map(str::trim).collect())
}

fn positive(text: &str) -> Option<i64> {
    let count: i32 = text.parse().ok()?;
    (count > 0).then_some(count.into())
}

impl Settings {
    /// The error is a value at which `spark-submit` stops, whatever the reader.
    pub fn checked_cores(&self) -> Result<Cores, BadValue> {
        let from_settings = self.cores_from_settings()?;
        let Some(count) = self.get(Key::Cores) else {
            return Ok(from_settings);
        };
        let source = CoresSource::Stated;
        Ok(Cores { count, source })
    }

    /// For showing. Where [`Self::checked_cores`] fails there is no plan, and the count does not matter.
    pub fn cores(&self) -> i64 {
        self.checked_cores()
            .map_or(self.machine_cores, |cores| cores.count)
    }

    fn cores_from_settings(&self) -> Result<Cores, BadValue> {
        for key in self.given_keys().filter(|key| key.describes_cluster()) {
            self.read(key)?;
        }
        let this_machine = Cores {
            count: self.machine_cores,
            source: CoresSource::ThisMachine,
        };
        Ok(match self.master()? {
            Some(Master::Local {
                threads: Some(count),
            }) => Cores {
                count,
                source: CoresSource::Stated,
            },
            Some(Master::Standalone) => self.standalone_cores(),
            Some(Master::YarnOrKubernetes) => self.executor_cores(),
            // Most people give the master to spark-submit, and not in their settings.
            None if self.has_executor_settings() => self.executor_cores(),
            Some(Master::Local { threads: None }) | None => this_machine,
        })
    }

    fn has_executor_settings(&self) -> bool {
        self.get(Key::ExecutorInstances).is_some()
            || self.get(Key::ExecutorCores).is_some()
            || self.get(Key::DynamicAllocation) == Some(1)
    }

    /// `None` where nothing says. Mirrors `Utils.isLocalMaster`, to which `local-cluster` is a cluster.
    pub fn is_master_local(&self) -> Option<bool> {
        match self.text(Key::Master).map(str::trim) {
            Some(master) => Some(master == "local" || master.starts_with("local[")),
            None => self.has_executor_settings().then_some(false),
        }
    }

    fn master(&self) -> Result<Option<Master>, BadValue> {
        let Some(text) = self.text(Key::Master) else {
            return Ok(None);
        };
        match Master::parse(text.trim()) {
            Some(master) => Ok(Some(master)),
            None => Err(BadValue {
                key: Key::Master,
                text: text.to_owned(),
                expected: "yarn, k8s://…, spark://… or local[N]",
            }),
        }
    }

    fn executor_cores(&self) -> Cores {
        let cores_each = self.get(Key::ExecutorCores).unwrap_or(1);
        if let Some(dynamic) = self.dynamic_cores(cores_each) {
            return dynamic;
        }
        let count = self.get(Key::ExecutorInstances);
        let count = count.unwrap_or(DEFAULT_EXECUTORS);
        on_a_cluster(
            count * cores_each,
            CoresSource::Executors { count, cores_each },
        )
    }

    /// Mirrors `Utils.getDynamicAllocationInitialExecutors`.
    fn dynamic_cores(&self, cores_each: i64) -> Option<Cores> {
        if self.get(Key::DynamicAllocation) != Some(1) {
            return None;
        }
        let keys = [
            Key::MinExecutors,
            Key::InitialExecutors,
            Key::ExecutorInstances,
        ];
        let given = keys.into_iter().filter_map(|key| self.get(key));
        let first_executors = given.max().unwrap_or(0);
        let source = CoresSource::DynamicAllocation {
            first_executors,
            cores_each,
            most_executors: self.get(Key::MaxExecutors),
        };
        Some(on_a_cluster(first_executors * cores_each, source))
    }

    fn standalone_cores(&self) -> Cores {
        let cores_each = self.get(Key::ExecutorCores);
        let in_whole_executors = |most: i64| most - most % cores_each.unwrap_or(1);
        let most = self.get(Key::CoresMax).map(in_whole_executors);
        if let Some(dynamic) = cores_each.and_then(|cores| self.dynamic_cores(cores)) {
            let count = dynamic.count.min(most.unwrap_or(i64::MAX));
            return on_a_cluster(count, dynamic.source);
        }
        match most {
            Some(count) => on_a_cluster(count, CoresSource::CoresMax),
            None => on_a_cluster(self.machine_cores, CoresSource::AllOfTheWorkers),
        }
    }

    /// Mirrors `SparkContext.defaultParallelism`.
    pub fn parallelism(&self) -> Result<i64, BadValue> {
        match self.read(Key::Parallelism)? {
            Some(parallelism) => Ok(parallelism),
            None => Ok(self.checked_cores()?.count),
        }
    }

    /// Mirrors `SparkContext.defaultMinPartitions` where none is given.
    pub fn min_partitions(&self) -> Result<i64, BadValue> {
        match self.get(Key::MinPartitions) {
            Some(count) => Ok(count),
            None => Ok(self.parallelism()?.min(2)),
        }
    }

    /// The count that the DataFrame readers aim for. Mirrors `SparkSession.leafNodeDefaultParallelism` where none is
    /// given.
    pub fn min_partition_num(&self) -> Result<i64, BadValue> {
        let for_files = self.read(Key::SqlMinPartitions)?;
        let for_all_scans = self.read(Key::LeafParallelism)?;
        match for_files.or(for_all_scans) {
            Some(count) => Ok(count),
            None => self.parallelism(),
        }
    }
}

fn on_a_cluster(registered: i64, source: CoresSource) -> Cores {
    Cores {
        count: registered.clamp(FEWEST_ON_A_CLUSTER, i32::MAX.into()),
        source,
    }
}

#[cfg(test)]
mod tests {
    use super::super::given::SetBy;
    use super::super::version::SparkVersion;
    use super::*;

    /// `conf` is a list of `key=value`, each without its `spark.`. The machine has 7 cores.
    fn cores_with(conf: &str) -> Result<i64, Key> {
        let mut settings = Settings::new(SparkVersion::default(), 7);
        for entry in conf.split_whitespace() {
            let (name, value) = entry.split_once('=').unwrap();
            settings.set_conf(&format!("spark.{name}"), value, SetBy::Conf);
        }
        match settings.checked_cores() {
            Ok(cores) => Ok(cores.count),
            Err(bad) => Err(bad.key),
        }
    }

    #[test]
    fn each_master_has_its_own_rule() {
        for (conf, expected) in [
            ("", 7),
            ("master=local", 1),
            ("master=local[*]", 7),
            ("master=local[3,2] executor.instances=9", 3),
            ("master=local-cluster[3,4,1024]", 12),
            ("executor.instances=50 executor.cores=4", 200),
            ("master=yarn", 2),
            ("master=yarn executor.cores=4 cores.max=3", 8),
            ("master=k8s://host executor.instances=1", 2),
            ("master=spark://host cores.max=10 executor.cores=4", 8),
            ("master=spark://host cores.max=10 executor.instances=1", 10),
            ("master=spark://host executor.instances=50", 7),
            ("dynamicAllocation.enabled=true executor.cores=4", 2),
            (
                "dynamicAllocation.enabled=true dynamicAllocation.initialExecutors=5 executor.instances=3",
                5,
            ),
        ] {
            assert_eq!(cores_with(conf), Ok(expected), "{conf}");
        }
    }

    #[test]
    fn a_value_that_stops_spark_submit_is_an_error() {
        assert_eq!(cores_with("master=yarn-client"), Err(Key::Master));
        assert_eq!(cores_with("master=local[0]"), Err(Key::Master));
        assert_eq!(cores_with("executor.cores=four"), Err(Key::ExecutorCores));
    }
}
