//! `spark-defaults.conf` or a `--properties-file`, as `spark-submit` reads it. Mirrors `Utils.getPropertiesFromFile`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use java_properties::PropertiesIter;

use crate::input::decode;
use crate::input::event_log::check_is_no_event_log;
use crate::spark::settings::{HADOOP_PREFIX, SetBy, Settings};

const BYTE_ORDER_MARK: char = '\u{feff}';
/// Without the prefix of Hadoop's keys.
const STORE_KEY_STARTS: [&str; 3] = ["fs.", "dfs.", "google.cloud."];
const CATALOG_KEY_STARTS: [&str; 7] = [
    "aws.",
    "hive.imetastoreclient.",
    "hive.metastore.",
    "spark.databricks.hive.metastore.",
    "spark.hive.metastore.",
    "spark.sql.catalog.",
    "spark.sql.defaultCatalog",
];

pub fn apply(path: &Path, settings: &mut Settings) -> Result<()> {
    settings.properties_file = Some(path.into());
    apply_as(path, SetBy::PropertiesFile, settings)
}

pub fn apply_as(path: &Path, set_by: SetBy, settings: &mut Settings) -> Result<()> {
    check_is_no_event_log(path, "a properties file")?;
    let name = || format!("the properties file {}", path.display());
    let bytes = decode::read_small_file(path).with_context(name)?;
    apply_bytes(&bytes, set_by, settings).with_context(name)
}

pub fn apply_spark_defaults(settings: &mut Settings) -> Result<()> {
    let Some(path) = spark_defaults() else {
        return Ok(());
    };
    let name = || format!("{} (from SPARK_CONF_DIR or SPARK_HOME)", path.display());
    let bytes = decode::read_small_file(&path).with_context(name)?;
    apply_bytes(&bytes, SetBy::SparkDefaults, settings).with_context(name)
}

/// Takes from `spark-defaults.conf` only the keys that say how a store or a catalog is reached.
pub fn apply_store_defaults(settings: &mut Settings) -> Result<()> {
    let mut defaults = settings.clone();
    apply_spark_defaults(&mut defaults)?;
    for (name, value) in defaults.other_conf() {
        if defaults.other_set_by(name) == Some(SetBy::SparkDefaults)
            && (is_store_key(name) || is_catalog_key(name))
        {
            settings.set_conf(name, value, SetBy::SparkDefaults);
        }
    }
    Ok(())
}

/// A file system's class and its block size are left out, since they change a plan.
fn is_store_key(conf_name: &str) -> bool {
    let name = conf_name.strip_prefix(HADOOP_PREFIX).unwrap_or_default();
    STORE_KEY_STARTS.iter().any(|start| name.starts_with(start))
        && !name.split('.').any(|part| part == "impl")
        && !name.contains("block.size")
}

fn is_catalog_key(conf_name: &str) -> bool {
    let name = conf_name.strip_prefix(HADOOP_PREFIX).unwrap_or(conf_name);
    CATALOG_KEY_STARTS
        .iter()
        .any(|start| name.starts_with(start))
}

/// This machine's file, if it has one. Mirrors `Utils.getDefaultPropertiesFile`.
pub fn spark_defaults() -> Option<PathBuf> {
    spark_defaults_in(&spark_conf_folder()?)
}

pub fn spark_defaults_in(folder: &Path) -> Option<PathBuf> {
    Some(folder.join("spark-defaults.conf")).filter(|path| path.is_file())
}

/// Mirrors `load-spark-env.sh`, to which an empty variable is unset.
pub fn spark_conf_folder() -> Option<PathBuf> {
    spark_conf_folder_by(|name| std::env::var_os(name))
}

/// The same in another environment.
pub fn spark_conf_folder_by(variable: impl Fn(&str) -> Option<OsString>) -> Option<PathBuf> {
    let folder = |name| {
        let value = variable(name).filter(|value| !value.is_empty());
        value.map(PathBuf::from)
    };
    folder("SPARK_CONF_DIR").or_else(|| Some(folder("SPARK_HOME")?.join("conf")))
}

fn apply_bytes(bytes: &[u8], set_by: SetBy, settings: &mut Settings) -> Result<()> {
    // In UTF-16, every ASCII letter has a zero byte.
    ensure!(
        !bytes.contains(&0),
        "it is UTF-16 or not text, so Spark would read no key from it; save it as UTF-8"
    );
    // The parser drops one byte-order mark, where Java keeps it. So it gets one more to drop.
    let text = format!("{BYTE_ORDER_MARK}{}", String::from_utf8_lossy(bytes));
    let mut properties = PropertiesIter::new_with_encoding(text.as_bytes(), encoding_rs::UTF_8);
    properties.read_into(|key, value| apply_property(&key, &value, set_by, settings))?;
    Ok(())
}

fn apply_property(key: &str, value: &str, set_by: SetBy, settings: &mut Settings) {
    let Some(after_mark) = key.strip_prefix(BYTE_ORDER_MARK) else {
        // A lone word can be a secret that slipped onto a line of its own, and findings show keys.
        let is_lone_word = !key.starts_with("spark.") && value.trim_matches('=').is_empty();
        if !is_lone_word {
            settings.set_conf(key, value.trim_ascii(), set_by);
        }
        return;
    };
    // spark-submit drops every key that does not start with `spark.`. After a mark and a space, the mark alone is
    // the key, and the whole line its value.
    let meant_key = if after_mark.is_empty() {
        value.split([' ', '\t', '=', ':']).next().unwrap_or(value)
    } else {
        after_mark
    };
    if meant_key.starts_with("spark.") {
        settings.key_lost_to_byte_order_mark = Some(meant_key.to_owned());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spark::settings::{Key, SparkVersion};

    const MIN_SIZE: &str = "spark.hadoop.mapreduce.input.fileinputformat.split.minsize";

    fn read(bytes: &[u8]) -> Result<Settings> {
        let mut settings = Settings::new(SparkVersion::V4_3, 2);
        apply_bytes(bytes, SetBy::PropertiesFile, &mut settings)?;
        Ok(settings)
    }

    #[test]
    fn a_byte_order_mark_costs_the_key_that_it_stands_before() {
        for (start, is_lost) in [
            ("", false),
            ("\u{feff}", true),
            ("\u{feff}  ", true),
            ("\u{feff}\r\n", false),
            ("\u{feff}# spark.master local\n", false),
        ] {
            let text = format!("{start}{MIN_SIZE} 7\nspark.default.parallelism=9 \n");
            let settings = read(text.as_bytes()).unwrap();
            let lost_key = settings.key_lost_to_byte_order_mark.as_deref();
            assert_eq!(lost_key, is_lost.then_some(MIN_SIZE), "{start:?}");
            assert_eq!(settings.get(Key::SplitMin), (!is_lost).then_some(7));
            assert_eq!(settings.get(Key::Parallelism), Some(9));
        }
    }

    #[test]
    fn utf16_is_refused() {
        let units = "\u{feff}spark.master local".encode_utf16();
        let bytes: Vec<u8> = units.flat_map(u16::to_le_bytes).collect();
        let error = read(&bytes).unwrap_err().to_string();
        assert!(error.contains("Spark would read no key"), "{error}");
    }
}
