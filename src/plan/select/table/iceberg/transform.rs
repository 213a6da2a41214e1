//! What a condition on columns asks of the partition values that are made of them.
//!
//! Mirrors `Projections.inclusive`, each transform's `project`, and `ProjectionUtil`.

use std::num::NonZeroU32;

use crate::filter::{Civil, Comparison};
use crate::listing::table_log::iceberg::{IcebergColumn, PartitionField};
use crate::plan::jvm::murmur3;
use crate::plan::select::table::optimiser::{Condition, Literal, Requirement, distinct};

const MICROSECONDS_IN_AN_HOUR: i128 = 3_600_000_000;
const MICROSECONDS_IN_A_DAY: i128 = 24 * MICROSECONDS_IN_AN_HOUR;

/// The subjects of the result are places in `spec`.
pub fn project(
    condition: &Condition,
    spec: &[PartitionField],
    columns: &[IcebergColumn],
) -> Condition {
    condition.with_tests_replaced(&|column, requirement| {
        let column = &columns[column];
        let mut parts = vec![];
        for (place, field) in spec.iter().enumerate() {
            if field.column_id == Some(column.id)
                && let Some(transform) = Transform::parse(&field.transform)
                && let Some(projected) = transform.project(requirement, column)
            {
                parts.push(Condition::Test(place, projected));
            }
        }
        Condition::all(parts)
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
    fn project(self, requirement: &Requirement, column: &IcebergColumn) -> Option<Requirement> {
        use Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        match (self, requirement) {
            (Self::Identity, _) | (_, Requirement::IsNull | Requirement::IsNotNull) => {
                Some(requirement.clone())
            }
            (_, Requirement::Compare(Equal, value)) => {
                self.one_of(std::slice::from_ref(value), column)
            }
            (_, Requirement::In(values)) => self.one_of(values, column),
            (Self::Bucket(_), _) | (_, Requirement::Compare(NotEqual, _)) => None,
            (_, Requirement::Compare(comparison, value)) => {
                let bound = match (comparison, value) {
                    (Less, Literal::Integer(number)) => Literal::Integer(number - 1),
                    (Greater, Literal::Integer(number)) => Literal::Integer(number + 1),
                    _ => value.clone(),
                };
                let bound = self.apply(&bound, column)?;
                Some(if matches!(comparison, Less | LessOrEqual) {
                    Requirement::Compare(
                        LessOrEqual,
                        self.once_written_as(&bound, column).unwrap_or(bound),
                    )
                } else {
                    Requirement::Compare(GreaterOrEqual, bound)
                })
            }
            (Self::Truncate(width), Requirement::StartsWith(prefix)) => {
                Some(Requirement::StartsWith(truncated(prefix, width)))
            }
            (Self::Truncate(width), Requirement::NotStartsWith(prefix)) => {
                let fits = prefix.encode_utf16().count() <= width.get() as usize;
                fits.then(|| requirement.clone())
            }
            _ => None,
        }
    }

    fn one_of(self, values: &[Literal], column: &IcebergColumn) -> Option<Requirement> {
        let mut partitions = vec![];
        for value in values {
            let partition = self.apply(value, column)?;
            partitions.extend(self.once_written_as(&partition, column));
            partitions.push(partition);
        }
        Some(Requirement::In(distinct(partitions)))
    }

    /// Iceberg 0.10 rounded times before 1970 upwards, so readers also look in the next partition.
    ///
    /// Mirrors `ProjectionUtil.fixInclusiveTimeProjection`.
    fn once_written_as(self, partition: &Literal, column: &IcebergColumn) -> Option<Literal> {
        let rounds_time = match self {
            Self::Year | Self::Month | Self::Hour => true,
            Self::Day => column.type_name != "date",
            _ => false,
        };
        match partition {
            Literal::Integer(number) if rounds_time && *number < 0 => {
                Some(Literal::Integer(number + 1))
            }
            _ => None,
        }
    }

    fn apply(self, value: &Literal, column: &IcebergColumn) -> Option<Literal> {
        let partition = match (self, value) {
            (Self::Bucket(count), _) => {
                let hash = murmur3::hash(&hashed_bytes(value, column)?);
                ((hash & i32::MAX.cast_unsigned()) % count).into()
            }
            (Self::Truncate(width), Literal::Text(text)) => {
                return Some(Literal::Text(truncated(text, width)));
            }
            (Self::Truncate(width), Literal::Integer(number)) => {
                number - number.rem_euclid(width.get().into())
            }
            (_, Literal::Integer(days)) if column.type_name == "date" => {
                self.since_1970(days.checked_mul(MICROSECONDS_IN_A_DAY)?)?
            }
            (_, Literal::Integer(microseconds)) => self.since_1970(*microseconds)?,
            _ => return None,
        };
        Some(Literal::Integer(partition))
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
fn hashed_bytes(value: &Literal, column: &IcebergColumn) -> Option<Vec<u8>> {
    match value {
        Literal::Text(text) => Some(text.as_bytes().to_vec()),
        Literal::Integer(digits) if column.type_name.starts_with("decimal") => {
            // As few bytes as keep the sign.
            let repeated_sign_bits = digits.leading_zeros().max(digits.leading_ones()) - 1;
            Some(digits.to_be_bytes()[repeated_sign_bits as usize / 8..].to_vec())
        }
        Literal::Integer(number) => Some((*number as i64).to_le_bytes().to_vec()),
        Literal::Float(_) => None,
    }
}
