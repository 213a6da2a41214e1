//! The statistics that a checkpoint holds in typed columns, `add.stats_parsed`.

use std::borrow::Cow;

use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type};
use parquet::schema::types::ColumnDescriptor;

use super::actions::Statistics;
use super::json_statistics::Wanted;
use super::model::Statistic;
use super::parquet_column::{Cell, Column};
use crate::filter::{Decimal, Value};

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

/// For each of so many files.
pub fn read(columns: &[Column], files: usize, wanted: &Wanted) -> Vec<Statistics> {
    let mut batch = wanted.new_batch(files);
    let mut row_counts = None;
    for column in columns {
        match Role::of(column.descriptor.path().parts(), wanted) {
            Some(Role::Rows) => row_counts = Some(column),
            Some(Role::Statistic { statistic, place }) => {
                for file in 0..files {
                    if let Some(value) = value_of(column.cell(file), &column.descriptor) {
                        batch.set(file, place, statistic, value.borrowed());
                    }
                }
            }
            None => {}
        }
    }
    let statistics = |(file, columns)| {
        let rows = row_counts.and_then(|counts| counts.cell(file).count());
        Statistics {
            rows,
            columns,
            are_parsed: rows.is_some(),
        }
    };
    batch.finish().enumerate().map(statistics).collect()
}

fn value_of<'a>(cell: &'a Cell, column: &ColumnDescriptor) -> Option<Value<Cow<'a, str>>> {
    let is_decimal = column.converted_type() == ConvertedType::DECIMAL;
    let decimal = |digits: i128| {
        let scale = column.type_scale().try_into().ok()?;
        Some(Value::Exact(Decimal { digits, scale }))
    };
    Some(match cell {
        Cell::Null => return None,
        // Delta turns these into JSON, so a column that is now a double gets a float's shortest digits.
        Cell::Float(number) => Value::String(number.to_string().into()),
        Cell::Double(number) => Value::Double(*number),
        Cell::Bytes(bytes) if is_decimal => decimal(big_endian(bytes.data())?)?,
        Cell::Bytes(bytes) => Value::String(bytes.as_utf8().ok()?.into()),
        Cell::Integer(digits) if is_decimal => decimal((*digits).into())?,
        Cell::Integer(days) if column.converted_type() == ConvertedType::DATE => {
            Value::Date((*days).try_into().ok()?)
        }
        Cell::Integer(number) => match ticks_in_a_millisecond(column) {
            // That JSON keeps only milliseconds.
            Some(ticks) => Value::Timestamp(number.div_euclid(ticks).checked_mul(1_000)?),
            None => Value::integer(*number),
        },
    })
}

/// `None` unless the column holds timestamps.
fn ticks_in_a_millisecond(column: &ColumnDescriptor) -> Option<i64> {
    if let Some(LogicalType::Timestamp(timestamp)) = column.logical_type_ref() {
        return Some(match timestamp.unit {
            TimeUnit::MILLIS => 1,
            TimeUnit::MICROS => 1_000,
            TimeUnit::NANOS => 1_000_000,
        });
    }
    match (column.converted_type(), column.physical_type()) {
        (ConvertedType::TIMESTAMP_MILLIS, _) => Some(1),
        (ConvertedType::TIMESTAMP_MICROS, _) | (_, Type::INT96) => Some(1_000),
        _ => None,
    }
}

fn big_endian(bytes: &[u8]) -> Option<i128> {
    let sign = if *bytes.first()? < 0x80 { 0 } else { 0xff };
    let mut wide = [sign; 16];
    let start = wide.len().checked_sub(bytes.len())?;
    wide[start..].copy_from_slice(bytes);
    Some(i128::from_be_bytes(wide))
}
