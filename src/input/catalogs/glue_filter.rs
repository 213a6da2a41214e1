//! The part of a clause that Glue can evaluate. It keeps every partition that the clause keeps, and perhaps others.

use crate::spark::files::catalog_table::CatalogColumn;
use crate::spark::sql::{DataType, Expression, Value};

/// Glue refuses a longer one.
const LONGEST_EXPRESSION: usize = 2048;

/// The `Expression` of `GetPartitions`. `None` if all partitions are needed.
pub fn expression_for(clause: &Expression, keys: &[CatalogColumn]) -> Option<String> {
    translated(clause, keys).filter(|text| text.len() <= LONGEST_EXPRESSION)
}

fn translated(expression: &Expression, keys: &[CatalogColumn]) -> Option<String> {
    let translate = |part| translated(part, keys);
    match expression {
        Expression::And(parts) => joined(
            &parts.iter().filter_map(translate).collect::<Vec<_>>(),
            "AND",
        ),
        Expression::Or(parts) => joined(
            &parts.iter().map(translate).collect::<Option<Vec<_>>>()?,
            "OR",
        ),
        Expression::Compare(left, comparison, right) => {
            let key = key_of(left, keys)?;
            let value = literal(right, key)?;
            Some(format!("{} {} {value}", key.name, comparison.symbol()))
        }
        Expression::In(subject, list) if !list.is_empty() => {
            let key = key_of(subject, keys)?;
            let values = list.iter().map(|value| literal(value, key));
            let values: Vec<String> = values.collect::<Option<_>>()?;
            Some(format!("{} IN ({})", key.name, values.join(", ")))
        }
        _ => None,
    }
}

fn joined(parts: &[String], operator: &str) -> Option<String> {
    match parts {
        [] => None,
        [only] => Some(only.clone()),
        _ => Some(format!("({})", parts.join(&format!(" {operator} ")))),
    }
}

fn key_of<'a>(expression: &Expression, keys: &'a [CatalogColumn]) -> Option<&'a CatalogColumn> {
    let mut names = vec![];
    if matches!(expression, Expression::Column(_)) {
        expression.push_columns(&mut names);
    }
    let name = names.pop()?;
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let key = keys.iter().find(|key| key.name.eq_ignore_ascii_case(name));
    key.filter(|_| is_plain)
}

/// Only one of the key's own type, since Glue does not cast as Spark does.
fn literal(expression: &Expression, key: &CatalogColumn) -> Option<String> {
    let is_date = |text: &str| {
        text.parse::<jiff::civil::Date>()
            .is_ok_and(|date| date.to_string() == text)
    };
    let is_plain = |c: char| c.is_ascii_alphanumeric() || " -_./:".contains(c);
    match (DataType::named(&key.type_name), expression) {
        (DataType::String, Expression::Literal(Value::String(text), _)) => {
            text.chars().all(is_plain).then(|| format!("'{text}'"))
        }
        (
            DataType::Date,
            Expression::Literal(Value::String(text), _)
            | Expression::TypedText(text, DataType::Date),
        ) => is_date(text).then(|| format!("'{text}'")),
        (DataType::Integer { .. }, Expression::Literal(value, DataType::Integer { .. })) => {
            Some(value.as_integer()?.to_string())
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spark::sql::Clause;

    #[test]
    fn glue_is_given_only_what_it_evaluates_as_spark_does() {
        let keys = [("day", "date"), ("hour", "string"), ("shop", "int")];
        let keys = keys.map(|(name, type_name)| CatalogColumn {
            name: name.to_owned(),
            type_name: type_name.to_owned(),
        });
        for (clause, expected) in [
            ("hour = '07' AND id < 5", Some("hour = '07'")),
            (
                "day >= DATE '2026-01-02' OR SHOP IN (1, 2)",
                Some("(day >= '2026-01-02' OR shop IN (1, 2))"),
            ),
            ("hour = '07' OR id < 5", None),
            ("NOT (hour = '07' AND id < 5)", None),
            ("hour = 7", None),
            ("shop = '7'", None),
            ("shop < 7.5", None),
            ("day = '2026-1-2'", None),
            ("hour = \"' OR 1 = 1\"", None),
        ] {
            let parsed = Clause::parse(clause).unwrap();
            let expression = expression_for(parsed.expression(), &keys);
            assert_eq!(expression.as_deref(), expected, "{clause}");
        }
    }
}
