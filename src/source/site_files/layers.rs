//! Which file's value counts. Mirrors `Configuration.loadResources` and `SparkHadoopUtil.appendHiveConfigs`.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Context, Result};
use indexmap::IndexMap;

use super::xml;
use crate::settings::Key;

const CORE_SITE: &str = "core-site.xml";
/// In the order in which a driver loads them. A later one overrides what is not `final`.
const LATER_FILES: [&str; 3] = ["mapred-site.xml", "yarn-site.xml", "hdfs-site.xml"];
/// Spark sets its keys on top of all others.
const HIVE_SITE: &str = "hive-site.xml";
/// Hadoop's own `mapred-default.xml` has these, and is loaded after `core-site.xml`.
const MAPRED_DEFAULTS: [Key; 2] = [Key::SplitMin, Key::ListingThreads];

pub struct SiteValue {
    pub text: String,
    pub file: &'static str,
}

#[derive(Default)]
pub struct Layers {
    values: IndexMap<String, SiteValue>,
    final_names: HashSet<String>,
}

impl Layers {
    pub fn read(folders: &[PathBuf]) -> Result<Self> {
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
        layers.add(HIVE_SITE, folders)?;
        Ok(layers)
    }

    fn add(&mut self, file: &'static str, folders: &[PathBuf]) -> Result<()> {
        let Some(path) = xml::find(file, folders) else {
            return Ok(());
        };
        let properties = xml::read(&path, folders)
            .with_context(|| format!("the site file {} (from HADOOP_CONF_DIR)", path.display()))?;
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

    pub fn values(&self) -> impl Iterator<Item = (&String, &SiteValue)> {
        self.values.iter()
    }

    pub fn text(&self, name: &str) -> Option<String> {
        Some(self.values.get(current_name(name))?.text.clone())
    }
}

/// An older name stands for the same key.
fn current_name(name: &str) -> &str {
    Key::from_hadoop(name).map_or(name, |key| key.spec().name)
}
