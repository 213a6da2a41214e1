//! Iceberg's scan as an event log shows it. `Spark3Util.describe` writes its conditions.
//!
//! That text is SQL, except that it gives a date in days and a timestamp in microseconds, and escapes no string.

use std::sync::LazyLock;

use jiff::tz::TimeZone;
use regex::Regex;

use super::model::IcebergDetails;
use crate::input::tables::logged_scan::{BatchScanText, DescribedScan};
use crate::spark::files::table_log::TableSnapshot;
use crate::spark::sql::{Civil, Clause, DataType};

/// A string, which is passed over, or a column with the numbers that it is compared with.
static NUMBERS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"'[^']*'|([\w.]+) (?:[<>!]?=|<|>|(?:NOT )?IN) \(?(-?[0-9]+(?:, -?[0-9]+)*)")
        .expect("it is valid")
});

pub struct IcebergScan;

impl BatchScanText for IcebergScan {
    fn files_metric(&self) -> &'static str {
        "number of result data files"
    }

    fn bytes_metric(&self) -> &'static str {
        "total data file size (bytes)"
    }

    fn parse<'a>(&self, description: &'a str) -> DescribedScan<'a> {
        DescribedScan {
            table: table_in(description),
            version: snapshot_in(description),
            // Spark cuts a long line short, and marks that with these dots.
            conditions: split(conditions_in(description).unwrap_or("...")),
            has_runtime_filter: !description.ends_with("RuntimeFilters: []"),
        }
    }

    fn read_condition(&self, condition: &str, table: Option<&TableSnapshot>) -> Option<Clause> {
        read(condition, &|column| type_in(table?, column))
    }
}

fn table_in(description: &str) -> &str {
    let after_columns = description.split_once("] ").map_or("", |(_, rest)| rest);
    let table = after_columns.trim_start_matches("IcebergScan(table=");
    let ends = [" (branch=", " [filters=", ", schemaId=", ", branch="];
    let end = ends.iter().filter_map(|end| table.find(end)).min();
    &table[..end.unwrap_or(0)]
}

fn snapshot_in(description: &str) -> Option<i64> {
    let (_, rest) = description.split_once(", snapshotId=")?;
    rest.split(',').next()?.parse().ok()
}

fn conditions_in(description: &str) -> Option<&str> {
    let (_, rest) = description.split_once("filters=")?;
    let ends = [", groupedBy=", ", runtimeFilters=", "] RuntimeFilters"];
    let end = ends.iter().filter_map(|end| rest.rfind(end)).min()?;
    Some(&rest[..end])
}

/// The type of a column that holds dates or timestamps.
fn type_in(table: &TableSnapshot, column: &str) -> Option<DataType> {
    let details = table.details.of_type::<IcebergDetails>()?;
    let found = details.columns.iter().find(|own| own.name == column)?;
    match found.type_name.as_str() {
        "date" => Some(DataType::Date),
        "timestamptz" => Some(DataType::Timestamp),
        "timestamp" => Some(DataType::TimestampNtz),
        _ => None,
    }
}

fn split(conditions: &str) -> Vec<&str> {
    let mut parts = vec![];
    let mut start = 0;
    let mut depth = 0;
    let mut is_in_string = false;
    for (at, character) in conditions.char_indices() {
        match character {
            '\'' => is_in_string = !is_in_string,
            _ if is_in_string => {}
            '(' => depth += 1,
            ')' => depth -= 1,
            ',' if depth == 0 => {
                parts.push(conditions[start..at].trim());
                start = at + 1;
            }
            _ => {}
        }
    }
    if !conditions.is_empty() {
        parts.push(conditions[start..].trim());
    }
    parts
}

fn read(condition: &str, type_of: &dyn Fn(&str) -> Option<DataType>) -> Option<Clause> {
    if condition.contains('\\') || condition.contains("...") {
        return None;
    }
    let mut sql = String::new();
    let mut copied = 0;
    for found in NUMBERS.captures_iter(condition) {
        let (Some(column), Some(numbers)) = (found.get(1), found.get(2)) else {
            continue;
        };
        let Some(data_type) = type_of(column.as_str()) else {
            continue;
        };
        let values = numbers.as_str().split(", ");
        let values: Option<Vec<String>> = values
            .map(|number| time_literal(number, data_type))
            .collect();
        sql += &condition[copied..numbers.start()];
        sql += &values?.join(", ");
        copied = numbers.end();
    }
    Clause::parse(&(sql + &condition[copied..])).ok()
}

fn time_literal(number: &str, data_type: DataType) -> Option<String> {
    let in_utc = || Some(Civil::of_instant(number.parse().ok()?, &TimeZone::UTC).timestamp_text());
    let text = match data_type {
        DataType::Date => Civil::of_day(number.parse().ok()?).date_text(),
        DataType::Timestamp => in_utc()? + "Z",
        _ => in_utc()?,
    };
    Some(format!("{} '{text}'", data_type.name()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_become_dates_by_their_columns_type() {
        let type_of = |column: &str| match column {
            "day" => Some(DataType::Date),
            "at" => Some(DataType::Timestamp),
            _ => None,
        };
        let logged = "day IN (0, 2932896), (at < 1500000 OR id = 31), name = 'day = 3, x'";
        let parts = split(logged).into_iter();
        let clauses: Vec<Clause> = parts.filter_map(|part| read(part, &type_of)).collect();
        let sql: Vec<&str> = clauses.iter().map(Clause::text).collect();
        assert_eq!(
            sql,
            [
                "day IN (DATE '1970-01-01', DATE '9999-12-31')",
                "(at < TIMESTAMP '1970-01-01 00:00:01.5Z' OR id = 31)",
                "name = 'day = 3, x'"
            ]
        );
    }
}
