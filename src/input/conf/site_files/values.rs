//! The value that each key gets from the site files.

use std::collections::HashSet;
use std::env;
use std::path::PathBuf;
use std::sync::LazyLock;

use anyhow::{Context, Result};
use indexmap::IndexMap;
use regex::Regex;

use super::xml;
use crate::input::conf::properties::spark_conf_folder;
use crate::spark::settings::{HADOOP_PREFIX, Key, Settings, spelled_settings};

const CORE_SITE: &str = "core-site.xml";
/// In the order in which a driver loads them. A later one overrides what is not `final`.
const LATER_FILES: [&str; 3] = ["mapred-site.xml", "yarn-site.xml", "hdfs-site.xml"];
/// Spark sets its keys on top of all others.
const HIVE_SITE: &str = "hive-site.xml";
/// Hadoop's own `mapred-default.xml` has these, and is loaded after `core-site.xml`.
const MAPRED_DEFAULTS: [Key; 2] = [Key::SplitMin, Key::ListingThreads];
const MOST_REPLACEMENTS: usize = 20;
/// Keeps values that name each other from filling the memory.
const LONGEST_RESULT: usize = 64 << 10;

/// Call it once the `spark.hadoop.` keys are set. They override the files, even a `final` value, and a variable in a
/// file can name them.
pub fn apply(settings: &mut Settings) -> Result<()> {
    let class_path = std::env::var_os("HADOOP_CONF_DIR").unwrap_or_default();
    let mut folders: Vec<PathBuf> = std::env::split_paths(&class_path).collect();
    folders.retain(|folder| folder.is_dir());
    let layers = Layers::read(&folders)?;

    let given = settings.clone();
    let look_up = |name: &str| given_text(&given, name).or_else(|| layers.text(name));
    for (name, value) in layers.values() {
        let mut text = with_variables_replaced(&value.text, look_up);
        match Key::from_hadoop(name) {
            Some(Key::DefaultFileSystem) => text = text.trim().to_owned(),
            // A bad value is shown, and a variable could have brought a secret into it.
            Some(key) if !settings.can_read(key, &text) => text.clone_from(&value.text),
            _ => {}
        }
        settings.set_from_site_file(name, &text, value.file);
    }
    Ok(())
}

/// The value of `spark.hadoop.NAME`.
fn given_text(settings: &Settings, name: &str) -> Option<String> {
    let Some(key) = Key::from_hadoop(name) else {
        let conf_name = format!("{HADOOP_PREFIX}{name}");
        return settings.other_conf().get(&conf_name).cloned();
    };
    let spelled = spelled_settings(settings).find(|spelled| spelled.key == key);
    Some(spelled?.value)
}

struct SiteValue {
    text: String,
    file: &'static str,
}

/// Which file's value counts. Mirrors `Configuration.loadResources` and `SparkHadoopUtil.appendHiveConfigs`.
#[derive(Default)]
struct Layers {
    values: IndexMap<String, SiteValue>,
    final_names: HashSet<String>,
}

impl Layers {
    fn read(folders: &[PathBuf]) -> Result<Self> {
        let mut layers = Self::default();
        layers.add(CORE_SITE, folders)?;
        for key in MAPRED_DEFAULTS {
            if !layers.final_names.contains(key.spec().name) {
                layers.values.shift_remove(key.spec().name);
            }
        }
        for file in LATER_FILES {
            layers.add(file, folders)?;
        }
        layers.final_names.clear();
        // Spark's own folder comes first on its class path, and is where this file is usually put.
        let mut with_sparks: Vec<PathBuf> = spark_conf_folder().into_iter().collect();
        with_sparks.extend_from_slice(folders);
        layers.add(HIVE_SITE, &with_sparks)?;
        Ok(layers)
    }

    fn add(&mut self, file: &'static str, folders: &[PathBuf]) -> Result<()> {
        let Some(path) = xml::find(file, folders) else {
            return Ok(());
        };
        let is_sparks = file == HIVE_SITE
            && spark_conf_folder().is_some_and(|folder| path == folder.join(file));
        let variable = if is_sparks {
            "SPARK_CONF_DIR or SPARK_HOME"
        } else {
            "HADOOP_CONF_DIR"
        };
        let properties = xml::read(&path, folders)
            .with_context(|| format!("the site file {} (from {variable})", path.display()))?;
        for property in properties {
            let name = current_name(property.name.trim());
            // An empty value is no value, and leaves the earlier one.
            if !property.value.is_empty() && !self.final_names.contains(name) {
                let text = property.value;
                self.values
                    .insert(name.to_owned(), SiteValue { text, file });
            }
            if property.is_final {
                self.final_names.insert(name.to_owned());
            }
        }
        Ok(())
    }

    fn values(&self) -> impl Iterator<Item = (&String, &SiteValue)> {
        self.values.iter()
    }

    fn text(&self, name: &str) -> Option<String> {
        Some(self.values.get(current_name(name))?.text.clone())
    }
}

/// An older name stands for the same key.
fn current_name(name: &str) -> &str {
    Key::from_hadoop(name).map_or(name, |key| key.spec().name)
}

static VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$\{([^}$ ]+)\}").expect("the pattern is valid"));

/// Replaces `${other.key}` and `${env.NAME:-default}`. Mirrors `Configuration.substituteVars`.
///
/// It stops at the first variable that has no value here, such as one of Java's system properties.
fn with_variables_replaced(text: &str, look_up: impl Fn(&str) -> Option<String>) -> String {
    let mut text = text.to_owned();
    for _ in 0..MOST_REPLACEMENTS {
        let Some(variable) = VARIABLE.captures(&text) else {
            break;
        };
        let name = &variable[1];
        let value = match name.strip_prefix("env.") {
            Some(name) => from_environment(name),
            None => look_up(name),
        };
        match value {
            Some(value) if text.len() + value.len() <= LONGEST_RESULT => {
                text.replace_range(variable.get_match().range(), &value);
            }
            _ => break,
        }
    }
    text
}

/// As in a shell, `NAME-default` stands in for an unset variable, and `NAME:-default` for an empty one too.
fn from_environment(expression: &str) -> Option<String> {
    let Some((name, default)) = expression.split_once('-') else {
        return env::var(expression).ok();
    };
    let value = match name.strip_suffix(':') {
        Some(name) => env::var(name).ok().filter(|value| !value.is_empty()),
        None => env::var(name).ok(),
    };
    value.or_else(|| Some(default.to_owned()))
}
