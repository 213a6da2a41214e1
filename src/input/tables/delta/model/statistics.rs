//! The statistics of a Delta table's files, as typed columns. They are most of a table's memory.
//!
//! Files that are read together fill one [`StatisticsBatch`], and each then holds a share in it. So a commit copies no
//! statistics, and a batch is freed with the last of its files.

use std::sync::Arc;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use crate::spark::sql::{
    Civil, DataType, Decimal, Value, ValueArray, ValueRef, floating_text, parse_floating,
};

/// What the log can say of one column in one file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Statistic {
    Min,
    Max,
    Nulls,
}

impl Statistic {
    pub const ALL: [Self; 3] = [Self::Min, Self::Max, Self::Nulls];

    /// By its field in `stats` or `stats_parsed`.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "minValues" => Some(Self::Min),
            "maxValues" => Some(Self::Max),
            "nullCount" => Some(Self::Nulls),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub struct StatisticsBatch {
    /// Those of the columns whose statistics are kept. A column's index here is its place.
    types: Arc<[DataType]>,
    files: usize,
    /// Each column's minimums, maximums and counts of nulls, one run after another. In one array, a commit of a
    /// single file costs few allocations.
    values: ValueArray,
}

impl StatisticsBatch {
    /// With nothing known of any file.
    pub fn new(types: Arc<[DataType]>, files: usize) -> Self {
        Self {
            types,
            files,
            values: ValueArray::default(),
        }
    }

    fn slot(&self, file: usize, place: usize, statistic: Statistic) -> usize {
        (place * Statistic::ALL.len() + statistic as usize) * self.files + file
    }

    /// A bound can be text, or of another type than its column, as in a checkpoint from before that was widened.
    pub fn set(&mut self, file: usize, place: usize, statistic: Statistic, value: ValueRef) {
        let slot = self.slot(file, place, statistic);
        let data_type = match statistic {
            Statistic::Min | Statistic::Max => self.types[place],
            Statistic::Nulls => DataType::BIGINT,
        };
        match value {
            Value::String(text) => self.values.set(slot, typed_bound(text, data_type)),
            Value::Exact(number) if number.scale > Decimal::MAX_PRECISION => {}
            _ if has_type(value, data_type) => self.values.set(slot, value),
            _ => {
                if let Some(text) = bound_text(value, data_type) {
                    self.values.set(slot, typed_bound(&text, data_type));
                }
            }
        }
    }

    /// One for each file, in order.
    pub fn finish(mut self) -> impl Iterator<Item = FileStatistics> {
        self.values.shrink_to_fit();
        let files = 0..self.files;
        let batch = (!self.values.is_empty()).then(|| Arc::new(self));
        files.map(move |file| FileStatistics {
            batch: batch.clone(),
            file,
        })
    }
}

/// One file's share in a batch.
#[derive(Clone, Debug, Default)]
pub struct FileStatistics {
    batch: Option<Arc<StatisticsBatch>>,
    file: usize,
}

/// A bound is null where the log has none. It has its column's type, unless [`typed_bound`] left it as text.
#[derive(Clone, Copy, Debug, Default)]
pub struct ColumnStatistics<'a> {
    pub min: ValueRef<'a>,
    pub max: ValueRef<'a>,
    pub nulls: Option<u64>,
}

impl FileStatistics {
    pub fn get(&self, place: usize, statistic: Statistic) -> ValueRef<'_> {
        self.batch.as_ref().map_or(Value::Null, |batch| {
            batch.values.get(batch.slot(self.file, place, statistic))
        })
    }

    /// By its place in `DeltaDetails::statistics_columns`.
    pub fn column(&self, place: usize) -> ColumnStatistics<'_> {
        let nulls = self.get(place, Statistic::Nulls).as_integer();
        ColumnStatistics {
            min: self.get(place, Statistic::Min),
            max: self.get(place, Statistic::Max),
            nulls: nulls.and_then(|nulls| nulls.try_into().ok()),
        }
    }

    /// Those of its columns, by their places. Empty where its batch has no statistics at all.
    pub fn types(&self) -> &[DataType] {
        self.batch.as_ref().map_or(&[], |batch| &batch.types)
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl PartialEq for FileStatistics {
    fn eq(&self, other: &Self) -> bool {
        let mut places = 0..self.types().len().max(other.types().len());
        places.all(|place| {
            Statistic::ALL.into_iter().all(|statistic| {
                let own = self.get(place, statistic);
                own.is_identical_to(&other.get(place, statistic))
            })
        })
    }
}

fn has_type(value: ValueRef, data_type: DataType) -> bool {
    match (value, data_type) {
        (_, DataType::Integer { bits }) => {
            let sign_bits = value.as_integer().map(|number| number >> (bits - 1));
            matches!(sign_bits, Some(0 | -1))
        }
        (Value::Double(number), DataType::Float) => {
            number.is_nan() || f64::from(number as f32).to_bits() == number.to_bits()
        }
        (Value::Exact(_), DataType::Decimal)
        | (Value::Double(_), DataType::Double)
        | (Value::Date(_), DataType::Date)
        | (Value::Timestamp(_), DataType::Timestamp | DataType::TimestampNtz) => true,
        _ => false,
    }
}

/// Reads a bound or a partition value in the forms that writers use, far faster than a cast would.
///
/// Any other stays text, to be cast when a clause is tested: a timestamp with no offset depends on the session's zone.
pub fn typed_bound(text: &str, data_type: DataType) -> ValueRef<'_> {
    let value = match data_type {
        DataType::Integer { .. } => text.parse().ok().map(Value::integer),
        DataType::Decimal => Decimal::parse(text).map(Value::Exact),
        DataType::Float | DataType::Double => parse_floating(text, data_type).map(Value::Double),
        DataType::Date => local_time(text).and_then(Civil::to_day).map(Value::Date),
        DataType::Timestamp => {
            let time = text.parse::<Timestamp>().ok();
            time.map(|time| Value::Timestamp(time.as_microsecond()))
        }
        DataType::TimestampNtz => {
            let time = local_time(text).and_then(|time| time.to_instant(&TimeZone::UTC));
            time.map(Value::Timestamp)
        }
        DataType::Null
        | DataType::Boolean
        | DataType::Time
        | DataType::String
        | DataType::Interval(_)
        | DataType::Other => None,
    };
    let value = value.filter(|&value| has_type(value, data_type));
    value.unwrap_or(Value::String(text))
}

/// `2026-01-02` or `2026-01-02T03:04:05.678`, but not the forms without marks that `jiff` takes and Spark does not.
fn local_time(text: &str) -> Option<Civil> {
    let has_marks = matches!(
        (text.get(4..5), text.get(13..14)),
        (Some("-"), None | Some(":"))
    );
    let time = text.parse::<DateTime>().ok().filter(|_| has_marks)?;
    Civil::new(time.year().into(), time.month(), time.day(), time.time())
}

/// As Spark writes it in a log, with a timestamp in UTC. `None` for null.
pub fn bound_text(value: ValueRef, data_type: DataType) -> Option<String> {
    Some(match value {
        Value::Null => return None,
        Value::Boolean(is_true) => is_true.to_string(),
        Value::Exact(number) => number.to_string(),
        Value::Double(number) => floating_text(number, data_type),
        Value::Date(days) => Civil::of_day(days).date_text(),
        Value::Timestamp(time) => {
            let digits = if time % 1_000 == 0 { 3 } else { 6 };
            let zone = if data_type == DataType::TimestampNtz {
                ""
            } else {
                "Z"
            };
            let civil = Civil::of_instant(time, &TimeZone::UTC);
            civil.format(&format!("-%m-%dT%T%.{digits}f{zone}"))
        }
        Value::Time(time) => time.to_string(),
        Value::String(text) => text.to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spark::sql::{SqlRules, cast};

    #[test]
    fn a_bound_is_read_as_a_cast_reads_it_and_written_back_as_it_was() {
        let rules = SqlRules::in_zone(TimeZone::fixed(jiff::tz::offset(5)));
        for (type_name, text) in [
            ("byte", "-128"),
            ("long", "9223372036854775807"),
            ("decimal(22,2)", "12345678901234567890.10"),
            ("float", "0.1"),
            ("double", "-1.0E-4"),
            ("double", "Infinity"),
            ("date", "9999-12-31"),
            ("timestamp", "1969-12-31T23:59:59.000Z"),
            ("timestamp_ntz", "2026-01-02T03:04:05.678901"),
        ] {
            let data_type = DataType::named(type_name);
            let bound = typed_bound(text, data_type);
            let as_text = Value::String(text.to_owned());
            let expected = cast(&as_text, DataType::String, data_type, &rules);
            assert_eq!(Ok(bound.owned()), expected);
            assert_eq!(bound_text(bound, data_type).unwrap(), text);
        }
    }

    #[test]
    fn what_a_cast_must_decide_stays_text() {
        for (type_name, text) in [
            ("byte", "128"),
            ("date", "20260102"),
            ("timestamp", "2026-01-02T03:04:05"),
            ("timestamp_ntz", "2026-01-02T030405"),
        ] {
            let bound = typed_bound(text, DataType::named(type_name));
            assert_eq!(bound, Value::String(text));
        }
    }

    #[test]
    fn a_bound_from_before_its_column_was_widened_takes_the_new_type() {
        let types = [DataType::Double, DataType::TimestampNtz];
        let mut batch = StatisticsBatch::new(types.into(), 2);
        batch.set(1, 0, Statistic::Max, Value::integer(7));
        batch.set(1, 1, Statistic::Min, Value::Date(1));
        let files: Vec<FileStatistics> = batch.finish().collect();
        assert!(files[0].is_empty());
        assert_eq!(files[1].column(0).max, Value::Double(7.0));
        assert_eq!(files[1].column(1).min, Value::Timestamp(86_400_000_000));
    }
}
