//! Numbers as people type them into our own flags and prompts, which are more forgiving than Spark.

use std::borrow::Cow;
use std::num::IntErrorKind;

use super::syntax::bytes_in;

/// `1000`, `1,000`, `1_000` or `1 000`.
pub fn parse_count(text: &str) -> Result<i64, String> {
    let text = text.trim();
    match without_separators(text).parse() {
        Ok(count) => Ok(count),
        Err(error) => match error.kind() {
            IntErrorKind::PosOverflow | IntErrorKind::NegOverflow => {
                Err(format!("{text} has too many digits"))
            }
            _ => Err(format!("\"{text}\" is not a whole number")),
        },
    }
}

/// `64m`, `64 MiB`, `1.5g` or bytes. Only bytes may be in groups, since `1,500g` could mean 1.5.
pub fn parse_size(text: &str) -> Result<i64, String> {
    let text = text.trim();
    size_of(&without_separators(text)).ok_or_else(|| {
        format!("\"{text}\" is not a size; write 64m, 64MiB or a number of bytes, up to 1 EiB")
    })
}

fn size_of(text: &str) -> Option<i64> {
    let is_in_number = |byte: &u8| byte.is_ascii_digit() || *byte == b'.';
    let (number, unit) = text.split_at(text.bytes().take_while(is_in_number).count());
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let unit_bytes = bytes_in(unit.trim_start(), &["", "b", "i", "ib"])?;
    if unit_bytes == 1 && !fraction.is_empty() {
        return None;
    }
    let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
    let divisor = 10_i128.checked_pow(fraction.len() as u32)?;
    i64::try_from(digits.checked_mul(unit_bytes.into())? / divisor).ok()
}

/// Joins digits that stand in groups of three. Any other text comes back as it is.
fn without_separators(text: &str) -> Cow<'_, str> {
    let groups: Vec<&str> = text.split([',', '_', ' ', '\u{a0}', '\u{202f}']).collect();
    let is_digits = |group: &&str| group.bytes().all(|byte| byte.is_ascii_digit());
    let is_grouped = (1..=3).contains(&groups[0].len())
        && groups[1..].iter().all(|group| group.len() == 3)
        && groups.iter().all(is_digits);
    if is_grouped {
        Cow::Owned(groups.concat())
    } else {
        Cow::Borrowed(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_take_units_fractions_and_bytes() {
        for (text, bytes) in [
            ("64m", 64 << 20),
            ("64MiB", 64 << 20),
            ("64 MB", 64 << 20),
            ("1.5k", 1536),
            ("77", 77),
            ("65 536", 65_536),
            ("134,217,728", 128 << 20),
        ] {
            assert_eq!(parse_size(text), Ok(bytes), "{text}");
        }
        for text in [
            "", "m", "1.5", "-1", "1x", "1é", "9000p", "1.2.3k", "6 4m", "1,5g", "1,500g",
        ] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn counts_take_groups_of_three_digits_only() {
        for text in ["1000", "1,000", "1_000", "1 000"] {
            assert_eq!(parse_count(text), Ok(1000), "{text}");
        }
        for text in ["1,00", "10,0000", ",100", "1.000"] {
            assert!(parse_count(text).is_err(), "{text}");
        }
    }
}
