//! Reads Catalyst's text of a condition, as its `Expression.toString` writes it.
//!
//! That text has brackets around every operation, `#` and a number after every column, and no quotes. The optimizer
//! has folded the constants, so whatever holds no column is one value.

use std::sync::LazyLock;

use regex::Regex;

use crate::spark::sql::{ColumnName, Comparison, DataType, Expression};

/// Longer conditions, and deeper ones, are not read.
const MAX_LENGTH: usize = 50_000;
const MAX_DEPTH: usize = 40;
const LOGIC: [&str; 2] = [" AND ", " OR "];
const COMPARISONS: [&str; 6] = [" = ", " <=> ", " < ", " <= ", " > ", " >= "];
const ARITHMETIC: [&str; 4] = [" + ", " - ", " * ", " % "];
const FUNCTIONS: [&str; 11] = [
    "year",
    "month",
    "day",
    "dayofmonth",
    "date_add",
    "date_sub",
    "upper",
    "lower",
    "length",
    "substring",
    "concat",
];
/// The signs that Spark has shortened or hidden a value, or that it was known only once the query ran.
const GAPS: [&str; 4] = ["...", "(redacted)", "ubquery", "dynamicpruning"];

static COLUMN_ID: LazyLock<Regex> = LazyLock::new(|| Regex::new("#[0-9]").expect("it is valid"));
static COLUMN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^([^#()`]+)#[0-9]+L?((?:\.\w+)*)$").expect("it is valid"));
static TYPE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(\w+)(?:\(([0-9]+)(?:,([0-9]+))?\))?$").expect("it is valid"));

/// The conditions of a list in square brackets. One that is cut short stays whole, and so cannot be read.
pub fn conditions_in(list: &str) -> Vec<&str> {
    let Some(inner) = list
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
    else {
        return vec![list];
    };
    let commas = outside_brackets(inner, &[", "]).unwrap_or_default();
    let mut conditions = vec![];
    let mut start = 0;
    for (index, comma) in commas.iter().enumerate() {
        let next_end = commas.get(index + 1).map_or(inner.len(), |next| next.at);
        // The values of INSET have commas between them too.
        if has_column(&inner[comma.end()..next_end]) {
            conditions.push(&inner[start..comma.at]);
            start = comma.end();
        }
    }
    if !inner.is_empty() {
        conditions.push(&inner[start..]);
    }
    conditions
}

/// A column's type in `struct<id:bigint,name:string>`.
pub fn type_in(schema: &str, column: &str) -> Option<DataType> {
    let mut starts = ['<', ','].into_iter();
    let (_, rest) = starts.find_map(|start| schema.split_once(&format!("{start}{column}:")))?;
    Some(DataType::named(rest.split([',', '>', '<']).next()?))
}

/// Whether a condition is `… IS NOT NULL`, also where its subject cannot be read.
pub fn is_not_null_test(condition: &str) -> bool {
    condition.starts_with("isnotnull(")
}

pub fn read(condition: &str, type_of: &dyn Fn(&str) -> Option<DataType>) -> Option<Expression> {
    if condition.len() > MAX_LENGTH || GAPS.iter().any(|gap| condition.contains(gap)) {
        return None;
    }
    ConditionReader { type_of, depth: 0 }.expression(condition)
}

#[derive(Clone, Copy)]
struct ConditionReader<'a> {
    type_of: &'a dyn Fn(&str) -> Option<DataType>,
    depth: usize,
}

impl ConditionReader<'_> {
    /// `text` holds a column.
    fn expression(mut self, text: &str) -> Option<Expression> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return None;
        }
        if let Some(inner) = text.strip_prefix("NOT ") {
            return Some(Expression::Not(self.expression(inner)?.into()));
        }
        if let Some(test) = outside_brackets(text, &[" IN ", " INSET ", " LIKE "])?.first() {
            return self.test(&text[..test.at], test.word, &text[test.end()..]);
        }
        if let Some(column) = COLUMN.captures(text) {
            let fields = column[2].split('.').skip(1);
            let parts = std::iter::once(&column[1]).chain(fields);
            let name = ColumnName::new(parts.map(str::to_owned).collect());
            return Some(Expression::Column(name));
        }
        match text.strip_suffix(')')?.split_once('(')? {
            ("", inner) => self.operation(inner),
            (name, arguments) => self.call(name, arguments),
        }
    }

    /// Only one of the operators outside brackets is real. Any other is part of a string.
    fn operation(self, text: &str) -> Option<Expression> {
        let operators = outside_brackets(text, &[&LOGIC[..], &COMPARISONS, &ARITHMETIC].concat())?;
        let first_column = COLUMN_ID.find(text)?.start();
        let after_column = operators.iter().find(|found| found.at > first_column);
        let operator = after_column.or(operators.last())?;
        let left = &text[..operator.at];
        let right = &text[operator.end()..];
        let conditions = || Some(vec![self.expression(left)?, self.expression(right)?]);
        let compare = |comparison| {
            let (left, right) = self.sides(left, right)?;
            Some(Expression::Compare(left.into(), comparison, right.into()))
        };
        match operator.word.trim() {
            "AND" => conditions().map(Expression::And),
            "OR" => conditions().map(Expression::Or),
            "=" => compare(Comparison::Equal),
            "<" => compare(Comparison::Less),
            "<=" => compare(Comparison::LessOrEqual),
            ">" => compare(Comparison::Greater),
            ">=" => compare(Comparison::GreaterOrEqual),
            "<=>" => {
                let (left, right) = self.sides(left, right)?;
                Some(Expression::SameAs(left.into(), right.into()))
            }
            arithmetic => {
                let arguments = vec![self.argument(left)?, self.argument(right)?];
                Some(Expression::Call(arithmetic.to_owned(), arguments))
            }
        }
    }

    /// Those of a comparison.
    fn sides(self, left: &str, right: &str) -> Option<(Expression, Expression)> {
        let subject = |text| self.expression(text).filter(|side| !side.is_condition());
        match (has_column(left), has_column(right)) {
            (true, false) => Some((subject(left)?, self.value(right, left)?)),
            (false, true) => Some((self.value(left, right)?, subject(right)?)),
            // A string such as `item#2` looks like a column.
            _ => None,
        }
    }

    fn test(self, subject: &str, word: &str, rest: &str) -> Option<Expression> {
        let tested = Box::new(self.expression(subject)?);
        if has_column(rest) {
            return None;
        }
        let values: Vec<&str> = match word {
            " LIKE " => return Some(Expression::Like(tested, Expression::string(rest).into())),
            " IN " => rest
                .strip_prefix('(')?
                .strip_suffix(')')?
                .split(',')
                .collect(),
            _ => rest.split(", ").collect(),
        };
        // A space after a comma shows that the comma is part of a string.
        if values
            .iter()
            .any(|value| *value == "null" || value.starts_with(' '))
        {
            return None;
        }
        let list = values.iter().map(|value| self.value(value, subject));
        Some(Expression::In(tested, list.collect::<Option<_>>()?))
    }

    fn call(self, name: &str, arguments: &str) -> Option<Expression> {
        let like = |before: &str, after: &str| {
            let comma = *outside_brackets(arguments, &[", "])?.first()?;
            let part = &arguments[comma.end()..];
            let escaped = part
                .replace('\\', r"\\")
                .replace('%', r"\%")
                .replace('_', r"\_");
            self.test(
                &arguments[..comma.at],
                " LIKE ",
                &format!("{before}{escaped}{after}"),
            )
        };
        let is_null = || Some(Expression::IsNull(self.expression(arguments)?.into()));
        match name {
            "isnull" => is_null(),
            "isnotnull" => Some(Expression::Not(is_null()?.into())),
            "StartsWith" => like("", "%"),
            "EndsWith" => like("%", ""),
            "Contains" => like("%", "%"),
            "cast" | "ansi_cast" => self.cast(arguments),
            _ if FUNCTIONS.contains(&name) => {
                let mut parts = vec![];
                let mut start = 0;
                for comma in outside_brackets(arguments, &[", "])? {
                    parts.push(self.argument(&arguments[start..comma.at])?);
                    start = comma.end();
                }
                parts.push(self.argument(&arguments[start..])?);
                Some(Expression::Call(name.to_owned(), parts))
            }
            _ => None,
        }
    }

    /// From `price#3 as decimal(10,2)`.
    fn cast(self, arguments: &str) -> Option<Expression> {
        let (value, data_type) = arguments.rsplit_once(" as ")?;
        let data_type = TYPE.captures(data_type)?;
        let sizes = data_type.iter().skip(2).flatten();
        let sizes = sizes.map(|size| Expression::number(size.as_str()).ok());
        let sizes = sizes.collect::<Option<_>>()?;
        Some(Expression::cast(
            self.expression(value)?,
            &data_type[1],
            sizes,
        ))
    }

    fn argument(self, text: &str) -> Option<Expression> {
        if has_column(text) {
            self.expression(text)
        } else if text
            .parse::<i64>()
            .is_ok_and(|number| number.to_string() == text)
        {
            Expression::number(text).ok()
        } else {
            Some(Expression::string(text))
        }
    }

    /// A value has the type of what it is compared with. Where that is unknown it is a string, which Spark then casts.
    fn value(self, text: &str, compared_with: &str) -> Option<Expression> {
        let column = COLUMN.captures(compared_with);
        let data_type = column.and_then(|column| (self.type_of)(&column[1]));
        let is_number = text.parse::<f64>().is_ok_and(f64::is_finite);
        let number = |suffix| Expression::number(&format!("{text}{suffix}")).ok();
        match data_type {
            Some(DataType::Integer { .. } | DataType::Decimal) if is_number => number(""),
            Some(DataType::Float) if is_number => number("F"),
            Some(DataType::Double) if is_number => number("D"),
            Some(data_type) if data_type.has_date() => {
                Some(Expression::TypedText(text.to_owned(), data_type))
            }
            _ => Some(Expression::string(text)),
        }
    }
}

fn has_column(text: &str) -> bool {
    COLUMN_ID.is_match(text)
}

#[derive(Clone, Copy)]
struct Found {
    at: usize,
    word: &'static str,
}

impl Found {
    fn end(self) -> usize {
        self.at + self.word.len()
    }
}

/// Where these words stand outside all brackets. `None` if the brackets do not pair up.
fn outside_brackets(text: &str, words: &[&'static str]) -> Option<Vec<Found>> {
    let mut found: Vec<Found> = vec![];
    let mut depth = 0_usize;
    for (at, character) in text.char_indices() {
        match character {
            '(' => depth += 1,
            ')' => depth = depth.checked_sub(1)?,
            _ if depth > 0 || found.last().is_some_and(|last| at < last.end()) => {}
            _ => {
                let word = words.iter().find(|word| text[at..].starts_with(**word));
                found.extend(word.map(|&word| Found { at, word }));
            }
        }
    }
    (depth == 0).then_some(found)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spark::sql::Clause;

    const SCHEMA: &str = "struct<id:bigint,name:string,born:date>";

    fn read(list: &str) -> Vec<Option<String>> {
        let type_of = |column: &str| type_in(SCHEMA, column);
        let conditions = conditions_in(list).into_iter();
        let sql_of = |logged| {
            let clause = Clause::of_expression(super::read(logged, &type_of)?);
            let parsed = Clause::parse(clause.text()).unwrap();
            assert_eq!(parsed.expression(), clause.expression());
            Some(clause.text().to_owned())
        };
        conditions.map(sql_of).collect()
    }

    #[test]
    fn conditions_become_sql() {
        for (logged, sql) in [
            ("isnotnull(day#31)", "day IS NOT NULL"),
            ("(day#31 >= 2026-01-02)", "day >= '2026-01-02'"),
            ("(id#1L < -5)", "id < -5"),
            ("(5 < id#1L)", "5 < id"),
            ("(name#2 = 007)", "name = '007'"),
            ("(born#3 = 2026-01-02)", "born = DATE '2026-01-02'"),
            (
                "NOT (name#2 = it's (x) AND y, z)",
                r"NOT (name = 'it\'s (x) AND y, z')",
            ),
            ("(name#2 = )", "name = ''"),
            (
                "(k#4 IN (a,b) OR (month(day#5) = 7))",
                "(k IN ('a', 'b') OR month(day) = '7')",
            ),
            ("id#1L INSET 1, 2, 3", "id IN (1, 2, 3)"),
            ("StartsWith(name#2, a_b)", r"name LIKE 'a\\_b%'"),
            ("isnull(a.b#7.c)", "`a.b`.c IS NULL"),
            (
                "(cast(id#1L as decimal(21,1)) > 0.5)",
                "CAST(id AS decimal(21,1)) > '0.5'",
            ),
            ("((id#1L % 2) = 0)", "(id % 2) = '0'"),
            (
                "(cast(my day#6 as date) = 2026-01-02)",
                "CAST(`my day` AS date) = '2026-01-02'",
            ),
        ] {
            assert_eq!(read(&format!("[{logged}]")), [Some(sql.to_owned())]);
        }
        assert_eq!(read("[id#1L INSET 1, 2, isnull(k#4)]").len(), 2);
        assert!(read("[]").is_empty());
    }

    #[test]
    fn what_is_cut_short_or_could_mean_two_things_is_not_read() {
        for list in [
            "[(day#1 = 2026-01-0",
            "[(day#1 = 2026-01-02), (k#2 = a...",
            "[id#1L INSET 1, 2, ... 30 more fields]",
            "[dynamicpruningexpression(day#1 IN dynamicpruning#9)]",
            "[(day#1 = Subquery scalar-subquery#4, [id=#17])]",
            "[(name#2 = item#2)]",
            "[(name#2 = a) b)]",
            "[name#2 IN (Paris, Texas,Rome)]",
            "[name#2 IN (a,null)]",
            "[(dayofweek(day#1) = 6)]",
        ] {
            assert!(read(list).iter().all(Option::is_none), "{list}");
        }
    }
}
