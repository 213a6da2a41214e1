//! The settings that were given, each with who set it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexMap;

use super::syntax::{Syntax, Unit};
use super::table::Key;
use super::version::SparkVersion;
use crate::filter::Clause;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SetBy {
    PropertiesFile,
    Conf,
    ReadOption,
    /// A flag of its own, such as `--executor-cores`.
    Flag,
    /// A key press in the explorer, or advice.
    Tuning,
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
    /// The first key of a properties file that starts with a byte-order mark, which Spark therefore drops.
    pub key_lost_to_byte_order_mark: Option<String>,
}

impl Settings {
    pub fn new(version: SparkVersion, machine_cores: i64) -> Self {
        Self {
            given: BTreeMap::new(),
            keys_in_file: BTreeSet::new(),
            other_conf: Arc::default(),
            other_options: Arc::default(),
            version,
            machine_cores,
            pools: Arc::default(),
            clause: None,
            key_lost_to_byte_order_mark: None,
        }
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

    /// Whether a properties file sets the key, and something has changed or unset it since.
    pub fn overrides_file(&self, key: Key) -> bool {
        self.keys_in_file.contains(&key) && self.set_by(key) != Some(SetBy::PropertiesFile)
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

    /// Changes a setting as a key press or advice does. `None` puts it back to its default.
    pub fn set(&mut self, key: Key, value: Option<i64>) {
        if let Some(number) = value {
            self.put(key, Value::Number(number), SetBy::Tuning);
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

    /// Reads the text as Spark would.
    pub fn set_text(&mut self, key: Key, text: &str, set_by: SetBy) {
        let value = if key.spec().unit == Unit::Text {
            Value::Text(text.to_owned())
        } else {
            self.parse(key, text).map_or_else(Value::Bad, Value::Number)
        };
        self.put(key, value, set_by);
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
        if set_by == SetBy::PropertiesFile {
            self.keys_in_file.insert(key);
        }
        self.given.insert(key, Given { value, set_by });
    }

    /// The `--conf` entries that are not in the table. Never show a value without knowing what it is.
    pub fn other_conf(&self) -> &IndexMap<String, String> {
        &self.other_conf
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
            } else {
                self.given.remove(&key);
            }
        }
    }

    pub fn is_recursive_for_all(&self) -> bool {
        self.get(Key::Recursive) == Some(1) && self.get(Key::RecursiveLookup) == Some(1)
    }
}
