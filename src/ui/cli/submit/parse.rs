//! Reads the flags of a `spark-submit` command. Mirrors `SparkSubmitOptionParser` and `SparkSubmitArguments.handle`.
//!
//! Any word can be a secret, so an error shows only the names of flags, keys and variables.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexMap;

use super::words::{self, expansion_in, whole_expansion};
use crate::spark::settings::Key;
use crate::ui::cli::command_line::key_and_value;

/// Without the digit that Cloudera adds, as in `spark3-submit`.
const SUBMIT: &str = "spark-submit";
const SHELLS: [&str; 4] = ["spark-shell", "spark-sql", "pyspark", "sparkR"];
const APPLICATION_SUFFIXES: [&str; 4] = [".jar", ".py", ".R", ".r"];
pub const JAVA_OPTIONS_KEY: &str = "spark.driver.extraJavaOptions";
pub const DEPLOY_MODE_KEY: &str = "spark.submit.deployMode";

#[derive(Clone, Copy)]
enum Flag {
    Sets(Key),
    /// It sets a key that is not in the table of settings.
    SetsOther(&'static str),
    Conf,
    HiveConf,
    PropertiesFile,
    ExtraPropertiesFile,
    LoadSparkDefaults,
    Remote,
    /// It bears on no plan, and takes a value.
    Idle,
    IdleSwitch,
}

impl Flag {
    fn of_submit(name: &str) -> Option<Self> {
        Some(match name {
            "--master" => Self::Sets(Key::Master),
            "--num-executors" => Self::Sets(Key::ExecutorInstances),
            "--executor-cores" => Self::Sets(Key::ExecutorCores),
            "--total-executor-cores" => Self::Sets(Key::CoresMax),
            "--driver-java-options" => Self::SetsOther(JAVA_OPTIONS_KEY),
            "--deploy-mode" => Self::SetsOther(DEPLOY_MODE_KEY),
            "--conf" | "-c" => Self::Conf,
            "--properties-file" => Self::PropertiesFile,
            "--extra-properties-file" => Self::ExtraPropertiesFile,
            "--load-spark-defaults" => Self::LoadSparkDefaults,
            "--remote" => Self::Remote,
            "--archives"
            | "--class"
            | "--driver-class-path"
            | "--driver-cores"
            | "--driver-default-class-path"
            | "--driver-library-path"
            | "--driver-memory"
            | "--exclude-packages"
            | "--executor-memory"
            | "--files"
            | "--jars"
            | "--keytab"
            | "--name"
            | "--packages"
            | "--principal"
            | "--proxy-user"
            | "--py-files"
            | "--queue"
            | "--repositories" => Self::Idle,
            "--supervise" | "--verbose" | "-v" => Self::IdleSwitch,
            _ => return None,
        })
    }

    /// A shell's own flags may stand among those of `spark-submit`.
    fn of_shell(name: &str) -> Option<Self> {
        Some(match name {
            "--hiveconf" | "-hiveconf" => Self::HiveConf,
            "--database" | "--define" | "--hivevar" | "-hivevar" | "-d" | "-e" | "-f" | "-i"
            | "-I" => Self::Idle,
            "--silent" => Self::IdleSwitch,
            _ if name.starts_with('-') && !name.starts_with("--") => Self::IdleSwitch,
            _ => return None,
        })
    }
}

/// What a command says before its application. The values are as they were written.
#[derive(Default)]
pub struct Submission {
    /// The `NAME=value` words before the program.
    pub variables: HashMap<String, String>,
    /// The `--conf` entries, and over them the keys that other flags set.
    pub conf: IndexMap<String, String>,
    pub properties_file: Option<String>,
    pub extra_properties_files: Vec<String>,
    pub loads_spark_defaults: bool,
}

impl Submission {
    pub fn parse(line: &str) -> Result<Self> {
        let words = words::split(line, is_long_flag)?;
        let start = words.iter().position(|word| program(word).is_some());
        let start = start.context("it has no spark-submit, spark-shell, spark-sql or pyspark")?;
        let variables = words[..start].iter().filter_map(|word| assignment(word));
        let mut submission = Self {
            variables: variables
                .map(|(name, value)| (name.to_owned(), value.to_owned()))
                .collect(),
            ..Self::default()
        };
        let is_shell = program(&words[start]) != Some(SUBMIT);
        submission.read_flags(&words[start + 1..], is_shell)?;
        Ok(submission)
    }

    fn read_flags(&mut self, words: &[String], is_shell: bool) -> Result<()> {
        let mut set_by_flags = IndexMap::new();
        let mut previous = "the program's name";
        let mut rest = words.iter();
        while let Some(word) = rest.next() {
            // Where the lines were joined and kept their backslashes, each of those has escaped a blank.
            let word = word.trim_start();
            if word.is_empty() {
                continue;
            }
            let (name, attached) = name_and_value(word);
            let of_shell = || Flag::of_shell(name).filter(|_| is_shell);
            let Some(flag) = Flag::of_submit(name).or_else(of_shell) else {
                check_ends_flags(word, rest.as_slice(), previous, is_shell)?;
                break;
            };
            let mut value = || {
                let value = attached.or_else(|| rest.next().map(String::as_str));
                value.with_context(|| format!("{name} has no value"))
            };
            match flag {
                Flag::Sets(key) => set_by_flags.extend([(key.full_name(), value()?.to_owned())]),
                Flag::SetsOther(key) => {
                    set_by_flags.extend([(key.to_owned(), value()?.to_owned())]);
                }
                Flag::Conf => self.conf.extend([conf_entry(value()?)?]),
                // spark-sql sets these once the session runs, when only the keys of SQL still count.
                Flag::HiveConf => {
                    let entry = Some(value()?).filter(|entry| entry.starts_with("spark.sql."));
                    set_by_flags.extend(entry.map(conf_entry).transpose()?);
                }
                Flag::PropertiesFile => self.properties_file = Some(value()?.to_owned()),
                Flag::ExtraPropertiesFile => self.extra_properties_files.push(value()?.to_owned()),
                Flag::LoadSparkDefaults => self.loads_spark_defaults = true,
                Flag::Remote => bail!(
                    "with --remote, the Spark Connect server's own settings make the plan. Give those instead"
                ),
                Flag::Idle => _ = value()?,
                Flag::IdleSwitch => continue,
            }
            previous = name;
        }
        self.conf.extend(set_by_flags);
        Ok(())
    }
}

/// The program that a word names, with or without its folder.
fn program(word: &str) -> Option<&'static str> {
    let file = word.rsplit('/').next()?;
    let name = file.trim_end_matches(".cmd").replace(['2', '3'], "");
    let mut programs = SHELLS.into_iter().chain([SUBMIT]);
    programs.find(|&program| program == name && assignment(word).is_none())
}

fn assignment(word: &str) -> Option<(&str, &str)> {
    let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    word.split_once('=')
        .filter(|(name, _)| name.chars().all(is_in_name))
}

fn name_and_value(word: &str) -> (&str, Option<&str>) {
    match word.split_once('=') {
        Some((name, value)) if name.starts_with("--") => (name, Some(value)),
        _ => (word, None),
    }
}

fn is_long_flag(word: &str) -> bool {
    let (name, _) = name_and_value(word.trim_start());
    name.starts_with("--") && Flag::of_submit(name).is_some()
}

fn conf_entry(entry: &str) -> Result<(String, String)> {
    let key = entry.split('=').next().unwrap_or_default();
    let in_key = || expansion_in(key).filter(|_| key.starts_with("spark."));
    if let Some(expansion) = whole_expansion(entry)
        .or(whole_expansion(key))
        .or_else(in_key)
    {
        bail!("--conf has {expansion} for a key, and nothing is expanded. Write it out");
    }
    let (key, value) = key_and_value("--conf", entry)?;
    Ok((key.to_owned(), value.to_owned()))
}

/// The first word that is no flag must be the application, or else flags after it would be lost in silence.
fn check_ends_flags(word: &str, rest: &[String], previous: &str, is_shell: bool) -> Result<()> {
    let is_application = |word: &str| APPLICATION_SUFFIXES.iter().any(|end| word.ends_with(end));
    let (name, _) = name_and_value(word);
    let is_in_flag = |letter: char| letter.is_ascii_lowercase() || letter == '-';
    ensure!(
        !(name.starts_with("--") && name.chars().all(is_in_flag)),
        "{name} is not a flag with which spark-submit starts a job"
    );
    let has_more = (rest.iter()).any(|word| is_long_flag(word) || is_application(word));
    if let Some(expansion) = whole_expansion(word) {
        // In `$A $B`, either could be the application.
        let next = rest.first().and_then(|word| whole_expansion(word));
        ensure!(
            !has_more && !is_shell && next.is_none(),
            "{expansion} could hold flags, and nothing is expanded. Write it out, or remove it"
        );
    }
    ensure!(
        !word.starts_with('-') && (is_application(word) || !has_more),
        "a word after {previous} is neither a flag nor the application. It is not shown, since it may be a secret. \
         A value with spaces needs quotes"
    );
    Ok(())
}
