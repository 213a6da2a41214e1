//! Spark SQL's types and values, as far as filters need them.

use std::cmp::Ordering;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DataType {
    /// The type of `NULL`, and of a key whose every value is null.
    Null,
    Boolean,
    /// TINYINT, SMALLINT, INT or BIGINT.
    Integer {
        bits: u32,
    },
    Decimal,
    Float,
    Double,
    Date,
    Timestamp,
    /// A timestamp with no time zone.
    TimestampNtz,
    Time,
    String,
    /// Its values are [`Value::Exact`].
    Interval(IntervalKind),
    /// Binary, a struct, an array or the like, which can only be tested for null.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum IntervalKind {
    /// Years and months. Its value counts months.
    Months,
    /// Whole days, which leave a date a date. Its value counts microseconds.
    Days,
    /// Days to seconds. Its value counts microseconds.
    DayTime,
    /// What `make_interval` gives. Its value holds months, days and microseconds side by side.
    Calendar,
}

impl DataType {
    pub const INT: Self = Self::Integer { bits: 32 };
    pub const BIGINT: Self = Self::Integer { bits: 64 };

    /// By its name in SQL or in a table's schema, in any letter case.
    pub fn named(name: &str) -> Self {
        let name = name.to_ascii_lowercase();
        let without_arguments = name.split('(').next().unwrap_or_default();
        match without_arguments.trim() {
            "boolean" => Self::Boolean,
            "tinyint" | "byte" => Self::Integer { bits: 8 },
            "smallint" | "short" => Self::Integer { bits: 16 },
            "int" | "integer" => Self::INT,
            "bigint" | "long" => Self::BIGINT,
            "decimal" | "dec" | "numeric" => Self::Decimal,
            "float" | "real" => Self::Float,
            "double" => Self::Double,
            "date" => Self::Date,
            "timestamp" | "timestamp_ltz" => Self::Timestamp,
            "timestamp_ntz" => Self::TimestampNtz,
            "time" => Self::Time,
            "string" | "varchar" | "char" => Self::String,
            _ => Self::Other,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Null => "VOID",
            Self::Boolean => "BOOLEAN",
            Self::Integer { bits: 8 } => "TINYINT",
            Self::Integer { bits: 16 } => "SMALLINT",
            Self::Integer { bits: 32 } => "INT",
            Self::Integer { .. } => "BIGINT",
            Self::Decimal => "DECIMAL",
            Self::Float => "FLOAT",
            Self::Double => "DOUBLE",
            Self::Date => "DATE",
            Self::Timestamp => "TIMESTAMP",
            Self::TimestampNtz => "TIMESTAMP_NTZ",
            Self::Time => "TIME",
            Self::String => "STRING",
            Self::Interval(IntervalKind::Months) => "INTERVAL YEAR TO MONTH",
            Self::Interval(IntervalKind::Days) => "INTERVAL DAY",
            Self::Interval(IntervalKind::DayTime) => "INTERVAL DAY TO SECOND",
            Self::Interval(IntervalKind::Calendar) => "INTERVAL",
            Self::Other => "a complex or binary type",
        }
    }

    pub fn is_exact_number(self) -> bool {
        matches!(self, Self::Integer { .. } | Self::Decimal)
    }

    pub fn is_number(self) -> bool {
        self.is_exact_number() || matches!(self, Self::Float | Self::Double)
    }

    pub fn has_date(self) -> bool {
        matches!(self, Self::Date | Self::Timestamp | Self::TimestampNtz)
    }
}

/// What the type `DECIMAL(precision, scale)` has in brackets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DecimalSize {
    pub precision: u32,
    pub scale: u32,
}

impl DecimalSize {
    /// `None` if Spark has no such type.
    pub fn new(precision: u32, scale: u32) -> Option<Self> {
        (scale <= precision && precision <= Decimal::MAX_PRECISION)
            .then_some(Self { precision, scale })
    }

    /// Mirrors `DecimalType.forType`.
    pub fn of_integer(bits: u32) -> Self {
        let precision = match bits {
            8 => 3,
            16 => 5,
            32 => 10,
            _ => 20,
        };
        Self {
            precision,
            scale: 0,
        }
    }

    /// The digits before the point.
    pub fn whole_digits(self) -> u32 {
        self.precision - self.scale
    }
}

/// `digits` × 10 ^ −`scale`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decimal {
    pub digits: i128,
    pub scale: u32,
}

impl Decimal {
    /// Spark's limit on the digits of a decimal.
    pub const MAX_PRECISION: u32 = 38;

    /// Takes a sign, a point and an exponent, as `java.math.BigDecimal` does.
    pub fn parse(text: &str) -> Option<Self> {
        let (number, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        if !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let mut digits: i128 = format!("{whole}{fraction}").parse().ok()?;
        let scale = fraction.len() as i64 - i64::from(exponent.parse::<i32>().ok()?);
        if scale < 0 {
            digits = digits.checked_mul(10_i128.checked_pow(scale.unsigned_abs() as u32)?)?;
        }
        let scale = u32::try_from(scale.max(0)).ok()?;
        let fits = digits.unsigned_abs() < 10_u128.pow(Self::MAX_PRECISION);
        (fits && scale <= Self::MAX_PRECISION).then_some(Self { digits, scale })
    }

    pub fn whole(digits: i128) -> Self {
        Self { digits, scale: 0 }
    }

    /// The least that holds it.
    pub fn size(self) -> DecimalSize {
        let digits = self.digits.unsigned_abs().checked_ilog10().unwrap_or(0) + 1;
        DecimalSize {
            precision: digits.max(self.scale),
            scale: self.scale,
        }
    }

    /// The same number with zeros added. `None` if it has more digits after the point, or they do not fit.
    pub fn with_scale(self, scale: u32) -> Option<Self> {
        let factor = 10_i128.checked_pow(scale.checked_sub(self.scale)?)?;
        let digits = self.digits.checked_mul(factor)?;
        Some(Self { digits, scale })
    }

    /// Rounded towards zero.
    pub fn whole_part(self) -> i128 {
        self.digits / 10_i128.pow(self.scale)
    }

    fn compare(self, other: Self) -> Ordering {
        if self.scale == other.scale {
            return self.digits.cmp(&other.digits);
        }
        // The parts are compared apart, since a common scale could overflow.
        let scale = self.scale.max(other.scale);
        let fraction = |number: Self| {
            number.digits % 10_i128.pow(number.scale) * 10_i128.pow(scale - number.scale)
        };
        let by_whole_part = self.whole_part().cmp(&other.whole_part());
        by_whole_part.then_with(|| fraction(self).cmp(&fraction(other)))
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.scale == 0 {
            return write!(formatter, "{}", self.digits);
        }
        let sign = if self.digits < 0 { "-" } else { "" };
        let whole = self.whole_part().unsigned_abs();
        let fraction = self.digits.unsigned_abs() % 10_u128.pow(self.scale);
        let width = self.scale as usize;
        write!(formatter, "{sign}{whole}.{fraction:0width$}")
    }
}

/// A constant of a clause, a partition's value, or a bound in a file's statistics.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Value<Text = String> {
    #[default]
    Null,
    Boolean(bool),
    /// An integer of any width, or a decimal.
    Exact(Decimal),
    /// A float too.
    Double(f64),
    /// Days since 1970.
    Date(i32),
    /// Microseconds since 1970; with no time zone, as if in UTC.
    Timestamp(i64),
    /// Microseconds since midnight.
    Time(i64),
    String(Text),
}

/// A value that borrows its text, so that testing a million files allocates nothing.
pub type ValueRef<'a> = Value<&'a str>;

impl<Text> Value<Text> {
    pub fn integer(number: i64) -> Self {
        Self::wide_integer(number.into())
    }

    pub fn wide_integer(digits: i128) -> Self {
        Self::Exact(Decimal::whole(digits))
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn is_nan(&self) -> bool {
        matches!(self, Self::Double(number) if number.is_nan())
    }

    /// The same value, with any text held in another way.
    pub fn map_text<'a, Other>(&'a self, map: impl FnOnce(&'a Text) -> Other) -> Value<Other> {
        match self {
            Self::Null => Value::Null,
            Self::Boolean(is_true) => Value::Boolean(*is_true),
            Self::Exact(number) => Value::Exact(*number),
            Self::Double(number) => Value::Double(*number),
            Self::Date(days) => Value::Date(*days),
            Self::Timestamp(time) => Value::Timestamp(*time),
            Self::Time(time) => Value::Time(*time),
            Self::String(text) => Value::String(map(text)),
        }
    }

    pub fn as_integer(&self) -> Option<i64> {
        match self {
            Self::Exact(number) if number.scale == 0 => i64::try_from(number.digits).ok(),
            _ => None,
        }
    }
}

impl<Text: AsRef<str>> Value<Text> {
    pub fn borrowed(&self) -> ValueRef<'_> {
        self.map_text(AsRef::as_ref)
    }

    pub fn owned(&self) -> Value {
        self.map_text(|text| text.as_ref().to_owned())
    }
}

impl<Text: Ord> Value<Text> {
    /// `None` if either is null, or if they are of different kinds.
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        Some(match (self, other) {
            (Self::Boolean(a), Self::Boolean(b)) => a.cmp(b),
            (Self::Exact(a), Self::Exact(b)) => a.compare(*b),
            // In Spark, NaN equals itself and is above every number.
            (Self::Double(a), Self::Double(b)) => {
                a.partial_cmp(b).unwrap_or(a.is_nan().cmp(&b.is_nan()))
            }
            (Self::Date(a), Self::Date(b)) => a.cmp(b),
            (Self::Timestamp(a), Self::Timestamp(b)) | (Self::Time(a), Self::Time(b)) => a.cmp(b),
            (Self::String(a), Self::String(b)) => a.cmp(b),
            _ => return None,
        })
    }

    /// As `compare`, but -0.0 is below 0.0, as it is to Java's `Double.compare`.
    pub fn compare_as_java(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Double(a), Self::Double(b)) if !a.is_nan() && !b.is_nan() => {
                Some(a.total_cmp(b))
            }
            _ => self.compare(other),
        }
    }

    /// Unlike `=`, it holds between two nulls, and not between -0.0 and 0.0.
    pub fn is_identical_to(&self, other: &Self) -> bool {
        (self.is_null() && other.is_null()) || self.compare_as_java(other) == Some(Ordering::Equal)
    }
}

/// In rising order, and each once.
pub fn sorted_distinct(mut values: Vec<Value>) -> Vec<Value> {
    values.sort_by(|one, other| one.compare_as_java(other).unwrap_or(Ordering::Equal));
    values.dedup();
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_compare_by_value_whatever_their_scale() {
        let rising = ["-2", "-1.50", "-0.25", "0", "0.05", "1.25", "1e3"];
        let numbers = rising.map(|text| Decimal::parse(text).unwrap());
        for pair in numbers.windows(2) {
            assert_eq!(pair[0].compare(pair[1]), Ordering::Less, "{pair:?}");
        }
        assert_eq!(numbers[1].to_string(), "-1.50");
        assert_eq!(numbers[6].to_string(), "1000");
        assert_eq!(Decimal::parse("1e38"), None);
    }
}
