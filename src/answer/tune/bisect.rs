//! Searching along one setting's values for the point at which something changes.

/// Two values with that point between them. Either may be the higher.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bracket {
    pub before: i64,
    pub past: i64,
}

impl Bracket {
    /// The roundest value near the middle, or `None` once the two are neighbours.
    pub fn middle(self) -> Option<i64> {
        let width = self.before.abs_diff(self.past) as i64;
        if width <= 1 {
            return None;
        }
        let margin = (width / 4).max(1);
        let lowest = self.before.min(self.past) + margin;
        let highest = self.before.max(self.past) - margin;
        let mut roundest_first = (0..62).rev().map(|power| highest >> power << power);
        roundest_first.find(|&value| value >= lowest)
    }

    pub fn is_within_a_percent(self) -> bool {
        self.before.abs_diff(self.past) <= self.past.unsigned_abs() / 100
    }

    pub fn narrow_to(&mut self, middle: i64, is_past: bool) {
        if is_past {
            self.past = middle;
        } else {
            self.before = middle;
        }
    }

    /// The value nearest to `before` that is past the point.
    pub fn first_past(mut self, mut is_past: impl FnMut(i64) -> bool) -> i64 {
        while let Some(middle) = self.middle() {
            self.narrow_to(middle, is_past(middle));
        }
        self.past
    }
}

/// Moves from `start` toward `end`, doubling or halving, until `is_past`.
pub fn gallop(start: i64, end: i64, mut is_past: impl FnMut(i64) -> bool) -> Option<Bracket> {
    let mut before = start;
    while before != end {
        // Far from any plan's scale, longer strides save dozens of trials.
        let smaller = start.unsigned_abs().min(before.unsigned_abs());
        let is_far = before.abs_diff(start) / 16 > smaller;
        let factor = if is_far { 4 } else { 2 };
        let next = if end > before {
            before.max(0).saturating_mul(factor).clamp(before + 1, end)
        } else {
            (before / factor).clamp(end, before - 1)
        };
        if is_past(next) {
            return Some(Bracket { before, past: next });
        }
        before = next;
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_point_is_found_from_either_side() {
        for edge in [2, 3, 1000, 36_909_876, 1 << 59] {
            let is_above = |value| value >= edge;
            let bracket = gallop(1, 1 << 60, is_above).unwrap();
            assert_eq!(bracket.first_past(is_above), edge);

            let is_below = |value| value < edge;
            let bracket = gallop(1 << 60, 1, is_below).unwrap();
            assert_eq!(bracket.first_past(is_below), edge - 1);
        }
        assert_eq!(gallop(5, 99, |_| false), None);
    }
}
