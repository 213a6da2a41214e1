//! What a predicate on columns asks of the partition values that are made of them.
//!
//! Mirrors `Projections.inclusive`, each transform's `project`, and `ProjectionUtil`.

use std::num::NonZeroU32;

use crate::input::tables::iceberg::model::{IcebergColumn, PartitionField};
use crate::spark::murmur3;
use crate::spark::sql::{Check, Civil, Comparison, Decimal, Predicate, Value, sorted_distinct};

const MICROSECONDS_IN_AN_HOUR: i128 = 3_600_000_000;
const MICROSECONDS_IN_A_DAY: i128 = 24 * MICROSECONDS_IN_AN_HOUR;

/// The subjects of the result are places in `spec`.
pub fn project(
    predicate: &Predicate,
    spec: &[PartitionField],
    columns: &[IcebergColumn],
) -> Predicate {
    predicate.with_column_checks_replaced(|column, check| {
        let column = &columns[column];
        let mut parts = vec![];
        for (place, field) in spec.iter().enumerate() {
            if field.column_id == Some(column.id)
                && let Some(transform) = Transform::parse(&field.transform)
                && let Some(projected) = transform.project(check, column)
            {
                parts.push(Predicate::OnColumn(place, projected));
            }
        }
        Predicate::all(parts)
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Transform {
    Identity,
    Bucket(NonZeroU32),
    Truncate(NonZeroU32),
    Year,
    Month,
    Day,
    Hour,
}

impl Transform {
    /// `None` for `void`, and for one that Iceberg does not know either. By those it prunes nothing.
    fn parse(text: &str) -> Option<Self> {
        let (name, argument) = text.split_once('[').unwrap_or((text, ""));
        let number = || argument.strip_suffix(']')?.parse().ok();
        Some(match name {
            "identity" => Self::Identity,
            "bucket" => Self::Bucket(number()?),
            "truncate" => Self::Truncate(number()?),
            "year" => Self::Year,
            "month" => Self::Month,
            "day" => Self::Day,
            "hour" => Self::Hour,
            _ => return None,
        })
    }

    /// `None` where a partition of any value can hold a match.
    fn project(self, check: &Check, column: &IcebergColumn) -> Option<Check> {
        use Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        match (self, check) {
            (Self::Identity, _) | (_, Check::IsNull | Check::IsNotNull) => Some(check.clone()),
            (_, Check::Compare(Equal, value)) => self.one_of(std::slice::from_ref(value), column),
            (_, Check::In(values)) => self.one_of(values, column),
            (Self::Bucket(_), _) | (_, Check::Compare(NotEqual, _)) => None,
            (_, Check::Compare(comparison, value)) => {
                let bound = match (comparison, value) {
                    (Less, Value::Exact(number)) => Value::wide_integer(number.digits - 1),
                    (Greater, Value::Exact(number)) => Value::wide_integer(number.digits + 1),
                    _ => value.clone(),
                };
                let bound = self.apply(&bound, column)?;
                Some(if matches!(comparison, Less | LessOrEqual) {
                    Check::Compare(
                        LessOrEqual,
                        self.as_old_writers_rounded(&bound, column).unwrap_or(bound),
                    )
                } else {
                    Check::Compare(GreaterOrEqual, bound)
                })
            }
            (Self::Truncate(width), Check::StartsWith(prefix)) => {
                Some(Check::StartsWith(truncated(prefix, width)))
            }
            (Self::Truncate(width), Check::NotStartsWith(prefix)) => {
                let fits = prefix.encode_utf16().count() <= width.get() as usize;
                fits.then(|| check.clone())
            }
            _ => None,
        }
    }

    fn one_of(self, values: &[Value], column: &IcebergColumn) -> Option<Check> {
        let mut partitions = vec![];
        for value in values {
            let partition = self.apply(value, column)?;
            partitions.extend(self.as_old_writers_rounded(&partition, column));
            partitions.push(partition);
        }
        Some(Check::In(sorted_distinct(partitions)))
    }

    /// Iceberg 0.10 rounded times before 1970 upwards, so readers also look in the next partition.
    ///
    /// Mirrors `ProjectionUtil.fixInclusiveTimeProjection`.
    fn as_old_writers_rounded(self, partition: &Value, column: &IcebergColumn) -> Option<Value> {
        let rounds_time = match self {
            Self::Year | Self::Month | Self::Hour => true,
            Self::Day => column.type_name != "date",
            _ => false,
        };
        match partition {
            Value::Exact(number) if rounds_time && number.digits < 0 => {
                Some(Value::wide_integer(number.digits + 1))
            }
            _ => None,
        }
    }

    fn apply(self, value: &Value, column: &IcebergColumn) -> Option<Value> {
        let partition = match (self, value) {
            (Self::Bucket(count), _) => {
                let hash = murmur3::hash(&hashed_bytes(value, column)?);
                ((hash & i32::MAX.cast_unsigned()) % count).into()
            }
            (Self::Truncate(width), Value::String(text)) => {
                return Some(Value::String(truncated(text, width)));
            }
            (Self::Truncate(width), Value::Exact(number)) => {
                number.digits - number.digits.rem_euclid(width.get().into())
            }
            (_, Value::Exact(days)) if column.type_name == "date" => {
                self.since_1970(days.digits.checked_mul(MICROSECONDS_IN_A_DAY)?)?
            }
            (_, Value::Exact(microseconds)) => self.since_1970(microseconds.digits)?,
            _ => return None,
        };
        Some(Value::wide_integer(partition))
    }

    /// Whole hours, days, months or years, in UTC.
    fn since_1970(self, microseconds: i128) -> Option<i128> {
        let days = microseconds.div_euclid(MICROSECONDS_IN_A_DAY);
        match self {
            Self::Hour => return Some(microseconds.div_euclid(MICROSECONDS_IN_AN_HOUR)),
            Self::Day => return Some(days),
            _ => {}
        }
        let date = Civil::of_day(days.try_into().ok()?);
        let years = i128::from(date.year()) - 1970;
        if self == Self::Year {
            return Some(years);
        }
        Some(12 * years + i128::from(date.month()) - 1)
    }
}

fn truncated(text: &str, width: NonZeroU32) -> String {
    text.chars().take(width.get() as usize).collect()
}

/// Mirrors `BucketUtil.hash`.
fn hashed_bytes(value: &Value, column: &IcebergColumn) -> Option<Vec<u8>> {
    match value {
        Value::String(text) => Some(text.as_bytes().to_vec()),
        Value::Exact(Decimal { digits, .. }) if column.type_name.starts_with("decimal") => {
            // As few bytes as keep the sign.
            let repeated_sign_bits = digits.leading_zeros().max(digits.leading_ones()) - 1;
            Some(digits.to_be_bytes()[repeated_sign_bits as usize / 8..].to_vec())
        }
        Value::Exact(number) => Some((number.digits as i64).to_le_bytes().to_vec()),
        _ => None,
    }
}
