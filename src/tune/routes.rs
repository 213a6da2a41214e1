//! The ways in which each reader can be turned.

use crate::settings::{Key, Reader, Settings};

/// Hadoop reserves room for minPartitions splits, so much more than this exhausts a driver.
pub const MOST_MIN_PARTITIONS: i64 = 40_000_000;

/// Fix some settings, then search along one.
pub struct Route {
    pub fixed: Vec<(Key, i64)>,
    pub key: Key,
    /// Tried only if the routes before it miss the goal.
    pub is_fallback: bool,
}

impl Route {
    /// Whether a higher value tends to make more partitions. Counts do, and sizes make fewer.
    pub fn raises_count(&self) -> bool {
        self.key.spec().unit == crate::settings::Unit::Count
    }
}

/// `wanted` is about how many partitions the goal takes.
pub fn of(reader: Reader, settings: &Settings, total_bytes: u64, wanted: i64) -> Vec<Route> {
    use Key::*;
    let first = |key| Route {
        fixed: vec![],
        key,
        is_fallback: false,
    };
    let fallback = |fixed: &[(Key, i64)], key| Route {
        fixed: fixed.to_vec(),
        key,
        is_fallback: true,
    };
    // A neutral value, unlike unsetting, also overrides a defaults file.
    let freed = |keys: &[Key]| -> Vec<_> {
        keys.iter()
            .filter_map(|&key| {
                settings
                    .get(key)
                    .and(Some(key).zip(key.spec().neutral_value))
            })
            .collect()
    };
    let (no_minimums, no_cap) = (freed(&[MinPerNode, MinPerRack]), freed(&[SqlMaxPartitions]));
    let everything = total_bytes.clamp(1 << 30, 1 << 59).next_power_of_two() as i64;
    let mut routes = match reader {
        Reader::TextFile => vec![
            first(MinPartitions),
            fallback(&[], SplitMin),
            fallback(&freed(&[SplitMin]), MinPartitions),
            // With the goal out of the way, split.minsize reaches every size between two goals.
            fallback(
                &[(
                    MinPartitions,
                    wanted.saturating_mul(2).min(MOST_MIN_PARTITIONS),
                )],
                SplitMin,
            ),
        ],
        Reader::WholeTextFiles => vec![first(MinPartitions), fallback(&no_minimums, MinPartitions)],
        Reader::CombineText => vec![first(SplitMax), fallback(&no_minimums, SplitMax)],
        Reader::BinaryFiles => vec![
            first(MinPartitions),
            first(FilesMaxBytes),
            fallback(&[], FilesOpenCost),
            fallback(&[(FilesMaxBytes, everything)], MinPartitions),
            fallback(&[(FilesOpenCost, everything)], FilesMaxBytes),
            fallback(
                &[&no_minimums[..], &[(FilesOpenCost, everything)]].concat(),
                FilesMaxBytes,
            ),
        ],
        _ => vec![
            first(SqlMaxBytes),
            first(SqlMinPartitions),
            first(SqlMaxPartitions),
            fallback(
                &[&no_cap[..], &[(SqlMinPartitions, 1)]].concat(),
                SqlMaxBytes,
            ),
            fallback(
                &[&no_cap[..], &[(SqlOpenCost, 0), (SqlMinPartitions, 1)]].concat(),
                SqlMaxBytes,
            ),
        ],
    };
    let mut seen = vec![];
    routes.retain(|route| {
        let is_new = !seen.contains(&(route.fixed.clone(), route.key));
        seen.push((route.fixed.clone(), route.key));
        is_new
    });
    routes
}
