//! Searching along one setting's values.

/// Moves from `start` toward `end`, doubling or halving, until `is_past`. Returns the values before and at that point.
pub fn gallop(start: i64, end: i64, mut is_past: impl FnMut(i64) -> bool) -> Option<(i64, i64)> {
    let mut before = start;
    while before != end {
        // Far from any plan's scale, longer strides save dozens of trials.
        let factor =
            if before.abs_diff(start) / 16 > start.unsigned_abs().min(before.unsigned_abs()) {
                4
            } else {
                2
            };
        let value = if end > before {
            before
                .max(0)
                .saturating_mul(factor)
                .max(before + 1)
                .min(end)
        } else {
            (before / factor).min(before - 1).max(end)
        };
        if is_past(value) {
            return Some((before, value));
        }
        before = value;
    }
    None
}

/// Narrows two values until they are neighbours, or `is_past` gives `None`.
pub fn boundary(
    mut before: i64,
    mut past: i64,
    mut is_past: impl FnMut(i64) -> Option<bool>,
) -> (i64, i64) {
    while before.abs_diff(past) > 1 {
        let middle = roundest_near_middle(before.min(past), before.max(past));
        match is_past(middle) {
            Some(true) => past = middle,
            Some(false) => before = middle,
            None => break,
        }
    }
    (before, past)
}

/// Advice reads better as `64m` than as `67100231`, so trials are round where they can be.
fn roundest_near_middle(low: i64, high: i64) -> i64 {
    let margin = ((high - low) / 4).max(1);
    let (low, high) = (low + margin, high - margin);
    (0..62)
        .rev()
        .map(|power| high >> power << power)
        .find(|&value| value >= low)
        .unwrap_or(low)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_boundary_is_found_from_either_side() {
        for edge in [2, 3, 1000, 36_909_876, 1 << 59] {
            let (before, past) = gallop(1, 1 << 60, |value| value >= edge).unwrap();
            assert_eq!(
                boundary(before, past, |value| Some(value >= edge)),
                (edge - 1, edge)
            );
            let (before, past) = gallop(1 << 60, 1, |value| value < edge).unwrap();
            assert_eq!(
                boundary(before, past, |value| Some(value < edge)),
                (edge, edge - 1)
            );
        }
        assert_eq!(gallop(5, 99, |_| false), None);
    }
}
