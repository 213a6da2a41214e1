//! The spread of a plan's partition sizes.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stats {
    pub count: usize,
    pub min: u64,
    /// Of an even count, the smaller of the middle two. With their mean, two partitions could never have a skew of 2.
    pub median: u64,
    pub max: u64,
    /// The largest partition over the median one, which counts as at least a byte. 1 where all are empty.
    pub skew: f64,
}

impl Stats {
    pub fn of(sizes: &[u64]) -> Self {
        let (Some(&min), Some(&max)) = (sizes.iter().min(), sizes.iter().max()) else {
            return Self {
                skew: 1.0,
                ..Self::default()
            };
        };
        let median = median_between(min, max, sizes);
        Self {
            count: sizes.len(),
            min,
            median,
            max,
            skew: (max as f64 / median.max(1) as f64).max(1.0),
        }
    }

    /// The spread of tasks' rows. Empty tasks count towards the median only where more than half are empty.
    pub fn of_rows(rows: &[u64]) -> Self {
        let all = Self::of(rows);
        if all.min > 0 {
            return all;
        }
        let with_rows: Vec<u64> = rows.iter().copied().filter(|&count| count > 0).collect();
        if 2 * with_rows.len() < rows.len() {
            return all;
        }
        Self {
            count: all.count,
            min: all.min,
            ..Self::of(&with_rows)
        }
    }

    /// How many rounds of tasks the partitions take.
    pub fn waves(&self, cores: i64) -> u64 {
        (self.count as u64).div_ceil(cores.max(1) as u64)
    }
}

/// The lowest value that half of the sizes do not exceed. A search needs no copy of a million sizes, as sorting would.
fn median_between(mut low: u64, mut high: u64, sizes: &[u64]) -> u64 {
    while low < high {
        let middle = low.midpoint(high);
        let not_above = sizes.iter().filter(|&&size| size <= middle).count();
        if 2 * not_above >= sizes.len() {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    low
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_of_an_even_count_is_the_smaller_of_the_middle_two() {
        assert_eq!(
            Stats::of(&[90, 10, 40, 20]),
            Stats {
                count: 4,
                min: 10,
                median: 20,
                max: 90,
                skew: 4.5
            }
        );
        assert_eq!(Stats::of(&[45, 80, 35]).median, 45);
        assert_eq!(
            Stats::of(&[0, 0]),
            Stats {
                count: 2,
                skew: 1.0,
                ..Stats::default()
            }
        );
        assert_eq!(Stats::of(&[1; 5]).waves(2), 3);
    }

    #[test]
    fn the_median_is_the_middle_of_the_sorted_sizes() {
        let all = [7, u64::MAX, 0, 7, 1 << 40, 8, u64::MAX, u64::MAX - 1, 0, 6];
        for start in 0..all.len() {
            for end in start + 1..=all.len() {
                let sizes = &all[start..end];
                let mut sorted = sizes.to_vec();
                sorted.sort_unstable();
                assert_eq!(Stats::of(sizes).median, sorted[(sorted.len() - 1) / 2]);
            }
        }
    }

    #[test]
    fn empty_tasks_count_towards_the_median_only_where_they_are_most() {
        let some_empty = Stats::of_rows(&[0, 0, 10, 20, 80]);
        assert_eq!((some_empty.min, some_empty.median), (0, 20));
        assert_eq!(Stats::of_rows(&[0, 80]).median, 80);
        assert_eq!(Stats::of_rows(&[0, 0, 80]).median, 0);
    }
}
