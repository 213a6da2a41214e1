//! All that is true of one setting: a row of the table.

use std::ops::RangeInclusive;

use super::reader::Reader;
use super::syntax::{Syntax, Unit};
use super::version::SparkVersion;

pub const HADOOP_PREFIX: &str = "spark.hadoop.";
/// The largest count that Spark takes.
pub(super) const MAX_COUNT: i64 = i32::MAX as i64;
/// 1 EiB.
pub(super) const MAX_SIZE: i64 = 1 << 60;

/// How a setting is given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Home {
    /// A flag of splitscope's own.
    Flag,
    /// A Hadoop key, which reaches Spark behind `spark.hadoop.`.
    Hadoop,
    Spark,
    /// An option of a DataFrame reader.
    ReadOption,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Support {
    Modelled,
    /// It changes Spark's plan in a way that splitscope does not follow, so any value but the default is refused.
    Refused,
}

pub struct KeySpec {
    /// Its short name on the screen.
    pub label: &'static str,
    pub home: Home,
    pub name: &'static str,
    /// Older names that still work.
    pub aliases: &'static [&'static str],
    pub(super) syntax: Syntax,
    pub unit: Unit,
    /// Where Spark has one that depends on nothing else.
    pub default: Option<i64>,
    /// For a setting with no default, the value that does what leaving it unset does.
    pub neutral_value: Option<i64>,
    /// The values that stepping and sweeping stay within.
    pub range: RangeInclusive<i64>,
    pub(super) is_used_by: fn(Reader) -> bool,
    /// Earlier releases ignore it.
    pub first_version: SparkVersion,
    pub support: Support,
    /// The cores follow from such settings when `--cores` is not given.
    pub(super) describes_cluster: bool,
    /// The property of an Iceberg table that counts where the setting is not given.
    pub table_property: Option<&'static str>,
}

impl KeySpec {
    /// A modelled setting of every reader and release, labelled by the last word of its name.
    pub(super) fn new(home: Home, name: &'static str, syntax: Syntax) -> Self {
        let unit = syntax.unit();
        let range = match unit {
            Unit::Count => 1..=MAX_COUNT,
            Unit::Size => 1..=MAX_SIZE,
            Unit::Switch => 0..=1,
            Unit::Text => 0..=0,
        };
        Self {
            label: name.rsplit(['.', '-']).next().unwrap_or(name),
            home,
            name,
            aliases: &[],
            syntax,
            unit,
            default: (unit == Unit::Switch).then_some(0),
            neutral_value: None,
            range,
            is_used_by: |_| true,
            first_version: SparkVersion::V3_3,
            support: Support::Modelled,
            describes_cluster: false,
            table_property: None,
        }
    }

    pub(super) fn label(mut self, label: &'static str) -> Self {
        self.label = label;
        self
    }

    pub(super) fn aliases(mut self, aliases: &'static [&'static str]) -> Self {
        self.aliases = aliases;
        self
    }

    pub(super) fn default(mut self, value: u64) -> Self {
        self.default = Some(value.cast_signed());
        self
    }

    pub(super) fn neutral(mut self, value: i64) -> Self {
        self.neutral_value = Some(value);
        self
    }

    pub(super) fn range(mut self, range: RangeInclusive<i64>) -> Self {
        self.range = range;
        self
    }

    pub(super) fn used_by(mut self, is_used_by: fn(Reader) -> bool) -> Self {
        self.is_used_by = is_used_by;
        self
    }

    pub(super) fn since(mut self, version: SparkVersion) -> Self {
        self.first_version = version;
        self
    }

    pub(super) fn property(mut self, name: &'static str) -> Self {
        self.table_property = Some(name);
        self
    }

    pub(super) fn refused(mut self) -> Self {
        self.support = Support::Refused;
        self
    }
}
