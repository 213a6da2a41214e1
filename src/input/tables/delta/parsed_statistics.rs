//! The statistics that a checkpoint holds in typed columns, `add.stats_parsed`.

use std::borrow::Cow;

use anyhow::Result;
use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrowPrimitiveType, types};
use arrow_schema::{DataType, TimeUnit};

use super::actions::Statistics;
use super::batch::Batch;
use super::json_statistics::Wanted;
use super::model::Statistic;
use crate::spark::sql::{Decimal, Value};

#[derive(Clone, Copy)]
pub enum Role {
    Rows,
    Statistic { statistic: Statistic, place: usize },
}

impl Role {
    /// `None` for a column of the checkpoint that holds no wanted statistic.
    pub fn of(path: &[String], wanted: &Wanted) -> Option<Self> {
        let [action, field, kind, column @ ..] = path else {
            return None;
        };
        if action != "add" || field != "stats_parsed" {
            return None;
        }
        if kind == "numRecords" {
            return Some(Self::Rows);
        }
        Some(Self::Statistic {
            statistic: Statistic::named(kind)?,
            place: wanted.place_of(column)?,
        })
    }
}

/// One for each row.
pub fn read(batch: &Batch, wanted: &Wanted) -> Result<Vec<Statistics>> {
    let mut typed = wanted.new_batch(batch.rows);
    for (path, column) in &batch.columns {
        let Some(Role::Statistic { statistic, place }) = Role::of(path, wanted) else {
            continue;
        };
        for row in (0..batch.rows).filter(|&row| column.is_valid(row)) {
            if let Some(value) = value_of(column, row) {
                typed.set(row, place, statistic, value.borrowed());
            }
        }
    }
    let row_counts = batch.integers("add.stats_parsed.numRecords")?;
    let statistics = |(row, columns)| {
        let rows = row_counts.count(row);
        Statistics {
            rows,
            columns,
            are_parsed: rows.is_some(),
        }
    };
    Ok(typed.finish().enumerate().map(statistics).collect())
}

/// `None` for a type whose bounds Delta does not use.
fn value_of(column: &dyn Array, row: usize) -> Option<Value<Cow<'_, str>>> {
    Some(match column.data_type() {
        DataType::Int8 => Value::integer(at::<types::Int8Type>(column, row).into()),
        DataType::Int16 => Value::integer(at::<types::Int16Type>(column, row).into()),
        DataType::Int32 => Value::integer(at::<types::Int32Type>(column, row).into()),
        DataType::Int64 => Value::integer(at::<types::Int64Type>(column, row)),
        // Delta turns these into JSON, so a column that is now a double gets a float's shortest digits.
        DataType::Float32 => {
            Value::String(at::<types::Float32Type>(column, row).to_string().into())
        }
        DataType::Float64 => Value::Double(at::<types::Float64Type>(column, row)),
        &DataType::Decimal128(_, scale) => Value::Exact(Decimal {
            digits: at::<types::Decimal128Type>(column, row),
            scale: scale.try_into().ok()?,
        }),
        DataType::Utf8View => Value::String(column.as_string_view().value(row).into()),
        DataType::BinaryView => {
            let bytes = column.as_binary_view().value(row);
            Value::String(str::from_utf8(bytes).ok()?.into())
        }
        DataType::Date32 => Value::Date(at::<types::Date32Type>(column, row)),
        &DataType::Timestamp(unit, _) => {
            // That JSON keeps only milliseconds.
            let milliseconds = match unit {
                TimeUnit::Second => {
                    at::<types::TimestampSecondType>(column, row).checked_mul(1_000)?
                }
                TimeUnit::Millisecond => at::<types::TimestampMillisecondType>(column, row),
                TimeUnit::Microsecond => {
                    at::<types::TimestampMicrosecondType>(column, row).div_euclid(1_000)
                }
                TimeUnit::Nanosecond => {
                    at::<types::TimestampNanosecondType>(column, row).div_euclid(1_000_000)
                }
            };
            Value::Timestamp(milliseconds.checked_mul(1_000)?)
        }
        _ => return None,
    })
}

fn at<T: ArrowPrimitiveType>(column: &dyn Array, row: usize) -> T::Native {
    column.as_primitive::<T>().value(row)
}
