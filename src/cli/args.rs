//! The commands, with their own flags and their help.

use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};

use super::flags::{Input, Question, SettingArgs};
use super::values::{reader, seconds, setting};
use crate::settings::{Key, Reader};
use crate::tune::Goal;

pub const EXAMPLES: [(&str, &str); 7] = [
    ("splitscope ./data", "Explore a folder, live"),
    ("splitscope --demo", "Explore a sample cluster"),
    (
        "splitscope plan ./data --min-partitions 4",
        "Print the answer and why",
    ),
    ("splitscope plan ./data --api all", "Compare every reader"),
    (
        "splitscope tune ./data --partitions 16",
        "Find settings for that count",
    ),
    ("splitscope watch ./data", "Print a line for each change"),
    (
        "hdfs dfs -ls -R /d | splitscope --listing -",
        "Explore a cluster's files",
    ),
];

pub const EXIT_STATUSES: [(&str, &str); 4] = [
    ("0", "A plan"),
    ("1", "Spark would fail"),
    ("2", "A wrong call, an unreadable listing or a refused plan"),
    ("3", "A limit is exceeded"),
];

fn closing_help() -> String {
    let examples = EXAMPLES.map(|(command, meaning)| format!("  {command:<45}{meaning}"));
    let statuses = EXIT_STATUSES.map(|(status, meaning)| format!("  {status}  {meaning}"));
    format!(
        "Examples:\n{}\n\nExit status:\n{}",
        examples.join("\n"),
        statuses.join("\n")
    )
}

/// Shows how Spark will cut a folder into partitions, and why, live as the files change
#[derive(Parser)]
#[command(name = "splitscope", version, propagate_version = true, after_help = closing_help(), max_term_width = 110)]
#[command(args_conflicts_with_subcommands = true, arg_required_else_help = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub explore: Explore,
}

#[derive(Subcommand)]
pub enum Command {
    /// Print the partitions, their formulas and the findings
    #[command(after_help = "Examples:
  splitscope plan ./data --min-partitions 4 --show partitions,log
  splitscope plan './data/*.csv' --api read.csv --format json
  splitscope plan ./data --max-small-files 1000")]
    Plan(Plan),
    /// Print a line now, and one for each change
    #[command(
        after_help = "Example:\n  splitscope watch ./landing --format json --max-small-files 1000"
    )]
    Watch(Watch),
    /// Find the settings that give a count or a size of partitions
    #[command(after_help = "Examples:
  splitscope tune ./data --partitions 16
  splitscope tune ./data --api read.parquet --size 256MiB
  splitscope tune ./data --api wholeTextFiles")]
    Tune(Tune),
    /// Write a folder or a listing as a JSON listing, to standard output
    #[command(after_help = "Example:\n  splitscope export /data/logs > logs.json")]
    Export(Input),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man,
}

#[derive(Args)]
pub struct Explore {
    /// Count the lines of each textFile partition
    #[arg(long)]
    pub records: bool,
    /// Look at the folder this often instead of listening for events
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub poll: Option<Duration>,
    /// The colours; NO_COLOR also selects none
    #[arg(long, value_enum, default_value = "auto")]
    pub theme: ThemeName,
    /// Leave the mouse to the terminal, for selecting text
    #[arg(long)]
    pub no_mouse: bool,
    #[command(flatten)]
    pub question: Question,
}

#[derive(Args)]
pub struct Plan {
    #[arg(
        long,
        value_enum,
        default_value = "text",
        help = "The form of the output"
    )]
    pub format: PlanFormat,
    /// Print more than the summary; repeatable
    #[arg(long, value_enum, value_name = "WHAT", value_delimiter = ',')]
    pub show: Vec<Show>,
    /// Count the lines of each textFile partition
    #[arg(long)]
    pub records: bool,
    #[command(flatten)]
    pub question: Question,
}

#[derive(Args)]
pub struct Watch {
    #[arg(
        long,
        value_enum,
        default_value = "text",
        help = "The form of each line"
    )]
    pub format: Format,
    /// Look at the folder this often instead of listening for events
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub poll: Option<Duration>,
    #[command(flatten)]
    pub question: Question,
}

#[derive(Args)]
pub struct Tune {
    /// The reader to tune
    #[arg(long, default_value = "textFile", ignore_case = true, value_parser = reader())]
    pub api: Reader,
    /// The count to aim for
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = Goal::partitions)]
    pub partitions: Option<Goal>,
    /// The partition size to aim for
    #[arg(long, conflicts_with = "partitions", value_parser = Goal::size)]
    pub size: Option<Goal>,
    /// Without a target, the setting to sweep: a Spark key, or a flag's name [default: the reader's main one]
    #[arg(long, value_name = "SETTING", conflicts_with_all = ["partitions", "size"], value_parser = setting)]
    pub sweep: Option<Key>,
    #[arg(
        long,
        value_enum,
        default_value = "text",
        help = "The form of the output"
    )]
    pub format: Format,
    #[command(flatten)]
    pub input: Input,
    #[command(flatten)]
    pub settings: SettingArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum PlanFormat {
    Text,
    Json,
    Csv,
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
