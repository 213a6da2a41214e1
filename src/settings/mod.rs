//! Everything besides the files that a plan depends on.

mod effective;
mod given;
mod reader;
mod syntax;
mod table;

pub use effective::DEFAULT_NODES;
pub use given::Given;
pub use reader::Reader;
pub use syntax::parse_size;
pub use table::{HADOOP_PREFIX, Home, Key, Unit};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum SparkVersion {
    V3_5,
    #[default]
    V4_3,
}

impl SparkVersion {
    pub fn name(self) -> &'static str {
        match self {
            Self::V3_5 => "3.5",
            Self::V4_3 => "4.3",
        }
    }
}

/// A value that Spark cannot read. It fails only the readers that ask for it.
#[derive(Clone, Debug, PartialEq)]
pub struct BadValue {
    pub key: Key,
    pub text: String,
    pub expected: &'static str,
}

impl BadValue {
    /// Hadoop falls back to a switch's default where Spark raises an error.
    pub fn is_ignored(&self) -> bool {
        (self.key.spec().home, self.key.spec().unit) == (Home::Hadoop, Unit::Switch)
    }
}

/// Options that hold a path or a glob instead of a number.
pub const PATH_GLOB_FILTER: &str = "pathGlobFilter";
pub const BASE_PATH: &str = "basePath";

#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    values: [Option<i64>; Key::ALL.len()],
    pub bad_values: Vec<BadValue>,
    /// What a properties file set, which may have been changed since.
    in_file: Vec<(Key, Option<i64>)>,
    pub version: SparkVersion,
    /// What stands in for `--cores`.
    pub machine_cores: i64,
    pub pools: Vec<String>,
    /// `--conf` entries that are not in the table.
    pub other_conf: Vec<(String, String)>,
    /// `--option` entries that are not in the table.
    pub other_options: Vec<(String, String)>,
}

impl Settings {
    pub fn new(version: SparkVersion, machine_cores: i64) -> Self {
        Self {
            values: [None; Key::ALL.len()],
            bad_values: vec![],
            in_file: vec![],
            version,
            machine_cores,
            pools: vec![],
            other_conf: vec![],
            other_options: vec![],
        }
    }

    /// The value that was given.
    pub fn get(&self, key: Key) -> Option<i64> {
        self.values[key as usize]
    }

    pub fn set(&mut self, key: Key, value: Option<i64>) {
        self.values[key as usize] = value;
        self.bad_values.retain(|bad| bad.key != key);
    }

    pub fn with(&self, key: Key, value: i64) -> Self {
        self.with_all(&[(key, value)])
    }

    pub fn with_all(&self, changes: &[(Key, i64)]) -> Self {
        let mut changed = self.clone();
        changes
            .iter()
            .for_each(|&(key, value)| changed.set(key, Some(value)));
        changed
    }

    /// The given value or the table's default, as Spark gets it when it asks.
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

    pub fn bad_value(&self, key: Key) -> Option<&BadValue> {
        self.bad_values.iter().find(|bad| bad.key == key)
    }

    /// Takes a `--conf` entry as `spark-submit` does: the last value for a key wins.
    pub fn set_conf(&mut self, name: &str, value: &str) {
        match Key::from_conf(name) {
            Some(key) => self.set_text(key, value),
            None => replace(&mut self.other_conf, name, value, |known| known == name),
        }
    }

    /// Takes an entry of a properties file.
    pub fn set_default(&mut self, name: &str, value: &str) {
        self.set_conf(name, value);
        self.in_file
            .extend(Key::from_conf(name).map(|key| (key, self.get(key))));
    }

    /// Whether the value is still the file's. `None` where no properties file sets the key.
    pub fn is_as_in_file(&self, key: Key) -> Option<bool> {
        self.in_file
            .iter()
            .rfind(|(known, _)| *known == key)
            .map(|&(_, value)| value == self.get(key))
    }

    pub fn set_option(&mut self, name: &str, value: &str) {
        match Key::from_option(name) {
            Some(key) => self.set_text(key, value),
            None => replace(&mut self.other_options, name, value, |known| {
                known.eq_ignore_ascii_case(name)
            }),
        }
    }

    fn set_text(&mut self, key: Key, text: &str) {
        let value = key.parse_as_spark(text, self.version);
        self.set(key, value.ok());
        if let Err(expected) = value {
            self.bad_values.push(BadValue {
                key,
                text: text.to_owned(),
                expected,
            });
        }
    }

    pub fn other_conf(&self, name: &str) -> Option<&str> {
        self.other_conf
            .iter()
            .find(|(known, _)| known == name)
            .map(|(_, value)| value.as_str())
    }

    pub fn other_option(&self, name: &str) -> Option<&str> {
        self.other_options
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.as_str())
    }

    /// Turns recursion on or off for both families of readers.
    pub fn set_recursive(&mut self, on: bool) {
        for key in [Key::Recursive, Key::RecursiveLookup] {
            self.set(key, on.then_some(1));
        }
    }

    pub fn is_recursive_for_all(&self) -> bool {
        [Key::Recursive, Key::RecursiveLookup]
            .iter()
            .all(|&key| self.get(key) == Some(1))
    }
}

fn replace(
    entries: &mut Vec<(String, String)>,
    name: &str,
    value: &str,
    is_same: impl Fn(&str) -> bool,
) {
    entries.retain(|(known, _)| !is_same(known));
    entries.push((name.to_owned(), value.to_owned()));
}
