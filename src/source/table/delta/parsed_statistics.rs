//! The statistics that a checkpoint holds in typed columns, `add.stats_parsed`, spelled as they would be in JSON.

use jiff::tz::TimeZone;
use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type};
use parquet::schema::types::ColumnDescriptor;

use super::actions::Statistics;
use super::json_statistics::{Kind, Wanted};
use super::parquet_column::{Cell, Column};
use crate::filter::Civil;
use crate::listing::table_log::delta::FileStatistics;

#[derive(Clone, Copy)]
pub enum Role {
    Rows,
    Statistic { kind: Kind, place: usize },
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
            kind: Kind::named(kind)?,
            place: wanted.place_of(column)?,
        })
    }
}

pub struct ParsedStatistics<'a> {
    columns: Vec<(Role, &'a Column)>,
    wanted: &'a Wanted,
}

impl<'a> ParsedStatistics<'a> {
    pub fn among(columns: &'a [Column], wanted: &'a Wanted) -> Self {
        let with_role = |column: &'a Column| {
            Some((Role::of(column.descriptor.path().parts(), wanted)?, column))
        };
        Self {
            columns: columns.iter().filter_map(with_role).collect(),
            wanted,
        }
    }

    pub fn of_row(&self, row: usize) -> Statistics {
        let mut rows = None;
        let mut found = self.wanted.blank();
        for &(role, column) in &self.columns {
            let cell = column.cell(row);
            match role {
                Role::Rows => rows = cell.count(),
                Role::Statistic { kind, place } => {
                    kind.set(
                        &mut found[place],
                        as_json(cell, &column.descriptor).unwrap_or_default(),
                    );
                }
            }
        }
        Statistics {
            rows,
            columns: FileStatistics::new(&found),
            are_parsed: rows.is_some(),
        }
    }
}

fn as_json(cell: &Cell, column: &ColumnDescriptor) -> Option<String> {
    let is_decimal = column.converted_type() == ConvertedType::DECIMAL;
    let decimal = |digits: i128| format!("{digits}e-{}", column.type_scale());
    Some(match cell {
        Cell::Null => return None,
        Cell::Float(number) => number.to_string(),
        Cell::Double(number) => number.to_string(),
        Cell::Bytes(bytes) if is_decimal => decimal(big_endian(bytes.data())?),
        Cell::Bytes(bytes) => serde_json::Value::from(bytes.as_utf8().ok()?).to_string(),
        Cell::Integer(digits) if is_decimal => decimal((*digits).into()),
        Cell::Integer(days) if column.converted_type() == ConvertedType::DATE => {
            let date = Civil::of_day((*days).try_into().ok()?);
            format!("\"{}\"", date.date_text())
        }
        Cell::Integer(number) => match ticks_in_a_millisecond(column) {
            // Delta too turns them into JSON, which keeps only milliseconds.
            Some(ticks) => {
                let microseconds = number.div_euclid(ticks).checked_mul(1_000)?;
                let civil = Civil::of_instant(microseconds, &TimeZone::UTC);
                format!("\"{}\"", civil.format("-%m-%dT%T%.fZ"))
            }
            None => number.to_string(),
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
