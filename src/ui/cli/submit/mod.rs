//! `--submit`: the settings of a pasted `spark-submit` command, in Spark's order. Nothing in it is run or expanded.

mod parse;
mod words;

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::command_line::SUBMIT_FLAG;
use crate::input::conf::properties;
use crate::spark::settings::{Key, SetBy, Settings, is_block_size_for_a_host};
use crate::support::output::is_secret_name;
pub use parse::Submission;
use parse::{DEPLOY_MODE_KEY, JAVA_OPTIONS_KEY};
use words::{expansion_in, whole_expansion};

/// A key as `--conf` names it, and its value.
type Entry = (String, String);

impl Submission {
    /// What holds only if no file or flag sets the key: a few variables, and over them the driver's `-D` options.
    /// Mirrors `SparkSubmitArguments.loadEnvironmentArguments` and `SparkConf.loadFromSystemProperties`.
    fn fallbacks(&self) -> Vec<Entry> {
        let mut variables = vec![
            ("MASTER", Key::Master),
            ("SPARK_EXECUTOR_CORES", Key::ExecutorCores),
        ];
        // In cluster mode the driver runs elsewhere, without the command's variables.
        if (self.conf.get(DEPLOY_MODE_KEY)).is_none_or(|mode| mode != "cluster") {
            variables.push(("TZ", Key::TimeZone));
        }
        let mut entries = vec![];
        for (name, key) in variables {
            let value = self.variables.get(name);
            entries.extend(value.map(|value| (key.full_name(), value.clone())));
        }
        let options = self.conf.get(JAVA_OPTIONS_KEY);
        for option in options
            .and_then(|text| shlex::split(text))
            .unwrap_or_default()
        {
            match option
                .strip_prefix("-D")
                .and_then(|rest| rest.split_once('='))
            {
                Some(("user.timezone", zone)) => {
                    entries.push((Key::TimeZone.full_name(), zone.to_owned()));
                }
                Some((name, value)) if name.starts_with("spark.") => {
                    entries.push((name.to_owned(), value.to_owned()));
                }
                _ => {}
            }
        }
        entries
    }

    pub fn apply_fallbacks(&self, settings: &mut Settings) {
        for (name, value) in self.fallbacks() {
            set(&name, &value, settings);
        }
    }

    /// The `spark-defaults.conf` of a folder that the command names, if this machine has it.
    pub fn spark_defaults(&self) -> Option<PathBuf> {
        let variable = |name: &str| self.variables.get(name).map(Into::into);
        properties::spark_defaults_in(&properties::spark_conf_folder_by(variable)?)
    }

    pub fn apply_files(&self, settings: &mut Settings) -> Result<()> {
        if let Some(file) = &self.properties_file {
            properties::apply(file_here(file)?, settings)?;
        }
        for file in &self.extra_properties_files {
            properties::apply_as(file_here(file)?, SetBy::Submit, settings)?;
        }
        Ok(())
    }

    pub fn apply_flags(&self, settings: &mut Settings) {
        for (name, value) in &self.conf {
            set(name, value, settings);
        }
    }

    /// Site files are found by splitscope's own environment, as are the stores' other variables.
    pub fn check_names_no_other_site_files(&self) -> Result<()> {
        let Some(named) = self.variables.get("HADOOP_CONF_DIR").map(Path::new) else {
            return Ok(());
        };
        ensure!(
            !named.is_dir() || env::var_os("HADOOP_CONF_DIR").is_some_and(|own| named == own),
            "{SUBMIT_FLAG}: the site files in its HADOOP_CONF_DIR bear on the plan. Set that variable before splitscope too"
        );
        Ok(())
    }

    /// Call it once all settings are made, since one of our own flags can stand in for a value that is not expanded.
    pub fn check_is_expanded(&self, settings: &Settings) -> Result<()> {
        for (name, value) in self.fallbacks() {
            if set_by(&name, settings).is_none() {
                check_has_no_expansion(&name, &value, settings)?;
            }
        }
        for (name, value) in &self.conf {
            if !matches!(set_by(name, settings), Some(SetBy::Conf | SetBy::Flag)) {
                check_has_no_expansion(name, value, settings)?;
            }
        }
        Ok(())
    }
}

fn bears_on_plan(name: &str) -> bool {
    Key::from_conf(name).is_some() || is_block_size_for_a_host(name)
}

fn set_by(name: &str, settings: &Settings) -> Option<SetBy> {
    match Key::from_conf(name) {
        Some(key) => settings.set_by(key),
        None => settings.other_set_by(name),
    }
}

/// An endpoint keeps its `$NAME`, so that a store that needs it fails, and no other server is asked in its place.
fn set(name: &str, value: &str, settings: &mut Settings) {
    let is_unknown = if bears_on_plan(name) {
        unknown_part(name, value).is_some()
    } else {
        // Hadoop itself looks up `${env.NAME}`.
        is_secret_name(name) && whole_expansion(value).is_some() && !value.starts_with("${env.")
    };
    if !is_unknown {
        settings.set_conf(name, value, SetBy::Submit);
    }
}

fn unknown_part(name: &str, value: &str) -> Option<String> {
    // Of a cluster's address, only the scheme counts.
    let is_address = Key::from_conf(name) == Some(Key::Master) && value.contains("://");
    let counted = value.split("://").next().filter(|_| is_address);
    expansion_in(counted.unwrap_or(value))
}

fn check_has_no_expansion(name: &str, value: &str, settings: &Settings) -> Result<()> {
    let is_for_stated_cores = settings.get(Key::Cores).is_some()
        && Key::from_conf(name).is_some_and(Key::describes_cluster);
    match unknown_part(name, value) {
        Some(expansion) if bears_on_plan(name) && !is_for_stated_cores => bail!(
            "{SUBMIT_FLAG}: {name} depends on {expansion}, and nothing is expanded. Write its value, or add --conf {name}=VALUE"
        ),
        _ => Ok(()),
    }
}

fn file_here(file: &str) -> Result<&Path> {
    let why_not = || match expansion_in(file) {
        Some(expansion) => {
            format!("the name of its properties file has {expansion}, and nothing is expanded")
        }
        None => format!("its properties file {file} is not on this machine"),
    };
    let path = Some(Path::new(file)).filter(|path| path.exists());
    path.with_context(|| {
        format!(
            "{SUBMIT_FLAG}: {}. Give a copy as --properties-file, or an empty file to go without",
            why_not()
        )
    })
}
