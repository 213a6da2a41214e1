//! Casts to Spark's number types, rounding, and numbers as Java prints them.
//!
//! A cast gives `None` where the value does not fit: in ANSI mode that is an error, and otherwise null.

use super::value::{DataType, Decimal, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Rounding {
    /// A half goes away from zero.
    HalfUp,
    HalfEven,
    Floor,
    Ceiling,
}

/// The divisor is not 0.
pub fn rounded_quotient(dividend: i128, divisor: i128, rounding: Rounding) -> i128 {
    let (quotient, remainder) = (dividend / divisor, (dividend % divisor).abs());
    let sign = dividend.signum() * divisor.signum();
    let to_next = divisor.abs() - remainder;
    let goes_away_from_zero = match rounding {
        Rounding::HalfUp => remainder >= to_next,
        Rounding::HalfEven => remainder > to_next || (remainder == to_next && quotient % 2 != 0),
        Rounding::Floor => remainder > 0 && sign < 0,
        Rounding::Ceiling => remainder > 0 && sign > 0,
    };
    quotient + sign * i128::from(goes_away_from_zero)
}

/// With at most so many digits after the point. Below 0, that many before the point are zeros.
pub fn rounded(number: Decimal, places: i64, rounding: Rounding) -> Option<Decimal> {
    let Ok(dropped) = u32::try_from(i64::from(number.scale) - places) else {
        return Some(number);
    };
    let kept = rounded_quotient(number.digits, 10_i128.checked_pow(dropped)?, rounding);
    let zeros = dropped.saturating_sub(number.scale);
    Some(Decimal {
        digits: kept.checked_mul(10_i128.pow(zeros))?,
        scale: places.max(0) as u32,
    })
}

/// Outside ANSI mode the high bits are dropped, as in Java.
pub fn wrapped_integer(number: i128, bits: u32, is_ansi: bool) -> Option<Value> {
    let unused_bits = i128::BITS - bits;
    let wrapped = (number << unused_bits) >> unused_bits;
    (wrapped == number || !is_ansi).then(|| Value::integer(wrapped as i64))
}

/// Java stops at the ends of a `long` or an `int`, makes 0 of NaN, and reaches the narrower types through an `int`.
pub fn double_to_integer(number: f64, bits: u32, is_ansi: bool) -> Option<Value> {
    let whole: i64 = if bits == i64::BITS {
        number as i64
    } else {
        (number as i32).into()
    };
    #[expect(clippy::float_cmp, reason = "Spark too compares them as doubles")]
    let is_in_range = whole as f64 == number.trunc();
    wrapped_integer(whole.into(), bits, is_ansi).filter(|_| is_in_range || !is_ansi)
}

/// Text never wraps round. Outside ANSI mode a fraction is dropped. Mirrors `UTF8String.toLong`.
pub fn parse_integer(text: &str, bits: u32, is_ansi: bool) -> Option<Value> {
    let number = match text.split_once('.') {
        None => text.parse().ok()?,
        Some((_, fraction)) if is_ansi || !is_digits(fraction) => return None,
        Some(("" | "+" | "-", _)) => 0,
        Some((whole, _)) => whole.parse().ok()?,
    };
    wrapped_integer(number, bits, true)
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Java lets a number end in `d` or `f`.
pub fn parse_floating(text: &str, to: DataType) -> Option<f64> {
    let number = text
        .strip_suffix(['d', 'D', 'f', 'F'])
        .filter(|rest| !rest.ends_with(char::is_alphabetic))
        .unwrap_or(text);
    if to == DataType::Float {
        // Going through a double would round twice.
        number.parse::<f32>().ok().map(f64::from)
    } else {
        number.parse().ok()
    }
}

/// Halves round away from zero. It works on the text, which can have more digits than any decimal.
///
/// Mirrors `Decimal.fromString` and `changePrecision`.
pub fn parse_decimal(text: &str, precision: u32, scale: u32) -> Option<Decimal> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (number, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let written = format!("{whole}{fraction}");
    if written.is_empty() || !is_digits(&written) {
        return None;
    }
    let significant = written.trim_start_matches('0');
    let shift = i64::from(exponent.parse::<i32>().ok()?) - fraction.len() as i64 + i64::from(scale);
    let kept = significant.len() as i64 + shift;
    if significant.is_empty() || kept < 0 {
        return Some(Decimal { digits: 0, scale });
    }
    if kept > precision.into() {
        return None;
    }
    let values = significant.bytes().map(|digit| i128::from(digit - b'0'));
    let mut values = values.chain(std::iter::repeat(0));
    let kept_values = values.by_ref().take(kept as usize);
    let truncated = kept_values.fold(0, |digits, value| digits * 10 + value);
    let rounded = truncated + i128::from(values.next()? >= 5);
    let sign = if text.starts_with('-') { -1 } else { 1 };
    (rounded < 10_i128.pow(precision)).then_some(Decimal {
        digits: sign * rounded,
        scale,
    })
}

/// Outside ANSI mode a number below a millionth has an exponent, as in `BigDecimal.toString`.
pub fn decimal_text(number: Decimal, is_ansi: bool) -> String {
    let digits = number.digits.unsigned_abs().to_string();
    let exponent = digits.len() as i64 - 1 - i64::from(number.scale);
    if is_ansi || exponent >= -6 {
        return number.to_string();
    }
    let sign = if number.digits < 0 { "-" } else { "" };
    let (first, rest) = digits.split_at(1);
    let point = if rest.is_empty() { "" } else { "." };
    format!("{sign}{first}{point}{rest}E{exponent}")
}

/// Mirrors `Float.toString` and `Double.toString` of Java 17.
pub fn floating_text(number: f64, data_type: DataType) -> String {
    let is_float = data_type == DataType::Float;
    if !number.is_finite() {
        return number.to_string().replace("inf", "Infinity");
    }
    let shortest = if number.fract() == 0.0 && number.abs() < i64::MAX as f64 && number != 0.0 {
        format!("{:E}", significant_part(number as i64, is_float))
    } else if is_float {
        format!("{:E}", number as f32)
    } else {
        format!("{number:E}")
    };
    let (digits, exponent) = shortest.split_once('E').expect("it has an exponent");
    let exponent: i32 = exponent.parse().expect("that is a number");
    let after_point = digits.split_once('.').map_or(0, |(_, rest)| rest.len());
    if (-3..7).contains(&exponent) {
        // Of two texts that are equally near, Java takes the even one, as Rust does only where it is given the length.
        let places = (after_point as i32 - exponent).max(1) as usize;
        format!("{number:.places$}")
    } else if after_point == 0 {
        format!("{digits}.0E{exponent}")
    } else {
        shortest
    }
}

/// Of a whole number, Java 17 prints more digits than it takes to tell the number from its neighbours.
///
/// Mirrors `FloatingDecimal.developLongDigits`.
fn significant_part(number: i64, is_float: bool) -> i128 {
    let exact_bits = if is_float {
        f32::MANTISSA_DIGITS
    } else {
        f64::MANTISSA_DIGITS
    };
    let size = i128::from(number).abs();
    let inexact_bits = size.ilog2().saturating_sub(exact_bits + 1);
    let unit = 10_i128.pow((1_u64 << inexact_bits).ilog10());
    i128::from(number.signum()) * ((size + unit / 2) / unit * unit)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The texts are Java 17's.
    #[test]
    fn floats_and_doubles_print_as_in_java() {
        for (text, as_float, as_double) in [
            ("0.1", "0.1", "0.1"),
            ("0.001", "0.001", "0.001"),
            ("-0.0001", "-1.0E-4", "-1.0E-4"),
            ("-0.0", "-0.0", "-0.0"),
            ("1585283.25", "1585283.2", "1585283.25"),
            ("9999999", "9999999.0", "9999999.0"),
            ("10000000", "1.0E7", "1.0E7"),
            ("123456789", "1.23456792E8", "1.23456789E8"),
            ("2147483648", "2.14748365E9", "2.147483648E9"),
            ("1.5e300", "Infinity", "1.5E300"),
        ] {
            let printed = |to| floating_text(parse_floating(text, to).unwrap(), to);
            assert_eq!(printed(DataType::Float), as_float);
            assert_eq!(printed(DataType::Double), as_double);
        }
    }

    #[test]
    fn a_decimal_is_rounded_and_must_then_fit() {
        for (text, expected) in [
            ("1.25", Some("1.3")),
            ("-.05", Some("-0.1")),
            ("0.005", Some("0.0")),
            ("0e999999", Some("0.0")),
            ("9.9e1", Some("99.0")),
            ("99.95", None),
            ("1e2147483647", None),
            ("1.2.3", None),
        ] {
            let rounded = parse_decimal(text, 3, 1).map(|number| number.to_string());
            assert_eq!(rounded.as_deref(), expected, "{text}");
        }
    }
}
