//! The ways in which each reader's count can be changed.

use super::goal::Goal;
use super::tuner::Change;
use crate::spark::settings::{Effective, Key, MaxSizeFrom, Reader, Rule, Settings, Unit};
use crate::support::text::GIB;

/// Hadoop reserves room for minPartitions splits, so much more than this exhausts a driver.
pub const MOST_MIN_PARTITIONS: i64 = 40_000_000;

/// Fix some settings, then search along one.
#[derive(PartialEq)]
pub struct Route {
    pub fixed: Vec<Change>,
    pub key: Key,
}

impl Route {
    fn along(key: Key) -> Self {
        Self { fixed: vec![], key }
    }

    fn with(mut self, key: Key, value: i64) -> Self {
        self.fixed.push(Change::new(key, value));
        self
    }

    /// Takes a given setting out of play. A neutral value, unlike unsetting, also overrides a properties file.
    fn without(self, key: Key, settings: &Settings) -> Self {
        match (settings.get(key), key.spec().neutral_value) {
            (Some(_), Some(neutral)) => self.with(key, neutral),
            _ => self,
        }
    }

    fn without_minimums(self, settings: &Settings) -> Self {
        self.without(Key::MinPerNode, settings)
            .without(Key::MinPerRack, settings)
    }

    pub fn changes_at(&self, value: i64) -> Vec<Change> {
        let mut changes = self.fixed.clone();
        changes.push(Change::new(self.key, value));
        changes
    }

    /// Whether a higher value tends to make more partitions. Counts do, and sizes make fewer.
    pub fn raises_count(&self) -> bool {
        self.key.spec().unit == Unit::Count
    }
}

/// The routes that change one everyday setting, the most usual first.
pub fn usual(reader: Reader, settings: &Settings, goal: Goal) -> Vec<Route> {
    let keys: &[Key] = match reader.rule() {
        Rule::Cut | Rule::Combine(MaxSizeFrom::MinPartitions) => &[Key::MinPartitions],
        Rule::Combine(MaxSizeFrom::SharePerCore) => &[Key::MinPartitions, Key::FilesMaxBytes],
        Rule::Combine(MaxSizeFrom::SplitMax) => &[Key::SplitMax],
        Rule::Bins => &[Key::IcebergSplitSize],
        // A cap on the count would give the session's larger reads partitions of any size.
        Rule::Pack if !matches!(goal, Goal::Partitions(_)) => {
            &[Key::SqlMaxBytes, Key::SqlMinPartitions]
        }
        Rule::Pack => &[
            Key::SqlMaxBytes,
            Key::SqlMinPartitions,
            Key::SqlMaxPartitions,
        ],
    };
    let in_release = keys.iter().filter(|&&key| settings.release_has(key));
    in_release.map(|&key| Route::along(key)).collect()
}

/// For Hive's reader, which takes no minPartitions. They are tried in this order while the goal is missed.
pub fn of_hive(
    reader: Reader,
    settings: &Settings,
    effective: Effective,
    total_bytes: u64,
) -> Vec<Route> {
    if reader == Reader::HiveOrc {
        let across_blocks =
            Route::along(Key::SplitMax).with(Key::SplitMin, all_the_data(total_bytes));
        return vec![Route::along(Key::SplitMax), across_blocks];
    }
    let by_count = (!effective.has_local_master()).then_some(Key::JobMaps);
    // A store's block size is only a number that it reports, but it holds for the session's other reads too.
    let smaller = by_count.into_iter().chain(effective.block_size_key());
    let mut routes = vec![Route::along(Key::SplitMin)];
    routes.extend(smaller.map(|key| Route::along(key).without(Key::SplitMin, settings)));
    routes
}

fn all_the_data(total_bytes: u64) -> i64 {
    total_bytes.clamp(GIB, 1 << 59).next_power_of_two() as i64
}

/// What to try, in this order, while the goal is missed. `wanted` is about how many partitions the goal takes.
pub fn fallbacks(reader: Reader, settings: &Settings, total_bytes: u64, wanted: i64) -> Vec<Route> {
    let all_the_data = all_the_data(total_bytes);
    let twice_wanted = wanted.saturating_mul(2).min(MOST_MIN_PARTITIONS);
    match reader.rule() {
        Rule::Cut => vec![
            Route::along(Key::SplitMin),
            Route::along(Key::MinPartitions).without(Key::SplitMin, settings),
            // With the total over minPartitions out of the way, split.minsize can give every size.
            Route::along(Key::SplitMin).with(Key::MinPartitions, twice_wanted),
        ],
        Rule::Combine(MaxSizeFrom::MinPartitions) => {
            vec![Route::along(Key::MinPartitions).without_minimums(settings)]
        }
        Rule::Combine(MaxSizeFrom::SplitMax) => {
            vec![Route::along(Key::SplitMax).without_minimums(settings)]
        }
        Rule::Bins => vec![Route::along(Key::IcebergSplitSize).with(Key::IcebergOpenCost, 0)],
        Rule::Combine(MaxSizeFrom::SharePerCore) => {
            let by_size_alone =
                || Route::along(Key::FilesMaxBytes).with(Key::FilesOpenCost, all_the_data);
            vec![
                Route::along(Key::FilesOpenCost),
                Route::along(Key::MinPartitions).with(Key::FilesMaxBytes, all_the_data),
                by_size_alone(),
                by_size_alone().without_minimums(settings),
            ]
        }
        Rule::Pack => {
            let by_size_alone = || {
                Route::along(Key::SqlMaxBytes)
                    .without(Key::SqlMaxPartitions, settings)
                    .with(Key::SqlMinPartitions, 1)
            };
            vec![by_size_alone(), by_size_alone().with(Key::SqlOpenCost, 0)]
        }
    }
}
