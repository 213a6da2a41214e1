//! Settings that a table's property stands behind. Mirrors Iceberg's `SparkConfParser`.

use std::collections::BTreeMap;

use super::given::{BadValue, Settings};
use super::key_table::Key;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ValueSource {
    /// A read option or a `--conf` key.
    Given(Key),
    /// The table's property of this name.
    Table(&'static str),
    Default,
    /// Iceberg worked it out from the size of the scan.
    Adaptive,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SourcedValue {
    pub value: i64,
    pub source: ValueSource,
}

impl Key {
    /// The `--conf` key that counts where this read option is not given.
    pub fn session_key(self) -> Option<Self> {
        (self == Self::IcebergSplitSize).then_some(Self::IcebergSessionSplitSize)
    }
}

impl Settings {
    /// An option wins over the session's key, that over the table's property, and that over the default.
    pub fn over_table(
        &self,
        key: Key,
        properties: &BTreeMap<String, String>,
    ) -> Result<SourcedValue, BadValue> {
        let spec = key.spec();
        for given in [Some(key), key.session_key()].into_iter().flatten() {
            self.read(given)?;
            if let Some(value) = self.get(given) {
                let source = ValueSource::Given(given);
                return Ok(SourcedValue { value, source });
            }
        }
        if let Some(name) = spec.table_property
            && let Some(text) = properties.get(name)
        {
            return Ok(SourcedValue {
                value: self.parse(key, text)?,
                source: ValueSource::Table(name),
            });
        }
        Ok(SourcedValue {
            value: spec.default.unwrap_or(0),
            source: ValueSource::Default,
        })
    }

    /// Mirrors `SQLConf.numShufflePartitions`.
    pub fn shuffle_partitions(&self) -> Result<i64, BadValue> {
        if self.is_on(Key::AdaptiveExecution)?
            && self.is_on(Key::CoalescePartitions)?
            && let Some(count) = self.read(Key::InitialShufflePartitions)?
        {
            return Ok(count);
        }
        self.number(Key::ShufflePartitions)
    }

    /// The tasks that Iceberg's adaptive split size aims for. Mirrors `SparkReadConf.splitParallelism`.
    pub fn iceberg_parallelism(&self) -> Result<i64, BadValue> {
        let default = self.parallelism()?.max(self.shuffle_partitions()?);
        Ok(self.read(Key::IcebergParallelism)?.unwrap_or(default))
    }
}
