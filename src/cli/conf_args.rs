//! The flags that give Spark's own keys and options, as `spark-submit` and a reader take them.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::settings::{SetBy, Settings};
use crate::source::{properties, site_files};

#[derive(Args, Clone)]
pub struct ConfArgs {
    /// A Spark setting, as spark-submit takes it; repeatable
    #[arg(long, value_name = "KEY=VALUE", value_parser = Assignment::parse)]
    conf: Vec<Assignment>,
    /// An option of a DataFrame reader, such as versionAsOf=3; repeatable
    #[arg(long, value_name = "KEY=VALUE", value_parser = Assignment::parse)]
    option: Vec<Assignment>,
    #[arg(
        help = "Settings in a file; flags take precedence [default: spark-defaults.conf in $SPARK_CONF_DIR or $SPARK_HOME/conf]"
    )]
    #[arg(long, value_name = "FILE")]
    properties_file: Option<PathBuf>,
}

impl ConfArgs {
    /// Mirrors `SparkSubmitArguments.mergeDefaultSparkProperties`: `--properties-file` is read in place of
    /// `spark-defaults.conf`, and `--conf` overrides either. All override Hadoop's site files.
    pub fn apply(&self, settings: &mut Settings) -> Result<()> {
        if self.properties_file.is_none() {
            properties::apply_spark_defaults(settings)?;
        }
        self.apply_flags_and_site_files(settings)
    }

    /// An event log holds the defaults that shaped the job's plans, but no endpoint or credential is taken from it.
    pub fn apply_beside_event_log(&self, settings: &mut Settings) -> Result<()> {
        if self.properties_file.is_none() {
            properties::apply_store_defaults(settings)?;
        }
        self.apply_flags_and_site_files(settings)
    }

    fn apply_flags_and_site_files(&self, settings: &mut Settings) -> Result<()> {
        if let Some(path) = &self.properties_file {
            properties::apply(path, settings)?;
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
