//! The result against one setting's value.

use super::bisect::{boundary, gallop};
use super::{WORK, cost};
use crate::cancel::Cancel;
use crate::plan::{Planner, Stats};
use crate::settings::{Key, Reader, Settings, Unit};
use crate::text::MIB;

const MOST_POINTS: i64 = 48;

pub struct Point {
    pub value: i64,
    /// `None` where there is no plan.
    pub stats: Option<Stats>,
}

pub struct Sweep {
    pub reader: Reader,
    pub key: Key,
    /// `None` while the setting is unset.
    pub current: Option<i64>,
    /// In rising order of value.
    pub points: Vec<Point>,
}

impl Sweep {
    pub fn run(
        planner: &Planner,
        reader: Reader,
        settings: &Settings,
        key: Key,
        cancel: &Cancel,
    ) -> Self {
        let current = settings.on(&planner.tree.listing).value(key);
        let plan_now = planner.plan(reader, settings, cancel).ok();
        let mut values: Vec<i64> = match key.spec().unit {
            Unit::Switch => vec![0, 1],
            Unit::Text => vec![],
            Unit::Count => {
                // The other count settings take effect near the count that the plan has now.
                let is_about_partitions = matches!(
                    key,
                    Key::MinPartitions | Key::SqlMinPartitions | Key::SqlMaxPartitions
                );
                let count = plan_now.filter(|_| is_about_partitions).map_or(0, |plan| {
                    plan.partition_count().min(MOST_POINTS as usize) as i64
                });
                let last = current.unwrap_or(0).max(count).saturating_mul(2).max(16);
                let points = last.min(MOST_POINTS);
                (0..points)
                    .map(|point| {
                        1 + (i128::from(last - 1) * i128::from(point) / i128::from(points - 1))
                            as i64
                    })
                    .collect()
            }
            Unit::Size => {
                let natural = plan_now
                    .map(|plan| plan.formula.size_limit().unwrap_or(plan.inputs.bytes / 4) as i64);
                let power = current
                    .filter(|&size| size > 0)
                    .or(natural)
                    .unwrap_or(MIB as i64)
                    .max(1)
                    .ilog2();
                (power.saturating_sub(4)..=(power + 4).min(60))
                    .flat_map(|power| [1 << power, 3 << power >> 1])
                    .collect()
            }
        };
        values.extend(current);
        values.retain(|value| key.spec().range.contains(value));
        values.sort_unstable();
        values.dedup();
        let point = |value| Point {
            value,
            stats: planner
                .plan(reader, &settings.with(key, value), cancel)
                .ok()
                .map(|plan| Stats::of(plan.sizes())),
        };
        Self {
            reader,
            key,
            current,
            points: values
                .into_iter()
                .take_while(|_| !cancel.is_requested())
                .map(point)
                .collect(),
        }
    }
}

/// The nearest value above or below the current one that gives another partition count.
///
/// Counts are tried one by one while that is cheap, since the result is not monotonic; then the steps double.
pub fn next_change(
    planner: &Planner,
    reader: Reader,
    settings: &Settings,
    key: Key,
    up: bool,
    cancel: &Cancel,
) -> Option<i64> {
    let mut spent = 0;
    let mut count_with = |settings: &Settings| {
        let plan = planner.plan(reader, settings, cancel).ok();
        spent += cost(plan.as_ref());
        (plan.map(|plan| plan.partition_count()), spent)
    };
    let (now, _) = count_with(settings);
    let (lowest, highest) = (*key.spec().range.start(), *key.spec().range.end());
    let (end, step) = if up { (highest, 1) } else { (lowest, -1) };
    // An unset maximum is like a very high one, and an unset minimum like a very low one.
    let unset = if matches!(key, Key::SplitMax | Key::SqlMaxPartitions) {
        highest + 1
    } else {
        lowest - 1
    };
    let mut same = settings
        .on(&planner.tree.listing)
        .value(key)
        .filter(|&value| value != 0 || lowest == 0)
        .unwrap_or(unset);
    let has_room = |value: i64| if up { value < end } else { value > end };
    while key.spec().unit != Unit::Size && has_room(same) && !cancel.is_requested() {
        let (count, spent) = count_with(&settings.with(key, same + step));
        same += step;
        if count != now {
            return Some(same);
        }
        if spent > WORK {
            break;
        }
    }
    let mut differs =
        |value| cancel.is_requested() || count_with(&settings.with(key, value)).0 != now;
    let (same, different) = has_room(same).then(|| gallop(same, end, &mut differs))??;
    Some(boundary(same, different, |value| Some(differs(value))).1)
}
