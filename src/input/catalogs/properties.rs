//! The settings that describe a catalog. Their values can be secrets, so nothing here has `Debug`.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use crate::input::stores::given::{hadoop_key, with_variable};
use crate::spark::files::Location;
use crate::spark::settings::{Key, Settings};

/// What `spark.sql.catalog.NAME.*` says.
#[derive(Clone, Default)]
pub struct CatalogProperties {
    /// `spark.sql.catalog.NAME`.
    pub key: String,
    values: BTreeMap<String, String>,
}

impl CatalogProperties {
    pub fn of(catalog: &str, settings: &Settings) -> Self {
        let key = catalog_key(catalog);
        let mut values = BTreeMap::new();
        for (name, value) in settings.other_conf() {
            if let Some(name) = name.strip_prefix(&format!("{key}."))
                && let Some(value) = with_variable(value)
            {
                values.insert(name.to_owned(), value);
            }
        }
        Self { key, values }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.values.get(name).map(String::as_str)
    }

    /// Those whose names start so, by the rest of their names.
    pub fn below<'a>(&'a self, start: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        let entries = self.values.iter();
        entries.filter_map(move |(name, value)| Some((name.strip_prefix(start)?, value.as_str())))
    }
}

pub fn catalog_key(catalog: &str) -> String {
    format!("spark.sql.catalog.{catalog}")
}

pub fn spark_key(settings: &Settings, name: &str) -> Option<String> {
    with_variable(settings.other_conf().get(name)?)
}

/// A key of `hive-site.xml`, in any of the ways in which Spark takes one. Mirrors `HiveClientImpl.newHiveConf`.
pub fn hive_key(settings: &Settings, name: &str) -> Option<String> {
    spark_key(settings, name)
        .or_else(|| spark_key(settings, &format!("spark.{name}")))
        .or_else(|| hadoop_key(settings, name))
}

/// Where a catalog's path leads. Its path is absolute, and on this machine it has no scheme.
pub fn qualified(path: &str, settings: &Settings) -> Result<Location> {
    let given = Location::parse(path);
    ensure!(
        given.scheme.is_some() || given.path.starts_with('/'),
        "the catalog gives \"{given}\" for a location, which is no absolute path"
    );
    let path = given.absolute_path();
    let store = match settings.text(Key::DefaultFileSystem) {
        Some(default) if given.scheme.is_none() => Location::parse(default),
        _ => given,
    };
    Ok(match store.scheme.as_deref() {
        None | Some("file") => Location {
            path,
            ..Location::default()
        },
        Some(_) => Location { path, ..store },
    })
}
