//! Finding a setting by its name, and reading and writing its values.

use strum::VariantArray;

use super::key_spec::{HADOOP_PREFIX, Home, KeySpec};
use super::key_table::{Key, SPECS};
use super::syntax::{Unit, parse_switch};
use super::typed::{parse_count, parse_size};
use crate::spark::files::FileSystem;
use crate::support::text::signed_size;

impl Key {
    /// The options that choose a table's version.
    pub const TIME_TRAVEL: [Self; 6] = [
        Self::VersionAsOf,
        Self::TimestampAsOf,
        Self::Branch,
        Self::Tag,
        Self::SnapshotId,
        Self::AsOfTimestamp,
    ];

    /// Whether it bears on which version of a table is read, which happens before any plan.
    pub fn chooses_version(self) -> bool {
        Self::TIME_TRAVEL.contains(&self) || self == Self::DeltaRetentionCheck
    }

    pub fn spec(self) -> &'static KeySpec {
        &SPECS[self as usize]
    }

    pub fn label(self) -> &'static str {
        self.spec().label
    }

    /// The name as it is typed: a flag, a `--conf` key or an option.
    pub fn full_name(self) -> String {
        let spec = self.spec();
        if spec.home == Home::Hadoop {
            format!("{HADOOP_PREFIX}{}", spec.name)
        } else {
            spec.name.to_owned()
        }
    }

    /// Whether it is given with `--conf`.
    pub fn is_conf(self) -> bool {
        matches!(self.spec().home, Home::Hadoop | Home::Spark)
    }

    /// Whether it sets the block size that some file system reports.
    pub fn is_store_block_size(self) -> bool {
        let name = Some(self.spec().name);
        let mut file_systems = FileSystem::all().iter();
        file_systems.any(|file_system| file_system.block_size_key == name)
    }

    /// Whether it is one of those from which the cores follow when `--cores` is not given.
    pub fn describes_cluster(self) -> bool {
        self.spec().describes_cluster
    }

    pub fn from_conf(name: &str) -> Option<Self> {
        match name.strip_prefix(HADOOP_PREFIX) {
            Some(name) => Self::from_hadoop(name),
            // Spark also passes on `spark.hive.NAME` as `hive.NAME`.
            None if name.starts_with("spark.hive.") => Self::from_hadoop(&name["spark.".len()..]),
            None => Self::find(Home::Spark, |own| own == name),
        }
    }

    /// By its name in Hadoop, without Spark's prefix.
    pub fn from_hadoop(name: &str) -> Option<Self> {
        Self::find(Home::Hadoop, |own| own == name)
    }

    /// Spark takes options in any letter case.
    pub fn from_option(name: &str) -> Option<Self> {
        Self::find(Home::ReadOption, |own| own.eq_ignore_ascii_case(name))
    }

    fn find(home: Home, is_named: impl Fn(&str) -> bool) -> Option<Self> {
        Self::VARIANTS.iter().copied().find(|key| {
            let spec = key.spec();
            let mut aliases = spec.aliases.iter().copied();
            spec.home == home && (is_named(spec.name) || aliases.any(&is_named))
        })
    }

    /// Reads a number from one of our flags, or typed in the explorer.
    pub fn parse(self, text: &str) -> Result<i64, String> {
        let spec = self.spec();
        let value = match spec.unit {
            Unit::Size => parse_size(text)?,
            Unit::Count => parse_count(text)?,
            Unit::Switch => parse_on_or_off(text.trim())?,
            Unit::Text => return Err(format!("{} is not a number", spec.label)),
        };
        let lowest = if self == Self::MinPartitions {
            // Each of Spark's readers has its own answer to a negative one.
            i32::MIN.into()
        } else if spec.home == Home::Hadoop {
            0
        } else {
            *spec.range.start()
        };
        let highest = *spec.range.end();
        if !(lowest..=highest).contains(&value) {
            let lowest = self.show(lowest);
            return Err(format!(
                "it must be from {lowest} to {}",
                self.show(highest)
            ));
        }
        Ok(value)
    }

    /// The value for people.
    pub fn show(self, value: i64) -> String {
        match self.spec().unit {
            Unit::Count | Unit::Text => value.to_string(),
            Unit::Size => signed_size(value),
            Unit::Switch if value == 0 => "off".to_owned(),
            Unit::Switch => "on".to_owned(),
        }
    }

    /// The exact value, as Spark or our flag takes it.
    pub fn spell(self, value: i64) -> String {
        self.spec().syntax.spell(value)
    }
}

fn parse_on_or_off(text: &str) -> Result<i64, String> {
    match text.to_ascii_lowercase().as_str() {
        "on" => Ok(1),
        "off" => Ok(0),
        other => parse_switch(other).ok_or_else(|| format!("\"{text}\" is not on or off")),
    }
}
