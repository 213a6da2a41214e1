//! Writes an expression as Spark SQL, for a clause that nobody typed.

use jiff::tz::TimeZone;

use super::calendar::Civil;
use super::expression::{ColumnName, Expression};
use super::numbers::floating_text;
use super::value::{DataType, Value};

const KEYWORDS: &str = "and or not in is like between where case select exists interval extract null true false \
                        current_date current_timestamp current_user";

pub fn sql_text(expression: &Expression) -> String {
    match expression {
        Expression::Column(name) => column(name),
        Expression::Literal(value, data_type) => literal(value, *data_type),
        Expression::TypedText(text, data_type) => format!("{} {}", data_type.name(), quoted(text)),
        Expression::Cast(inner, to) => {
            format!("CAST({} AS {})", sql_text(inner), to.name().to_lowercase())
        }
        Expression::Call(name, arguments) => call(name, arguments),
        Expression::Not(inner) => match &**inner {
            Expression::IsNull(subject) => format!("{} IS NOT NULL", operand(subject)),
            inner => format!("NOT ({})", sql_text(inner)),
        },
        Expression::And(parts) => format!("({})", joined(parts, " AND ")),
        Expression::Or(parts) => format!("({})", joined(parts, " OR ")),
        Expression::Compare(left, comparison, right) => infix(left, comparison.symbol(), right),
        Expression::SameAs(left, right) => infix(left, "<=>", right),
        Expression::Like(subject, pattern) => infix(subject, "LIKE", pattern),
        Expression::In(subject, list) => {
            format!("{} IN ({})", operand(subject), joined(list, ", "))
        }
        Expression::IsNull(subject) => format!("{} IS NULL", operand(subject)),
        Expression::Opaque { .. } => "…".to_owned(),
        Expression::Subquery { .. } => "(SELECT …)".to_owned(),
    }
}

fn operand(expression: &Expression) -> String {
    if expression.is_condition() {
        format!("({})", sql_text(expression))
    } else {
        sql_text(expression)
    }
}

fn infix(left: &Expression, operator: &str, right: &Expression) -> String {
    format!("{} {operator} {}", operand(left), operand(right))
}

fn joined(parts: &[Expression], separator: &str) -> String {
    let texts: Vec<String> = parts.iter().map(sql_text).collect();
    texts.join(separator)
}

/// The calls that stand for other syntax.
fn special_form(name: &str, arguments: &[Expression]) -> Option<String> {
    Some(match (name, arguments) {
        ("when", [branches @ .., otherwise]) => {
            let mut words = vec!["CASE".to_owned()];
            for (part, keyword) in branches.iter().zip(["WHEN", "THEN"].iter().cycle()) {
                words.push(format!("{keyword} {}", sql_text(part)));
            }
            format!("{} ELSE {} END", words.join(" "), sql_text(otherwise))
        }
        ("interval", _) => {
            let mut words = vec!["INTERVAL".to_owned()];
            for amount_and_unit in arguments.chunks(2) {
                words.push(sql_text(&amount_and_unit[0]));
                let unit = amount_and_unit.get(1).and_then(Expression::as_text);
                words.extend(unit.map(str::to_uppercase));
            }
            words.join(" ")
        }
        ("timestampadd" | "timestampdiff", [unit, rest @ ..]) => {
            format!("{name}({}, {})", unit.as_text()?, joined(rest, ", "))
        }
        ("extract", [field, source]) => {
            format!("extract({} FROM {})", field.as_text()?, sql_text(source))
        }
        ("try_cast", [cast]) => format!("TRY_{}", sql_text(cast)),
        ("[]", [value, index]) => format!("{}[{}]", operand(value), sql_text(index)),
        _ => return None,
    })
}

fn call(name: &str, arguments: &[Expression]) -> String {
    if let Some(text) = special_form(name, arguments) {
        return text;
    }
    match (name.strip_prefix("cast to "), arguments) {
        (Some(type_name), [value]) => format!("CAST({} AS {type_name})", sql_text(value)),
        (Some(type_name), [value, sizes @ ..]) => {
            let sizes = joined(sizes, ",");
            format!("CAST({} AS {type_name}({sizes}))", sql_text(value))
        }
        (_, [left, right]) if !name.starts_with(char::is_alphabetic) => {
            format!("({})", infix(left, name, right))
        }
        _ => format!("{name}({})", joined(arguments, ", ")),
    }
}

fn literal(value: &Value, data_type: DataType) -> String {
    match value {
        Value::Boolean(is_true) => is_true.to_string(),
        Value::Exact(number) => number.to_string(),
        Value::Double(number) if data_type == DataType::Float => {
            floating_text(*number, data_type) + "F"
        }
        Value::Double(number) => floating_text(*number, data_type) + "D",
        Value::String(text) => quoted(text),
        Value::Null => "NULL".to_owned(),
        // No clause has these two as it is read. They are shown as in Spark's plans.
        Value::Date(days) => Civil::of_day(*days).date_text(),
        Value::Timestamp(time) => Civil::of_instant(*time, &TimeZone::UTC).timestamp_text(),
        Value::Time(time) => format!("time_from_micros({time})"),
    }
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\\', r"\\").replace('\'', r"\'"))
}

fn column(name: &ColumnName) -> String {
    let parts: Vec<String> = name.parts.iter().map(|part| identifier(part)).collect();
    parts.join(".")
}

fn identifier(name: &str) -> String {
    let is_word = name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    let mut keywords = KEYWORDS.split(' ');
    if is_word && !keywords.any(|keyword| keyword.eq_ignore_ascii_case(name)) {
        name.to_owned()
    } else {
        format!("`{}`", name.replace('`', "``"))
    }
}
