//! The settings that were given, each with who set it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;

use super::key_spec::{HADOOP_PREFIX, Home};
use super::key_table::Key;
use super::moment::Moment;
use super::syntax::{Syntax, Unit};
use super::version::SparkVersion;
use super::write_keys::WriteKeys;
use crate::spark::sql::Clause;
use crate::support::output::without_secrets;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SetBy {
    /// One of the files in `HADOOP_CONF_DIR`, by its name.
    SiteFile(&'static str),
    /// The file in `SPARK_CONF_DIR` or `SPARK_HOME`.
    SparkDefaults,
    PropertiesFile,
    EventLog,
    /// An event log does not hold it, but with it the plan fits the job.
    Inferred,
    /// A pasted `spark-submit` command.
    Submit,
    Conf,
    ReadOption,
    /// A flag of its own, such as `--executor-cores`.
    Flag,
    /// A key press in the explorer, or advice.
    Tuning,
}

impl SetBy {
    pub fn is_properties_file(self) -> bool {
        matches!(self, Self::SparkDefaults | Self::PropertiesFile)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::SiteFile(name) => name,
            Self::SparkDefaults => "spark-defaults.conf",
            Self::PropertiesFile => "properties file",
            Self::EventLog => "event log",
            Self::Inferred => "inferred",
            Self::Submit => "--submit",
            Self::Conf => "--conf",
            Self::ReadOption => "--option",
            Self::Flag => "a flag",
            Self::Tuning => "you, here",
        }
    }
}

/// A value that Spark cannot read. It fails only the readers that ask for it.
#[derive(Clone, Debug, PartialEq)]
pub struct BadValue {
    pub key: Key,
    pub text: String,
    /// What Spark takes instead.
    pub expected: &'static str,
}

impl BadValue {
    /// Hadoop falls back to a switch's default where Spark raises an error.
    pub fn is_ignored(&self) -> bool {
        self.key.spec().syntax == Syntax::HadoopSwitch && !self.has_variable()
    }

    /// Spark and Hadoop replace `${other.key}`, from sources that splitscope cannot see.
    pub fn has_variable(&self) -> bool {
        self.text.contains("${")
    }
}

#[derive(Clone, Debug, PartialEq)]
enum Value {
    Number(i64),
    Text(String),
    Bad(BadValue),
}

#[derive(Clone, Debug, PartialEq)]
struct Given {
    value: Value,
    set_by: SetBy,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    given: BTreeMap<Key, Given>,
    /// The keys that a properties file sets, although something may have overridden it since.
    keys_in_file: BTreeSet<Key>,
    /// What the site files set, which holds whenever nothing overrides it.
    in_site_files: Arc<BTreeMap<Key, Given>>,
    /// Who set each of `other_conf`.
    other_set_by: Arc<BTreeMap<String, SetBy>>,
    /// The `--conf` entries that are not in the table. Their values can be secrets. Tuning copies the settings
    /// for every trial, so these are shared.
    other_conf: Arc<IndexMap<String, String>>,
    other_options: Arc<IndexMap<String, String>>,
    pub version: SparkVersion,
    /// What stands in where nothing gives the cores.
    pub machine_cores: i64,
    /// Globs of file names that `combineText` keeps apart.
    pub pools: Arc<[String]>,
    /// The `where` clause of a DataFrame reader.
    pub clause: Option<Arc<Clause>>,
    /// When the job runs, which a clause can ask.
    pub now: Moment,
    /// The keys of a write to forecast.
    pub partition_by: Option<Arc<WriteKeys>>,
    /// They describe a job in an event log, which may have had its schema from a catalog or from its code.
    pub is_of_logged_job: bool,
    /// What `--properties-file` names.
    pub properties_file: Option<Arc<Path>>,
    /// The first key of a properties file that starts with a byte-order mark, which Spark therefore drops.
    pub key_lost_to_byte_order_mark: Option<String>,
}

impl Settings {
    pub fn new(version: SparkVersion, machine_cores: i64) -> Self {
        Self {
            given: BTreeMap::new(),
            keys_in_file: BTreeSet::new(),
            in_site_files: Arc::default(),
            other_set_by: Arc::default(),
            other_conf: Arc::default(),
            other_options: Arc::default(),
            version,
            machine_cores,
            pools: Arc::default(),
            clause: None,
            now: Moment::Present(0),
            partition_by: None,
            is_of_logged_job: false,
            properties_file: None,
            key_lost_to_byte_order_mark: None,
        }
    }

    /// Whether the question names columns, which only a DataFrame has.
    pub fn names_columns(&self) -> bool {
        self.clause.is_some() || self.partition_by.is_some()
    }

    /// Whether the chosen release of Spark has the key at all.
    pub fn release_has(&self, key: Key) -> bool {
        key.spec().first_version <= self.version
    }

    /// What was given, unless this release ignores it.
    fn value(&self, key: Key) -> Option<&Value> {
        let given = self.given.get(&key)?;
        self.release_has(key).then_some(&given.value)
    }

    /// The number that was given.
    pub fn get(&self, key: Key) -> Option<i64> {
        match self.value(key)? {
            Value::Number(number) => Some(*number),
            Value::Text(_) | Value::Bad(_) => None,
        }
    }

    /// The text that was given, for a key that takes no number.
    pub fn text(&self, key: Key) -> Option<&str> {
        match self.value(key)? {
            Value::Text(text) => Some(text),
            Value::Number(_) | Value::Bad(_) => None,
        }
    }

    pub fn bad_value(&self, key: Key) -> Option<&BadValue> {
        match self.value(key)? {
            Value::Bad(bad) => Some(bad),
            Value::Number(_) | Value::Text(_) => None,
        }
    }

    /// Every key that was given, in the table's order; also one that this release ignores.
    pub fn given_keys(&self) -> impl Iterator<Item = Key> {
        self.given.keys().copied()
    }

    /// `None` for a setting that is at its default.
    pub fn set_by(&self, key: Key) -> Option<SetBy> {
        Some(self.given.get(&key)?.set_by)
    }

    pub fn is_from_site_file(&self, key: Key) -> bool {
        matches!(self.set_by(key), Some(SetBy::SiteFile(_)))
    }

    /// Whether a properties file or a site file sets the key, and something has changed or unset it since.
    pub fn overrides_file(&self, key: Key) -> bool {
        if self.set_by(key).is_some_and(SetBy::is_properties_file) {
            return false;
        }
        let overrides_site_file =
            self.in_site_files.contains_key(&key) && !self.is_from_site_file(key);
        self.keys_in_file.contains(&key) || overrides_site_file
    }

    /// Whether a properties file sets a key that has since been put back to its default.
    pub fn has_unset_key_of_file(&self) -> bool {
        let is_unset = |&key| self.set_by(key).is_none() || self.is_from_site_file(key);
        self.keys_in_file.iter().any(is_unset)
    }

    /// The given number or the table's default, as Spark gets it when it asks.
    pub fn read(&self, key: Key) -> Result<Option<i64>, BadValue> {
        match self.bad_value(key) {
            Some(bad) if !bad.is_ignored() => Err(bad.clone()),
            _ => Ok(self.get(key).or(key.spec().default)),
        }
    }

    /// [`Self::read`] where unset means 0, as it does to Hadoop.
    pub fn number(&self, key: Key) -> Result<i64, BadValue> {
        Ok(self.read(key)?.unwrap_or(0))
    }

    pub fn is_on(&self, key: Key) -> Result<bool, BadValue> {
        Ok(self.number(key)? != 0)
    }

    /// Changes a setting as a key press or advice does. `None` puts it back to its default, or to a site
    /// file's value.
    pub fn set(&mut self, key: Key, value: Option<i64>) {
        if let Some(number) = value {
            self.put(key, Value::Number(number), SetBy::Tuning);
        } else if let Some(given) = self.in_site_files.get(&key) {
            self.given.insert(key, given.clone());
        } else {
            self.given.remove(&key);
        }
    }

    pub fn set_from_flag(&mut self, key: Key, number: i64) {
        self.put(key, Value::Number(number), SetBy::Flag);
    }

    #[must_use]
    pub fn with(&self, key: Key, value: i64) -> Self {
        self.with_all(&[(key, value)])
    }

    #[must_use]
    pub fn with_all(&self, changes: &[(Key, i64)]) -> Self {
        let mut settings = self.clone();
        for &(key, value) in changes {
            settings.set(key, Some(value));
        }
        settings
    }

    /// Takes a `--conf` entry or a line of a properties file as `spark-submit` does: the last value for a key wins.
    pub fn set_conf(&mut self, name: &str, text: &str, set_by: SetBy) {
        if let Some(key) = Key::from_conf(name) {
            self.set_text(key, text, set_by);
        } else {
            Arc::make_mut(&mut self.other_conf).insert(name.to_owned(), text.to_owned());
            Arc::make_mut(&mut self.other_set_by).insert(name.to_owned(), set_by);
        }
    }

    /// Takes a key by its name in Hadoop. A `spark.hadoop.` key that was set before stands.
    pub fn set_from_site_file(&mut self, name: &str, text: &str, file: &'static str) {
        if let Some(key) = Key::from_hadoop(name) {
            let given = Given {
                value: self.value_of(key, text),
                set_by: SetBy::SiteFile(file),
            };
            Arc::make_mut(&mut self.in_site_files).insert(key, given.clone());
            self.given.entry(key).or_insert(given);
            return;
        }
        let name = format!("{HADOOP_PREFIX}{name}");
        if !self.other_conf.contains_key(&name) {
            self.set_conf(&name, text, SetBy::SiteFile(file));
        }
    }

    pub fn set_option(&mut self, name: &str, text: &str) {
        if let Some(key) = Key::from_option(name) {
            self.set_text(key, text, SetBy::ReadOption);
        } else {
            let options = Arc::make_mut(&mut self.other_options);
            options.retain(|known, _| !known.eq_ignore_ascii_case(name));
            options.insert(name.to_owned(), text.to_owned());
        }
    }

    pub(super) fn clear_options(&mut self) {
        self.given
            .retain(|key, _| key.spec().home != Home::ReadOption);
        self.other_options = Arc::default();
    }

    /// Reads the text as Spark would.
    pub fn set_text(&mut self, key: Key, text: &str, set_by: SetBy) {
        self.put(key, self.value_of(key, text), set_by);
    }

    /// Whether Spark takes this text for the key.
    pub fn can_read(&self, key: Key, text: &str) -> bool {
        !matches!(self.value_of(key, text), Value::Bad(_))
    }

    /// These values are shown, and may be shortened to fit, so any secret is taken out first.
    fn value_of(&self, key: Key, text: &str) -> Value {
        let text = &*without_secrets(text);
        if key.spec().unit == Unit::Text {
            return Value::Text(text.to_owned());
        }
        self.parse(key, text).map_or_else(Value::Bad, Value::Number)
    }

    pub(super) fn parse(&self, key: Key, text: &str) -> Result<i64, BadValue> {
        let syntax = key.spec().syntax;
        syntax.parse(text, self.version).ok_or_else(|| BadValue {
            key,
            text: text.to_owned(),
            expected: syntax.expected(),
        })
    }

    fn put(&mut self, key: Key, value: Value, set_by: SetBy) {
        if set_by.is_properties_file() {
            self.keys_in_file.insert(key);
        }
        self.given.insert(key, Given { value, set_by });
    }

    /// The `--conf` entries and site files' keys that are not in the table, as `--conf` names them. Never show
    /// a value without knowing what it is.
    pub fn other_conf(&self) -> &IndexMap<String, String> {
        &self.other_conf
    }

    /// Who set one of [`Self::other_conf`].
    pub fn other_set_by(&self, name: &str) -> Option<SetBy> {
        self.other_set_by.get(name).copied()
    }

    /// Those of [`Self::other_conf`] that do not come from a site file.
    pub fn own_other_conf(&self) -> impl Iterator<Item = (&String, &String)> {
        let entries = self.other_conf.iter();
        entries.filter(|(name, _)| !matches!(self.other_set_by[*name], SetBy::SiteFile(_)))
    }

    /// The options that are not in the table, named as they were given. These too can hold secrets.
    pub fn other_options(&self) -> &IndexMap<String, String> {
        &self.other_options
    }

    pub fn other_option(&self, name: &str) -> Option<&str> {
        let mut options = self.other_options.iter();
        let (_, value) = options.find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        Some(value)
    }

    /// Turns recursion on or off for both families of readers.
    pub fn set_recursive(&mut self, is_on: bool, set_by: SetBy) {
        for key in [Key::Recursive, Key::RecursiveLookup] {
            if is_on {
                self.put(key, Value::Number(1), set_by);
            } else if self.in_site_files.contains_key(&key) {
                self.put(key, Value::Number(0), set_by);
            } else {
                self.given.remove(&key);
            }
        }
    }

    pub fn is_recursive_for_all(&self) -> bool {
        self.get(Key::Recursive) == Some(1) && self.get(Key::RecursiveLookup) == Some(1)
    }
}

/// A setting with its value as it can be given again.
pub struct Spelled {
    pub key: Key,
    pub value: String,
}

/// Each setting of the table that was given and that this release has.
pub fn spelled_settings(settings: &Settings) -> impl Iterator<Item = Spelled> {
    settings.given_keys().filter_map(|key| {
        let value = if let Some(number) = settings.get(key) {
            key.spell(number)
        } else if let Some(text) = settings.text(key) {
            text.to_owned()
        } else {
            settings.bad_value(key)?.text.clone()
        };
        Some(Spelled { key, value })
    })
}
