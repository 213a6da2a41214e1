//! The spread of a plan's partition sizes.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stats {
    pub count: usize,
    pub min: u64,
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
        // The median of an even count lies between the two middle sizes.
        let mut reordered = sizes.to_vec();
        let (smaller, &mut upper_middle, _) = reordered.select_nth_unstable(sizes.len() / 2);
        let mut lower_middle = upper_middle;
        if sizes.len().is_multiple_of(2) {
            lower_middle = smaller.iter().max().copied().unwrap_or(upper_middle);
        }
        let exact_median = (lower_middle as f64).midpoint(upper_middle as f64);
        let skew = (max as f64 / exact_median.max(1.0)).max(1.0);
        Self {
            count: sizes.len(),
            min,
            median: lower_middle.midpoint(upper_middle),
            max,
            skew,
        }
    }

    /// How many rounds of tasks the partitions take.
    pub fn waves(&self, cores: i64) -> u64 {
        (self.count as u64).div_ceil(cores.max(1) as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_of_an_even_count_lies_between_the_middle_two() {
        assert_eq!(
            Stats::of(&[90, 10, 40, 20]),
            Stats {
                count: 4,
                min: 10,
                median: 30,
                max: 90,
                skew: 3.0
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
}
