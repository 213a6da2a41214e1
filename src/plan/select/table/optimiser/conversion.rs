//! Turns each test of a clause into a test of a bare column, where it is one once Spark's optimiser has simplified it.
//!
//! Mirrors `OptimizeIn`, `LikeSimplification`, `UnwrapCastInBinaryComparison` and `SparkV2Filters.convert`.

use super::condition::{Condition, Literal, Requirement, Unusable, distinct};
use super::narrowing::{Narrowed, narrow};
use super::table_column::TableColumn;
use crate::filter::{
    self, Check, Comparison, DataType, FilterError, Function, LikePattern, Predicate, Term, Test,
    Value,
};
use crate::plan::select::table::selection::TableRules;
use crate::settings::SparkVersion;

pub struct Converter<'a> {
    pub columns: &'a [TableColumn],
    pub rules: &'a TableRules,
}

impl Converter<'_> {
    pub fn convert(&self, predicate: &Predicate) -> Result<Condition, FilterError> {
        let each = |parts: &[Predicate]| -> Result<Vec<Condition>, FilterError> {
            let mut converted = vec![];
            for (place, part) in parts.iter().enumerate() {
                if !guards_null_safe_equality(part, parts.get(place + 1)) {
                    converted.push(self.convert(part)?);
                }
            }
            Ok(converted)
        };
        match predicate {
            Predicate::Constant(value) => Ok(Condition::Constant(*value)),
            Predicate::All(parts) => Ok(Condition::all(each(parts)?)),
            Predicate::Any(parts) if parts.iter().any(tests_cast_for_not_null) => {
                let what = "IS NOT NULL of a cast inside an OR";
                Err(FilterError::Unsupported(what.to_owned()))
            }
            Predicate::Any(parts) => Ok(Condition::any(each(parts)?)),
            Predicate::Opaque(opaque) => {
                let what = opaque.unsupported.clone().unwrap_or_default();
                Err(FilterError::Unsupported(what))
            }
            Predicate::Test(test) => {
                self.refuse_what_is_not_modelled(test)?;
                Ok(self.usable(test).unwrap_or_else(|| unusable(test)))
            }
        }
    }

    fn refuse_what_is_not_modelled(&self, test: &Test) -> Result<(), FilterError> {
        // Spark takes away such a cast if it loses nothing, and then skips files by the column.
        if let Term::Call {
            function: Function::CastToDecimal,
            ..
        } = test.subject
        {
            let what = "a cast of a table's column to DECIMAL";
            return Err(FilterError::Unsupported(what.to_owned()));
        }
        let is_nan = |value: &Value| matches!(value, Value::Double(number) if number.is_nan());
        let has_nan = match &test.check {
            Check::IsNull | Check::IsNotNull => return Ok(()),
            Check::Compare(_, Term::Constant(value)) => is_nan(value),
            Check::In(values) | Check::NotIn(values) => values.iter().any(is_nan),
            _ => false,
        };
        if has_nan {
            return Err(FilterError::Unsupported("a comparison with NaN".to_owned()));
        }
        if let Term::Column(index) = test.subject
            && self.columns[index].type_name == "uuid"
        {
            let what = format!("a test of the UUID column {}", self.columns[index].name);
            return Err(FilterError::Unsupported(what));
        }
        Ok(())
    }

    fn usable(&self, test: &Test) -> Option<Condition> {
        match (&test.subject, &test.check) {
            (subject, check) if test.is_of_null_safe_equality => self.null_safe(subject, check),
            (subject, Check::Compare(comparison, Term::Constant(value))) => {
                self.comparison(subject, *comparison, value)
            }
            (subject, Check::In(values)) => self.membership(subject, values, false),
            (subject, Check::NotIn(values)) => self.membership(subject, values, true),
            (&Term::Column(column), Check::IsNull) => {
                Some(Condition::Test(column, Requirement::IsNull))
            }
            (&Term::Column(column), Check::IsNotNull) => {
                Some(Condition::Test(column, Requirement::IsNotNull))
            }
            (&Term::Column(column), Check::Like(pattern)) => {
                let starts = |prefix: &str| {
                    Condition::Test(column, Requirement::StartsWith(prefix.to_owned()))
                };
                // `a%z` becomes tests of the start, the end and the length.
                let both_ends =
                    || Some([starts(pattern.as_start_before_suffix()?), unusable(test)]);
                let by_prefix = plain_prefix(pattern).map(starts);
                by_prefix.or_else(|| both_ends().map(Condition::all))
            }
            (&Term::Column(column), Check::NotLike(pattern)) => {
                let prefix = plain_prefix(pattern)?.to_owned();
                Some(Condition::Test(column, Requirement::NotStartsWith(prefix)))
            }
            _ => None,
        }
    }

    /// For one of the tests that stand for a `<=>`, which Spark simplifies less than `=`.
    fn null_safe(&self, subject: &Term, check: &Check) -> Option<Condition> {
        let column = match subject {
            Term::Cast {
                inner,
                from,
                to: DataType::Timestamp | DataType::TimestampNtz,
            } if from.has_date() => widened_column(inner)?,
            _ => widened_column(subject)?,
        };
        match check {
            Check::IsNull => Some(Condition::Test(column, Requirement::IsNull)),
            Check::IsNotNull => Some(Condition::Test(column, Requirement::IsNotNull)),
            Check::Compare(comparison, Term::Constant(value @ Value::Boolean(_))) => {
                Some(narrow(value, &self.columns[column])?.compared(column, *comparison))
            }
            Check::Compare(comparison, Term::Constant(value)) => {
                self.comparison(subject, *comparison, value)
            }
            _ => None,
        }
    }

    fn comparison(
        &self,
        subject: &Term,
        comparison: Comparison,
        value: &Value,
    ) -> Option<Condition> {
        if let Term::Cast { inner, from, to } = subject
            && let Term::Column(column) = **inner
            && from.has_date()
            && to.has_date()
        {
            return self.across_time_types(column, *from, *to, comparison, value);
        }
        let column = widened_column(subject)?;
        // Spark makes `NOT flag` of `flag = false`, and hands that down as "is not true".
        let (comparison, value) = match (comparison, value) {
            (Comparison::Equal, Value::Boolean(false)) => {
                (Comparison::NotEqual, &Value::Boolean(true))
            }
            (Comparison::NotEqual, Value::Boolean(false)) => {
                (Comparison::Equal, &Value::Boolean(true))
            }
            other => other,
        };
        Some(narrow(value, &self.columns[column])?.compared(column, comparison))
    }

    /// For a column of type `from` that is cast to the constant's type, `to`.
    fn across_time_types(
        &self,
        column: usize,
        from: DataType,
        to: DataType,
        comparison: Comparison,
        value: &Value,
    ) -> Option<Condition> {
        let cast = |value: &Value, from, to| filter::cast(value, from, to, &self.rules.sql).ok();
        let compare = |comparison, value: &Value| {
            self.comparison(&Term::Column(column), comparison, &cast(value, to, from)?)
        };
        let first_to_unwrap = if to == DataType::Date {
            SparkVersion::V3_5
        } else {
            SparkVersion::V4_0
        };
        if self.rules.version < first_to_unwrap {
            return None;
        }
        if from == DataType::Date {
            let date = cast(value, to, from)?;
            let is_midnight = cast(&date, from, to)? == *value;
            let Value::Date(days) = date else {
                return None;
            };
            let narrowed = Narrowed::at(Literal::Integer(days.into()), is_midnight);
            return Some(narrowed.compared(column, comparison));
        }
        let &Value::Date(days) = value else {
            return compare(comparison, value);
        };
        let next_day = &Value::Date(days.checked_add(1)?);
        let before = |day| compare(Comparison::Less, day);
        let since = |day| compare(Comparison::GreaterOrEqual, day);
        match comparison {
            Comparison::Less => before(value),
            Comparison::LessOrEqual => before(next_day),
            Comparison::Greater => since(next_day),
            Comparison::GreaterOrEqual => since(value),
            Comparison::Equal => Some(Condition::all([since(value)?, before(next_day)?])),
            Comparison::NotEqual => Some(Condition::any([before(value)?, since(next_day)?])),
        }
    }

    fn membership(&self, subject: &Term, values: &[Value], is_negated: bool) -> Option<Condition> {
        let first = values.first()?;
        let is_first = |value: &Value| value.compare(first).is_some_and(std::cmp::Ordering::is_eq);
        let fits_no_row = |column: usize| narrow(first, &self.columns[column]).is_none();
        if values.iter().all(is_first) && !widened_column(subject).is_some_and(fits_no_row) {
            let comparison = if is_negated {
                Comparison::NotEqual
            } else {
                Comparison::Equal
            };
            return self.comparison(subject, comparison, first);
        }
        let column = widened_column(subject)?;
        let mut literals = vec![];
        for value in values {
            if let Some(Narrowed::Exactly(literal)) = narrow(value, &self.columns[column]) {
                literals.push(literal);
            }
        }
        let mut literals = distinct(literals);
        let is_not_null = Condition::Test(column, Requirement::IsNotNull);
        Some(match (literals.len(), is_negated) {
            (0, false) => Condition::Constant(false),
            (0, true) => is_not_null,
            (1, false) => Narrowed::Exactly(literals.remove(0)).compared(column, Comparison::Equal),
            (1, true) => {
                Narrowed::Exactly(literals.remove(0)).compared(column, Comparison::NotEqual)
            }
            (_, false) => Condition::Test(column, Requirement::In(literals)),
            (_, true) => Condition::all([
                is_not_null,
                Condition::Test(column, Requirement::NotIn(literals)),
            ]),
        })
    }
}

/// Spark 4.1 skips files by such a test of some casts, and it is not known of which.
fn tests_cast_for_not_null(branch: &Predicate) -> bool {
    branch.conjuncts().iter().any(|part| {
        matches!(part, Predicate::Test(test)
            if !test.is_of_null_safe_equality
                && matches!((&test.subject, &test.check), (Term::Cast { .. }, Check::IsNotNull)))
    })
}

/// Whether `part` is the `a IS NOT NULL` that binding put before `a = 1` for `a <=> 1`. Spark has no such test.
fn guards_null_safe_equality(part: &Predicate, next: Option<&Predicate>) -> bool {
    let (Predicate::Test(guard), Some(Predicate::Test(next))) = (part, next) else {
        return false;
    };
    guard.is_of_null_safe_equality
        && next.is_of_null_safe_equality
        && guard.columns == next.columns
        && matches!(guard.check, Check::IsNotNull)
        && matches!(next.check, Check::Compare(Comparison::Equal, _))
}

/// The column, if the term is one with no cast around it that can lose anything.
fn widened_column(term: &Term) -> Option<usize> {
    match term {
        Term::Column(column) => Some(*column),
        Term::Cast { inner, from, to } if filter::widens_exactly(*from, *to) => {
            widened_column(inner)
        }
        _ => None,
    }
}

/// Spark simplifies no pattern that has an escape in it.
fn plain_prefix(pattern: &LikePattern) -> Option<&str> {
    let prefix = pattern.as_prefix()?;
    (!prefix.contains(['%', '_', '\\'])).then_some(prefix)
}

fn unusable(test: &Test) -> Condition {
    let mut never_null = vec![];
    match &test.check {
        Check::IsNull => {}
        // `NOT LIKE 'a%z'` becomes an `OR` of three tests.
        Check::NotLike(pattern) if pattern.as_start_before_suffix().is_some() => {}
        Check::Compare(..) if test.is_of_null_safe_equality => {}
        // A list of one value is a comparison.
        Check::In(values) | Check::NotIn(values)
            if values.iter().any(|value| *value != values[0]) => {}
        Check::Compare(_, other) => {
            push_never_null(&test.subject, &mut never_null);
            push_never_null(other, &mut never_null);
        }
        _ => push_never_null(&test.subject, &mut never_null),
    }
    Condition::Unusable(Unusable {
        identity: format!("{test:?}"),
        columns: test.columns.clone(),
        never_null,
        is_comparison: matches!(test.check, Check::Compare(..)),
    })
}

/// Mirrors `ConstraintHelper.scanNullIntolerantAttribute`.
fn push_never_null(term: &Term, columns: &mut Vec<usize>) {
    match term {
        Term::Column(column) => columns.push(*column),
        Term::Cast { inner, .. } => push_never_null(inner, columns),
        Term::Constant(_)
        | Term::Call {
            function: Function::Concat,
            ..
        } => {}
        Term::Call { arguments, .. } => {
            for argument in arguments {
                push_never_null(argument, columns);
            }
        }
    }
}
