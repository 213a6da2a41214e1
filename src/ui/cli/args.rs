//! The commands, with their own flags and their help.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum, ValueHint};
use strum::VariantArray;

use super::event_log::{EventLogArgs, scan_number};
use super::exit::Exit;
use super::input_args::{InputArgs, StoreArgs};
use super::question_args::{QuestionArgs, RowArgs, WriteArgs};
use super::reader_names::one_reader;
use super::setting_args::{ConfArgs, SettingArgs};
use super::values::{address, seconds, seconds_or_never, setting, trimmed_enum};
use crate::answer::tune::{Goal, Language};
use crate::input::rows::CountMode;
use crate::spark::settings::{Key, Reader};

pub struct Example {
    pub command: &'static str,
    pub meaning: &'static str,
}

pub const EXAMPLES: &[Example] = &[
    Example {
        command: "splitscope ./data",
        meaning: "Explore a folder, live",
    },
    Example {
        command: "splitscope s3://lake/events",
        meaning: "Explore a table or a folder on a store",
    },
    Example {
        command: "splitscope --table sales.orders",
        meaning: "Explore a table by its name",
    },
    Example {
        command: "splitscope ./lake",
        meaning: "Rank many datasets by their small files",
    },
    Example {
        command: "splitscope --demo",
        meaning: "Explore a sample cluster",
    },
    Example {
        command: "splitscope plan ./data --min-partitions 4",
        meaning: "Print the answer and why",
    },
    Example {
        command: "splitscope tune ./data --partitions 16",
        meaning: "Find settings for that count",
    },
    Example {
        command: "splitscope scans LOG",
        meaning: "Start from a job's event log",
    },
    Example {
        command: "splitscope watch ./data",
        meaning: "Print a line for each change",
    },
];

fn closing_help() -> String {
    let mut lines = vec!["Examples:".to_owned()];
    for Example { command, meaning } in EXAMPLES {
        lines.push(format!("  {command:<43}{meaning}"));
    }
    lines.push("\nExit status:".to_owned());
    for exit in Exit::DOCUMENTED {
        lines.push(format!("  {}  {}", exit.status(), exit.meaning()));
    }
    lines.join("\n")
}

/// Shows how Spark will cut its input into partitions, and why, live as the files change
#[derive(Parser)]
#[command(name = "splitscope", version, propagate_version = true, after_help = closing_help(), max_term_width = 110)]
#[command(args_conflicts_with_subcommands = true, arg_required_else_help = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// Print help with every flag
    #[arg(long, exclusive = true, display_order = 998)]
    pub help_all: bool,
    #[command(flatten)]
    pub explore: ExploreArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print the partitions, their formulas and the findings
    #[command(after_help = "Examples:
  splitscope plan ./data --min-partitions 4 --show partitions,log
  splitscope plan './data/*.csv' --api read.csv --format json
  splitscope plan ./table --where \"day >= '2026-01-01' AND region = 'eu'\"
  splitscope plan ./jan ./feb --num-executors 50 --executor-cores 4
  splitscope plan ./data --max-small-files 1000")]
    Plan(PlanArgs),
    /// Print a line now, and one for each change
    #[command(
        after_help = "Examples:\n  splitscope watch ./landing --format json --max-small-files 1000\n  splitscope watch ./table --every 10 --max-folder-small-files 500 --listen 9464"
    )]
    Watch(WatchArgs),
    /// Find the settings that give a count or a size of partitions
    #[command(after_help = "Examples:
  splitscope tune ./data --partitions 16
  splitscope tune ./data --api read.parquet --size 256MiB
  splitscope tune ./data --api wholeTextFiles")]
    Tune(TuneArgs),
    /// Tell what a job read, listed and wrote, and what is worth changing
    #[command(after_help = "Examples:
  splitscope scans ./application_1767225600000_0042
  splitscope scans s3a://logs/eventlog_v2_spark-4f2a --all --format json
  splitscope scans ./after.zip --against ./before.zip
  splitscope tune --event-log ./application_1767225600000_0042 --scan 2")]
    Scans(ScansArgs),
    /// Write a folder, a table or a listing as a JSON listing, to standard output
    #[command(after_help = "Example:\n  splitscope export /data/logs > logs.json")]
    Export(ExportArgs),
    /// Print a completion script for a shell
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Print the man page
    Man,
}

#[derive(Args, Clone)]
pub struct ExploreArgs {
    #[command(flatten)]
    rows: RowArgs,
    /// Look this often, instead of listening for events [default on a store: by what a listing costs]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub poll: Option<Duration>,
    #[arg(help = "The colours; NO_COLOR also selects none")]
    #[arg(long, value_enum, ignore_case = true, default_value = "auto")]
    pub theme: ThemeName,
    /// Leave the mouse to the terminal, for selecting text
    #[arg(long)]
    pub no_mouse: bool,
    #[command(flatten)]
    pub write: WriteArgs,
    #[command(flatten)]
    pub question: QuestionArgs,
    #[command(flatten)]
    pub event_log: EventLogArgs,
}

impl ExploreArgs {
    pub fn count_mode(&self) -> CountMode {
        self.rows.count_mode()
    }

    /// What is printed in place of the explorer where there is no terminal.
    pub fn as_plan(&self) -> PlanArgs {
        PlanArgs {
            format: PlanFormat::Text,
            show: vec![],
            summary: false,
            write: self.write.clone(),
            rows: self.rows,
            question: self.question.clone(),
            event_log: self.event_log.clone(),
        }
    }
}

#[derive(Args)]
pub struct PlanArgs {
    /// The form of the output
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    pub format: PlanFormat,
    /// Print more than the summary; repeatable
    #[arg(long, ignore_case = true, value_name = "WHAT", value_delimiter = ',', value_parser = trimmed_enum::<Show>())]
    pub show: Vec<Show>,
    /// Leave the partitions out of the JSON
    #[arg(long)]
    pub summary: bool,
    #[command(flatten)]
    pub write: WriteArgs,
    #[command(flatten)]
    pub rows: RowArgs,
    #[command(flatten)]
    pub question: QuestionArgs,
    #[command(flatten)]
    pub event_log: EventLogArgs,
}

#[derive(Args)]
pub struct WatchArgs {
    /// The form of each line
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    pub format: Format,
    /// Serve Prometheus metrics at HOST:PORT; a bare port is on loopback
    #[arg(long, value_name = "ADDRESS", value_parser = address)]
    pub listen: Option<String>,
    /// Print a line after this long without a change; 0 for never
    #[arg(long, value_name = "SECONDS", value_parser = seconds_or_never, default_value = "60")]
    pub heartbeat: Duration,
    /// Print at most one line in this time
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub every: Option<Duration>,
    /// Look this often, instead of listening for events [default on a store: by what a listing costs]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub poll: Option<Duration>,
    #[command(flatten)]
    pub rows: RowArgs,
    #[command(flatten)]
    pub question: QuestionArgs,
}

#[derive(Args)]
pub struct TuneArgs {
    /// The reader to tune [default: by the files' suffixes and folders, or else textFile]
    #[arg(long = "api", value_name = "API", value_parser = one_reader())]
    pub reader: Option<Reader>,
    /// The count to aim for
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = Goal::partitions)]
    pub partitions: Option<Goal>,
    /// The partition size to aim for
    #[arg(long, conflicts_with = "partitions", value_parser = Goal::size)]
    pub size: Option<Goal>,
    /// The rows to aim for in each partition
    #[arg(long = "rows", value_name = "N", allow_negative_numbers = true, conflicts_with_all = ["partitions", "size"], value_parser = Goal::rows)]
    pub rows_each: Option<Goal>,
    /// Without a target, the setting to sweep: a Spark key, or a flag's name [default: the reader's main one, or minPartitionNum if only that changes the plan]
    #[arg(long, value_name = "SETTING", conflicts_with_all = ["partitions", "size", "rows_each"], value_parser = setting)]
    pub sweep: Option<Key>,
    /// The languages in which the text gives the code; JSON has them all
    #[arg(long, value_name = "LANGUAGE", value_delimiter = ',', ignore_case = true, default_value = "PySpark", value_parser = language())]
    pub code: Vec<Language>,
    /// The form of the output
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    pub format: TuneFormat,
    #[command(flatten)]
    pub rows: RowArgs,
    #[command(flatten)]
    pub input: InputArgs,
    #[command(flatten)]
    pub settings: SettingArgs,
    #[command(flatten)]
    pub event_log: EventLogArgs,
}

fn language() -> impl TypedValueParser<Value = Language> {
    let all = || Language::VARIANTS.iter().copied();
    PossibleValuesParser::new(all().map(Language::name)).try_map(move |name| {
        let named = all().find(|own| own.name().eq_ignore_ascii_case(&name));
        named.ok_or("no such language")
    })
}

#[derive(Args)]
pub struct ScansArgs {
    /// Spark's event log: a file, a rolling folder or the History Server's zip, here or on a store
    #[arg(value_hint = ValueHint::AnyPath)]
    pub log: String,
    /// Only this scan, whose files are then listed even on a store
    #[arg(long, value_name = "N", value_parser = scan_number)]
    pub scan: Option<usize>,
    /// Every step, with the scans' files listed on whichever stores the log names
    #[arg(long, conflicts_with = "scan")]
    pub all: bool,
    /// Show what has changed since the run with this log; no file is listed
    #[arg(long, value_name = "OLD", value_hint = ValueHint::AnyPath, conflicts_with = "scan")]
    pub against: Option<String>,
    /// The form of the output
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    pub format: ScansFormat,
    #[command(flatten)]
    pub rows: RowArgs,
    #[command(flatten)]
    pub stores: StoreArgs,
    #[command(flatten)]
    pub conf: ConfArgs,
}

#[derive(Args)]
pub struct ExportArgs {
    /// The reader that the listing is for [default: a table's own, which exports its log; any other exports the folder]
    #[arg(long = "api", value_name = "API", value_parser = one_reader())]
    pub reader: Option<Reader>,
    #[command(flatten)]
    pub conf: ConfArgs,
    /// Taken only so that its refusal can say why.
    #[arg(long = "where", hide = true, allow_hyphen_values = true)]
    clauses: Vec<String>,
    #[command(flatten)]
    pub input: InputArgs,
}

impl ExportArgs {
    pub fn check_has_no_clause(&self) -> Result<()> {
        ensure!(
            self.clauses.is_empty(),
            "export takes no --where, since Spark infers a key's type from all of its folders. Export them all, and give --where with --listing"
        );
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum TuneFormat {
    Text,
    Markdown,
    Json,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum ScansFormat {
    Text,
    Markdown,
    Json,
    Csv,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum PlanFormat {
    Text,
    Markdown,
    Json,
    Csv,
    Prometheus,
}

impl PlanFormat {
    pub fn is_for_people(self) -> bool {
        matches!(self, Self::Text | Self::Markdown)
    }
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Show {
    Partitions,
    Chunks,
    Log,
    SmallFiles,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum ThemeName {
    Auto,
    Dark,
    Light,
    None,
}

/// Without a command, the first path may be a command that is misplaced or misspelt.
pub fn check_is_no_command(input: &InputArgs) -> Result<()> {
    let Some(path) = input.paths.first() else {
        return Ok(());
    };
    let may_be_misspelt = input.paths.len() > 1 && !Path::new(path).exists();
    for command in Cli::command().get_subcommands() {
        let name = command.get_name();
        ensure!(
            name != path,
            "the command {name} must come first. For a folder of that name, write ./{name}"
        );
        ensure!(
            !(may_be_misspelt && strsim::osa_distance(name, path) == 1),
            "{path} is not a command. Did you mean {name}?"
        );
    }
    Ok(())
}
