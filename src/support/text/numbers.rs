//! Sizes and counts as people read them.

use humansize::{BINARY, format_size};

pub const KIB: u64 = 1 << 10;
pub const MIB: u64 = 1 << 20;
pub const GIB: u64 = 1 << 30;

/// `1.5 MiB`.
pub fn size(bytes: u64) -> String {
    format_size(bytes, BINARY.decimal_places(1))
}

/// Spark takes negative sizes in several settings.
pub fn signed_size(bytes: i64) -> String {
    let sign = if bytes < 0 { "-" } else { "" };
    format!("{sign}{}", size(bytes.unsigned_abs()))
}

/// `1,572,864 B`.
pub fn exact_size(bytes: u64) -> String {
    format!("{} B", grouped(bytes))
}

/// Two sizes that a rule compares, in exact bytes where rounding would make them look equal.
pub fn compared_sizes(left: u64, right: u64) -> (String, String) {
    // A size just below 40 MiB is shown as `40.0 MiB`.
    let as_read = |bytes| size(bytes).replace(".0 ", " ");
    if left != right && as_read(left) == as_read(right) {
        (exact_size(left), exact_size(right))
    } else {
        (size(left), size(right))
    }
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// The ending of a noun that is counted.
pub fn plural(count: u64) -> &'static str {
    if count == 1 { "" } else { "s" }
}

/// `1 file`, `2,000 files`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), plural(count))
}

/// `now`, `40 s ago` or `3 h ago`.
pub fn time_ago(seconds: u64) -> String {
    match seconds {
        0 => "now".to_owned(),
        1..180 => format!("{seconds} s ago"),
        180..10_800 => format!("{} min ago", seconds / 60),
        10_800..259_200 => format!("{} h ago", seconds / 3_600),
        _ => format!("{} days ago", seconds / 86_400),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_that_round_alike_are_shown_exactly() {
        assert_eq!(
            compared_sizes(40 * MIB - 1, 40 * MIB),
            ("41,943,039 B".into(), "41,943,040 B".into())
        );
        assert_eq!(
            compared_sizes(15 * MIB, 40 * MIB),
            ("15 MiB".into(), "40 MiB".into())
        );
    }
}
