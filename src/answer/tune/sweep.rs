//! The result against one setting's value.

use super::balance::{Balance, UnknownRows};
use super::bisect::gallop;
use super::tuner::{Change, Tuner};
use crate::spark::plan::{Plan, Stats};
use crate::spark::settings::{Key, Reader, Rule, Unit};
use crate::support::text::MIB;

const MOST_POINTS: i64 = 48;
const FEWEST_POINTS: i64 = 16;
/// How often a sweep halves and doubles a size.
const DOUBLINGS: u32 = 4;

#[derive(Clone, Copy)]
pub struct Point {
    pub value: i64,
    /// `None` where there is no plan.
    pub stats: Option<Stats>,
    pub balance: Balance,
}

impl Point {
    pub fn has_same_result(&self, other: &Self) -> bool {
        self.stats == other.stats && self.balance == other.balance
    }
}

pub struct Sweep {
    pub reader: Reader,
    pub key: Key,
    /// `None` while the setting is unset.
    pub current: Option<i64>,
    /// In rising order of value. There are none for a key that takes text, or that the release lacks.
    pub points: Vec<Point>,
    /// Why some points' balance is unknown.
    pub unknown_rows: Option<UnknownRows>,
}

impl Sweep {
    /// Around the value in force.
    pub fn of(tuner: &Tuner, key: Key) -> Self {
        Self::of_values(tuner, key, values(tuner, key, tuner.current(key)))
    }

    pub fn around(tuner: &Tuner, key: Key, value: i64) -> Self {
        Self::of_values(tuner, key, values(tuner, key, Some(value)))
    }

    fn of_values(tuner: &Tuner, key: Key, values: Vec<i64>) -> Self {
        let mut points: Vec<Point> = vec![];
        let mut unknown_rows = None;
        // For each point that has a plan, its place and its balance if rows are left aside.
        let mut by_sizes = vec![];
        for value in values {
            if tuner.cancel.is_requested() {
                break;
            }
            let point = tuner.run(&[Change::new(key, value)], |plan| {
                let rows = tuner.rows_from(tuner.index(plan).as_deref(), plan);
                let balance = Balance::of(plan, rows.as_ref());
                if balance == Balance::Unknown && unknown_rows.is_none() {
                    unknown_rows = tuner.unknown_row_groups(plan);
                }
                by_sizes.push((points.len(), Balance::of(plan, None)));
                Point {
                    value,
                    stats: Some(Stats::of(plan.sizes())),
                    balance,
                }
            });
            points.push(point.unwrap_or(Point {
                value,
                stats: None,
                balance: Balance::Bytes,
            }));
        }
        // A table's log gives the rows only of the plans that split no file, and one chart cannot mix two measures.
        if by_sizes
            .iter()
            .any(|&(place, _)| points[place].balance.rows().is_none())
        {
            for (place, balance) in by_sizes {
                points[place].balance = balance;
            }
        }
        Self {
            reader: tuner.reader,
            key,
            current: tuner.current(key),
            points,
            unknown_rows,
        }
    }

    /// Of the reader's main setting, or of minPartitionNum, or Hive's block size, where only that one changes the plan.
    pub fn of_default_key(tuner: &Tuner) -> Self {
        let main = Self::of(tuner, tuner.reader.formula_keys()[0]);
        let second_key = match tuner.reader.rule() {
            Rule::Pack => Some(Key::SqlMinPartitions),
            _ => tuner.reader.is_hive().then_some(Key::BlockSize),
        };
        let second = second_key
            .filter(|_| main.is_flat())
            .map(|key| Self::of(tuner, key));
        second.filter(|second| !second.is_flat()).unwrap_or(main)
    }

    fn is_flat(&self) -> bool {
        self.points.chunk_by(Point::has_same_result).count() <= 1
    }

    pub fn has_rows(&self) -> bool {
        self.points
            .iter()
            .any(|point| point.balance.rows().is_some())
    }
}

fn values(tuner: &Tuner, key: Key, current: Option<i64>) -> Vec<i64> {
    if !tuner.settings.release_has(key) {
        return vec![];
    }
    let plan = tuner.now.ok();
    let mut values = match key.spec().unit {
        Unit::Text => vec![],
        Unit::Switch => vec![0, 1],
        Unit::Count => counts(key, current, plan),
        Unit::Size => sizes(current, plan),
    };
    values.extend(current);
    values.retain(|value| key.spec().range.contains(value));
    values.sort_unstable();
    values.dedup();
    values
}

/// Evenly from 1 to twice the current value.
fn counts(key: Key, current: Option<i64>, plan: Option<&Plan>) -> Vec<i64> {
    let mut middle = current.unwrap_or(0);
    // These take effect near the count that the plan has now, whatever their own value.
    if matches!(
        key,
        Key::MinPartitions | Key::SqlMinPartitions | Key::SqlMaxPartitions
    ) {
        let partitions = plan.map_or(0, Plan::partition_count) as i64;
        middle = middle.max(partitions.min(MOST_POINTS));
    }
    let last = middle.saturating_mul(2).max(FEWEST_POINTS);
    let gaps = last.min(MOST_POINTS) - 1;
    let value_at = |point| 1 + (i128::from(last - 1) * i128::from(point) / i128::from(gaps)) as i64;
    (0..=gaps).map(value_at).collect()
}

/// Powers of two around the current value, and the values halfway between them.
fn sizes(current: Option<i64>, plan: Option<&Plan>) -> Vec<i64> {
    let middle = match (current, plan) {
        (Some(size @ 1..), _) => size as u64,
        (_, Some(plan)) => plan.size_limit().unwrap_or(plan.inputs.bytes / 4),
        (_, None) => MIB,
    };
    let middle_power = middle.max(1).ilog2();
    let mut sizes = vec![];
    for power in middle_power.saturating_sub(DOUBLINGS)..=(middle_power + DOUBLINGS).min(60) {
        let size = 1 << power;
        sizes.extend([size, size + size / 2]);
    }
    sizes
}

/// The nearest value above or below the current one that gives another partition count.
///
/// Counts are tried one by one while that is cheap, since the result is not monotonic; then the steps double.
pub fn next_change(tuner: &Tuner, key: Key, is_up: bool) -> Option<i64> {
    if key.spec().unit == Unit::Text || !tuner.settings.release_has(key) {
        return None;
    }
    let count_now = tuner.now.ok().map(Plan::partition_count);
    let differs = |value| {
        let count = tuner.run(&[Change::new(key, value)], Plan::partition_count);
        tuner.cancel.is_requested() || count.ok() != count_now
    };

    let range = &key.spec().range;
    let end = if is_up { *range.end() } else { *range.start() };
    let step = if is_up { 1 } else { -1 };
    let has_room = |value: i64| if is_up { value < end } else { value > end };
    let mut same = start_of_jump(tuner, key);
    while key.spec().unit != Unit::Size && has_room(same) && tuner.spare_work() > 0 {
        same += step;
        if differs(same) {
            return Some(same);
        }
    }
    if !has_room(same) {
        return None;
    }
    Some(gallop(same, end, differs)?.first_past(differs))
}

/// An unset maximum is like a very high one, and an unset minimum like a very low one.
fn start_of_jump(tuner: &Tuner, key: Key) -> i64 {
    let range = &key.spec().range;
    match tuner.current(key) {
        // Hadoop takes 0 for "unset".
        Some(value) if value != 0 || range.contains(&0) => value,
        _ if matches!(key, Key::SplitMax | Key::SqlMaxPartitions) => range.end() + 1,
        _ => range.start() - 1,
    }
}
