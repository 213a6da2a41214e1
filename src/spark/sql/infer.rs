//! The type that Spark gives a `key=value` column, and its value in each folder.
//!
//! Mirrors `PartitioningUtils.inferPartitionColumnValue`, `findWiderTypeForPartitionColumn` and
//! `castPartValueToDesiredType`.

use super::cast::{SqlRules, cast, from_text};
use super::column::Column;
use super::error::FilterError;
use super::numbers::parse_floating;
use super::value::{DataType, Decimal, Value};

/// How Spark spells null in a folder's name.
const NULL_NAME: &str = "__HIVE_DEFAULT_PARTITION__";

impl Column {
    /// A partition's value, where a catalog gives the type of its key. Mirrors `CatalogTablePartition.toRow`.
    pub fn partition_value(&self, text: &str, rules: &SqlRules) -> Result<Value, FilterError> {
        let value = Value::String(text.to_owned());
        match self.data_type {
            _ if text == NULL_NAME => Ok(Value::Null),
            DataType::Other => Ok(value),
            data_type => cast(&value, DataType::String, data_type, rules),
        }
    }
}

/// The column's type and values, from what follows the `=` in each folder. `infers` says which types Spark tries.
pub fn infer_column(
    texts: &[&str],
    infers: impl Fn(DataType) -> bool,
    rules: &SqlRules,
) -> (DataType, Vec<Value>) {
    let mut data_type = DataType::Null;
    for text in texts {
        data_type = wider(data_type, type_of(text, &infers, rules));
    }
    let value_of = |text: &&str| {
        if *text == NULL_NAME {
            return Value::Null;
        }
        from_text(&unescape_path_name(text), data_type, rules).unwrap_or(Value::Null)
    };
    (data_type, texts.iter().map(value_of).collect())
}

/// The first type that takes the text. All but the times are tried on the text as it is, still escaped.
fn type_of(text: &str, infers: impl Fn(DataType) -> bool, rules: &SqlRules) -> DataType {
    if text == NULL_NAME {
        return DataType::Null;
    }
    let takes = |data_type: &DataType| match data_type {
        DataType::Integer { bits: 32 } => text.parse::<i32>().is_ok(),
        DataType::Integer { .. } => text.parse::<i64>().is_ok(),
        DataType::Decimal => Decimal::parse(text).is_some_and(|number| number.scale == 0),
        DataType::Double => is_java_double(text),
        _ => {
            is_written_as(*data_type, text)
                && from_text(&unescape_path_name(text), *data_type, rules).is_some()
        }
    };
    let candidates = [
        DataType::INT,
        DataType::BIGINT,
        DataType::Decimal,
        DataType::Double,
        DataType::Timestamp,
        DataType::TimestampNtz,
        DataType::Date,
        DataType::Time,
    ];
    let mut tried = candidates
        .into_iter()
        .filter(|&data_type| infers(data_type));
    tried.find(takes).unwrap_or(DataType::String)
}

/// Rust also takes `inf` and `nan`, in any letter case.
fn is_java_double(text: &str) -> bool {
    let unsigned = text.trim().trim_start_matches(['+', '-']);
    let starts_as_number = unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.');
    (starts_as_number || unsigned == "NaN" || unsigned == "Infinity")
        && parse_floating(text.trim(), DataType::Double).is_some()
}

/// Inference wants every digit, where a cast also takes `2026-1-5`.
fn is_written_as(data_type: DataType, text: &str) -> bool {
    let shape = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "9");
    let unescaped = shape(&unescape_path_name(text));
    match data_type {
        DataType::Date => after_year(&shape(text)) == Some("-99-99"),
        DataType::Time => {
            unescaped.starts_with("99:99:99") && "99:99:99.999999".starts_with(&unescaped)
        }
        _ => matches!(
            after_year(&unescaped),
            Some("-99-99 99:99:99" | "-99-99 99:99:99.9")
        ),
    }
}

/// In a shape, whose digits are all 9. A year has four digits, or more after a sign.
fn after_year(shape: &str) -> Option<&str> {
    let signed = shape.strip_prefix("+99999").or(shape.strip_prefix("-9999"));
    let signed = signed.map(|rest| rest.trim_start_matches('9'));
    signed.or(shape.strip_prefix("9999"))
}

fn wider(one: DataType, other: DataType) -> DataType {
    let is_pair = |a, b| (one, other) == (a, b) || (one, other) == (b, a);
    if one == other || other == DataType::Null {
        one
    } else if one == DataType::Null {
        other
    } else if is_pair(DataType::INT, DataType::BIGINT) {
        DataType::BIGINT
    } else if one.is_exact_number() && other.is_exact_number() {
        DataType::Decimal
    } else if is_pair(DataType::INT, DataType::Double) {
        DataType::Double
    } else if is_pair(DataType::Date, DataType::Timestamp) {
        DataType::Timestamp
    } else if is_pair(DataType::Date, DataType::TimestampNtz) {
        DataType::TimestampNtz
    } else {
        // Also a BIGINT or a decimal with a double, which would lose digits.
        DataType::String
    }
}

/// Each `%XX` becomes the one character U+00XX, so it does not decode UTF-8. A bad escape stays as it is.
///
/// Mirrors `ExternalCatalogUtils.unescapePathName`.
pub fn unescape_path_name(name: &str) -> String {
    let mut parts = name.split('%');
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let digits = part.get(..2).filter(|digits| !digits.starts_with('+'));
        if let Some(code) = digits.and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            plain.push(char::from(code));
            plain.push_str(&part[2..]);
        } else {
            plain.push('%');
            plain.push_str(part);
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected types are what Spark 4.3 infers.
    #[test]
    fn a_column_takes_the_widest_type_of_its_values() {
        let rules = SqlRules::in_zone(jiff::tz::TimeZone::UTC);
        for (texts, expected) in [
            (&["01", "+5", NULL_NAME][..], "INT"),
            (&["1", "3000000000"], "BIGINT"),
            (&["1", "1e3"], "DECIMAL"),
            (&["1", "12f", "NaN"], "DOUBLE"),
            (&["3000000000", "1.5"], "STRING"),
            (&["2024-01-05", "2024-01-05 10%3A30%3A00"], "TIMESTAMP"),
            (&["2024-01-05T10%3A30%3A00"], "STRING"),
            (&["2024-1-5"], "STRING"),
            (&["0x10"], "STRING"),
            (&["%31"], "STRING"),
            (&["inf"], "STRING"),
        ] {
            let (data_type, _) = infer_column(texts, |_| true, &rules);
            assert_eq!(data_type.name(), expected, "{texts:?}");
        }
    }

    #[test]
    fn unescaping_is_not_utf8() {
        assert_eq!(unescape_path_name("%C3%A9+%zz%2F%"), "Ã©+%zz/%");
    }
}
