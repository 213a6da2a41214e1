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
    /// Settings from a spark-defaults.conf; flags take precedence
    #[arg(long, value_name = "FILE")]
    properties_file: Option<PathBuf>,
}

impl ConfArgs {
    /// As in `spark-submit`, `--conf` overrides the file, and both override Hadoop's site files.
    pub fn apply(&self, settings: &mut Settings) -> Result<()> {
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
