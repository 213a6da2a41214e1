//! The flags that give settings: our own, and Spark's keys and options as `spark-submit` and a reader take them.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};
use jiff::Timestamp;

use super::command_line::SUBMIT_FLAG;
use super::submit::Submission;
use crate::input::conf::{piped, properties, site_files};
use crate::spark::files::NameGlob;
use crate::spark::settings::{Key, Moment, SetBy, Settings, SparkVersion, Unit};
use crate::spark::sql::Clause;
use crate::ui::report::BadClause;

const MAX_POOLS: usize = 1_000;
const SPARK: &str = "Spark settings";
const CORES: &str = "Cores";
const SIMULATION: &str = "Simulated cluster";
const KEY_FLAGS: &[KeyFlag] = &[
    KeyFlag {
        name: "min-partitions",
        key: Key::MinPartitions,
        heading: SPARK,
        help: "The minPartitions argument [default: 2, or 1 on one core]",
    },
    KeyFlag {
        name: "block-size",
        key: Key::BlockSize,
        heading: SPARK,
        help: "As 64m, 64MiB or bytes [default: the file system's, such as 32MiB locally and 128MiB on HDFS]",
    },
    KeyFlag {
        name: "cores",
        key: Key::Cores,
        heading: CORES,
        help: "The cores that Spark has when it plans [default: the executors', or this machine's]",
    },
    KeyFlag {
        name: "master",
        key: Key::Master,
        heading: CORES,
        help: "As spark-submit takes it: yarn, k8s://…, spark://… or local[N]",
    },
    KeyFlag {
        name: "num-executors",
        key: Key::ExecutorInstances,
        heading: CORES,
        help: "The executors on YARN or Kubernetes",
    },
    KeyFlag {
        name: "executor-cores",
        key: Key::ExecutorCores,
        heading: CORES,
        help: "The cores of each executor",
    },
    KeyFlag {
        name: "total-executor-cores",
        key: Key::CoresMax,
        heading: CORES,
        help: "The cores of all executors on a standalone cluster",
    },
    KeyFlag {
        name: "nodes",
        key: Key::Nodes,
        heading: SIMULATION,
        help: "Plan as if the files were put on HDFS with this many nodes",
    },
    KeyFlag {
        name: "racks",
        key: Key::Racks,
        heading: SIMULATION,
        help: "The racks that the nodes stand in [default: 1]",
    },
    KeyFlag {
        name: "replication",
        key: Key::Replication,
        heading: SIMULATION,
        help: "Replicas of each block [default: 3]",
    },
    KeyFlag {
        name: "seed",
        key: Key::Seed,
        heading: SIMULATION,
        help: "Another seed places the replicas elsewhere [default: 0]",
    },
];

/// A flag that sets one key. The key's row in the table of settings says which values it takes.
struct KeyFlag {
    name: &'static str,
    key: Key,
    heading: &'static str,
    help: &'static str,
}

impl KeyFlag {
    fn arg(&self) -> Arg {
        let key = self.key;
        let arg = Arg::new(self.name)
            .long(self.name)
            .help_heading(self.heading)
            .help(self.help);
        let number = move |text: &str| key.parse(text);
        match key.spec().unit {
            Unit::Text => arg.value_name("URL"),
            Unit::Size => arg.value_name("SIZE").value_parser(number),
            Unit::Count | Unit::Switch => arg
                .value_name("N")
                .value_parser(number)
                .allow_negative_numbers(true),
        }
    }

    fn apply(&self, matches: &ArgMatches, settings: &mut Settings) {
        if self.key.spec().unit == Unit::Text {
            if let Some(text) = matches.get_one::<String>(self.name) {
                settings.set_text(self.key, text, SetBy::Flag);
            }
        } else if let Some(&number) = matches.get_one(self.name) {
            settings.set_from_flag(self.key, number);
        }
    }
}

/// The values that were given to the [`KEY_FLAGS`].
#[derive(Clone)]
struct KeyFlagValues(ArgMatches);

impl Args for KeyFlagValues {
    fn augment_args(command: Command) -> Command {
        command.args(KEY_FLAGS.iter().map(KeyFlag::arg))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for KeyFlagValues {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.clone()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.clone_from(matches);
        Ok(())
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = SPARK)]
pub struct SettingArgs {
    #[command(flatten)]
    key_flags: KeyFlagValues,
    /// From 3.3 to 4.3; a patch number or a vendor's suffix may follow [default: 4.3]
    #[arg(long, value_name = "VERSION", value_parser = SparkVersion::parse)]
    pub spark_version: Option<SparkVersion>,
    /// Read subfolders too
    #[arg(long)]
    recursive: bool,
    /// Read a bucketed --table as a join or a grouping on its bucket columns does: one task for each bucket
    #[arg(long)]
    bucketed_scan: bool,
    #[command(flatten)]
    conf: ConfArgs,
    /// A filter in Spark SQL, which prunes key=value folders and a table's files; several are joined by AND
    #[arg(long = "where", value_name = "CLAUSE", allow_hyphen_values = true)]
    clauses: Vec<String>,
    /// When the job runs, for the current date and time in a filter: 2026-12-26 or '2026-12-26 03:00' [default: the present]
    #[arg(long, value_name = "TIME", value_parser = Moment::parse)]
    now: Option<Moment>,

    /// Keep the files with such a name apart under combineText; repeatable
    #[arg(long, value_name = "GLOB")]
    pool: Vec<String>,
}

impl SettingArgs {
    /// As in `spark-submit`, a flag of its own overrides `--conf`, which overrides the file.
    pub fn settings(&self) -> Result<Settings> {
        let machine_cores = std::thread::available_parallelism().map_or(1, usize::from);
        let mut settings =
            Settings::new(self.spark_version.unwrap_or_default(), machine_cores as i64);
        if self.has_event_log() {
            self.conf.apply_beside_event_log(&mut settings)?;
        } else {
            self.conf.apply(&mut settings)?;
        }
        for flag in KEY_FLAGS {
            flag.apply(&self.key_flags.0, &mut settings);
        }
        self.conf.submission()?.check_is_expanded(&settings)?;
        if self.recursive {
            settings.set_recursive(true, SetBy::Flag);
        }
        if self.bucketed_scan {
            settings.set_from_flag(Key::AutoBucketedScan, 0);
        }
        self.check_pools()?;
        settings.pools = self.pool.clone().into();
        settings.clause = self.clause()?.map(Arc::new);
        let present = || Moment::at(Timestamp::now());
        settings.now = self.now.clone().unwrap_or_else(present);
        Ok(settings)
    }

    /// Not every command has the flag.
    fn has_event_log(&self) -> bool {
        self.key_flags.0.ids().any(|id| id == "event_log")
    }

    /// Several clauses must all hold, as with several calls of `where`.
    fn clause(&self) -> Result<Option<Clause>> {
        let parse = |text: &str| -> Result<Clause> {
            let bad_clause = |error| BadClause {
                text: text.to_owned(),
                error,
            };
            Ok(Clause::parse(text).map_err(bad_clause)?)
        };
        match &self.clauses[..] {
            [] => Ok(None),
            [only] => parse(only).map(Some),
            several => {
                let mut operands = vec![];
                for text in several {
                    // Each must be a clause alone, or the brackets could pair up across them.
                    let clause = parse(text)?;
                    let end_of_comment = if text.contains("--") { "\n" } else { "" };
                    operands.push(format!("({}{end_of_comment})", clause.text()));
                }
                parse(&operands.join(" AND ")).map(Some)
            }
        }
    }

    fn check_pools(&self) -> Result<()> {
        ensure!(
            self.pool.len() <= MAX_POOLS,
            "more than {MAX_POOLS} pools, which is the limit"
        );
        for pool in &self.pool {
            NameGlob::new(pool).map_err(|error| anyhow!("--pool: {error}"))?;
        }
        Ok(())
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = SPARK)]
pub struct ConfArgs {
    /// A Spark setting, as spark-submit takes it; repeatable
    #[arg(long, value_name = "KEY=VALUE", value_parser = Assignment::parse)]
    conf: Vec<Assignment>,
    /// Take Spark settings from a JSON object on standard input, which keeps secrets off the command line
    #[arg(long)]
    conf_stdin: bool,
    /// An option of a DataFrame reader, such as versionAsOf=3; repeatable
    #[arg(long, value_name = "KEY=VALUE", value_parser = Assignment::parse)]
    option: Vec<Assignment>,
    #[arg(
        help = "Settings in a file; flags take precedence [default: spark-defaults.conf in $SPARK_CONF_DIR or $SPARK_HOME/conf]"
    )]
    #[arg(long, value_name = "FILE")]
    properties_file: Option<PathBuf>,
    /// A whole spark-submit command, as pasted; it is not run, and other flags take precedence
    // It is parsed later, since clap's errors would quote it.
    #[arg(long, value_name = "COMMAND", allow_hyphen_values = true)]
    submit: Option<String>,
}

impl ConfArgs {
    pub fn apply(&self, settings: &mut Settings) -> Result<()> {
        self.apply_over(properties::apply_spark_defaults, settings)
    }

    /// An event log holds the defaults that shaped the job's plans, but no endpoint or credential is taken from it.
    pub fn apply_beside_event_log(&self, settings: &mut Settings) -> Result<()> {
        self.apply_over(properties::apply_store_defaults, settings)
    }

    /// Empty without `--submit`.
    fn submission(&self) -> Result<Submission> {
        let parsed = self.submit.as_deref().map(Submission::parse).transpose();
        Ok(parsed.context(SUBMIT_FLAG)?.unwrap_or_default())
    }

    /// Mirrors `SparkSubmitArguments.mergeDefaultSparkProperties`: `--properties-file` is read in place of
    /// `spark-defaults.conf`, and `--conf` overrides either. All override Hadoop's site files. Our own
    /// `--properties-file` stands in for the files that `--submit` names, which are often on another machine.
    fn apply_over(
        &self,
        apply_defaults: fn(&mut Settings) -> Result<()>,
        settings: &mut Settings,
    ) -> Result<()> {
        let submission = self.submission()?;
        submission.check_names_no_other_site_files()?;
        submission.apply_fallbacks(settings);
        let has_file = self.properties_file.is_some() || submission.properties_file.is_some();
        if !has_file || submission.loads_spark_defaults {
            match submission.spark_defaults() {
                Some(path) if has_file => {
                    properties::apply_as(&path, SetBy::SparkDefaults, settings)?;
                }
                Some(path) => properties::apply(&path, settings)?,
                None => apply_defaults(settings)?,
            }
        }
        match &self.properties_file {
            Some(path) => properties::apply(path, settings)?,
            None => submission.apply_files(settings)?,
        }
        submission.apply_flags(settings);
        if self.conf_stdin {
            piped::apply(settings)?;
        }
        for Assignment { name, value } in &self.conf {
            settings.set_conf(name, value, SetBy::Conf);
        }
        for Assignment { name, value } in &self.option {
            settings.set_option(name, value);
        }
        site_files::apply(settings)
    }
}

#[derive(Clone)]
struct Assignment {
    name: String,
    value: String,
}

impl Assignment {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let (name, value) = text.split_once('=').ok_or("expected KEY=VALUE")?;
        Ok(Self {
            name: name.to_owned(),
            value: value.to_owned(),
        })
    }
}
