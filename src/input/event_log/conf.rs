//! The few settings that are kept. A log holds all of a job's, and Spark's redaction misses some secrets.

use std::collections::BTreeMap;

use crate::spark::settings::{HADOOP_PREFIX, Key, Unit, is_block_size_for_a_host};

const CATALOG_PREFIX: &str = "spark.sql.catalog.";
/// A setting that takes a number can neither hold a secret nor name a server. Of the others, only these are kept.
const TEXT_KEYS: [Key; 8] = [
    Key::Codecs,
    Key::PathFilter,
    Key::TimeZone,
    Key::TimestampType,
    Key::TimeParser,
    Key::FlatListingSchemes,
    Key::V1Sources,
    Key::HiddenNames,
];

/// Settings by their names in `--conf`.
#[derive(Clone, Default)]
pub struct LoggedConf {
    /// Those that change a plan.
    pub entries: BTreeMap<String, String>,
    /// Those that only say where the files of a scan lie.
    places: BTreeMap<String, String>,
    pub driver_time_zone: Option<String>,
}

impl LoggedConf {
    pub(super) fn offer(&mut self, name: &str, value: &str) {
        let key = Key::from_conf(name);
        let kept = if key.is_some_and(changes_plan) || is_block_size_for_a_host(name) {
            &mut self.entries
        } else if key == Some(Key::DefaultFileSystem) || is_about_warehouse(name) {
            &mut self.places
        } else {
            return;
        };
        kept.insert(name.to_owned(), value.to_owned());
    }

    pub fn default_file_system(&self) -> Option<&str> {
        self.place(&format!("{HADOOP_PREFIX}fs.defaultFS"))
    }

    /// The folder of an Iceberg catalog, if its tables lie at their own names below it.
    pub fn hadoop_warehouse(&self, catalog: &str) -> Option<&str> {
        if self.place(&format!("{CATALOG_PREFIX}{catalog}.type"))? != "hadoop" {
            return None;
        }
        self.place(&format!("{CATALOG_PREFIX}{catalog}.warehouse"))
    }

    fn place(&self, name: &str) -> Option<&str> {
        self.places.get(name).map(String::as_str)
    }
}

/// The log gives the cores themselves, so the settings from which they would follow are of no use.
fn changes_plan(key: Key) -> bool {
    !key.describes_cluster() && (key.spec().unit != Unit::Text || TEXT_KEYS.contains(&key))
}

fn is_about_warehouse(name: &str) -> bool {
    let in_catalog = name.strip_prefix(CATALOG_PREFIX).unwrap_or_default();
    matches!(in_catalog.split_once('.'), Some((_, "type" | "warehouse")))
}
