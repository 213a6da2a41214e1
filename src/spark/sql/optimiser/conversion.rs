//! Turns each test of a clause into a test of a bare column, where it is one once Spark's optimiser has simplified it.
//!
//! Mirrors `OptimizeIn`, `LikeSimplification`, `UnwrapCastInBinaryComparison` and `SparkV2Filters.convert`.

use super::narrowing::{Narrowed, TypedColumn, narrow};
use super::rules::OptimiserRules;
use crate::spark::sql::cast::cast;
use crate::spark::sql::coerce::widens_exactly;
use crate::spark::sql::error::FilterError;
use crate::spark::sql::expression::Comparison;
use crate::spark::sql::like::LikePattern;
use crate::spark::sql::predicate::{Check, Predicate, Term, Test};
use crate::spark::sql::value::{DataType, Value, sorted_distinct};

pub struct Converter<'a> {
    pub columns: &'a [TypedColumn],
    pub rules: &'a OptimiserRules<'a>,
}

impl Converter<'_> {
    pub fn convert(&self, predicate: &Predicate) -> Result<Predicate, FilterError> {
        let each = |parts: &[Predicate]| -> Result<Vec<Predicate>, FilterError> {
            let mut converted = vec![];
            for (place, part) in parts.iter().enumerate() {
                if !guards_null_safe_equality(part, parts.get(place + 1)) {
                    converted.push(self.convert(part)?);
                }
            }
            Ok(converted)
        };
        match predicate {
            Predicate::Constant(_) | Predicate::OnColumn(..) | Predicate::Opaque(_) => {
                Ok(predicate.clone())
            }
            Predicate::All(parts) => Ok(Predicate::all(each(parts)?)),
            Predicate::Any(parts) if parts.iter().any(tests_cast_for_not_null) => {
                let what = "IS NOT NULL of a cast inside an OR";
                Err(FilterError::Unsupported(what.to_owned()))
            }
            Predicate::Any(parts) => Ok(Predicate::any(each(parts)?)),
            Predicate::Test(test) => {
                self.refuse_what_is_not_modelled(test)?;
                Ok(self.usable(test).unwrap_or_else(|| predicate.clone()))
            }
        }
    }

    fn refuse_what_is_not_modelled(&self, test: &Test) -> Result<(), FilterError> {
        // Spark takes away such a cast if it loses nothing, and then skips files by the column.
        if let Term::Call {
            function,
            arguments,
            ..
        } = &test.subject
            && function.name() == "cast to decimal"
            && let Some(&Term::Column(column)) = arguments.first()
            && self.columns[column].data_type.is_exact_number()
        {
            let what = "a cast of a table's column to DECIMAL";
            return Err(FilterError::Unsupported(what.to_owned()));
        }
        if widened_column(&test.subject).is_none()
            && let Some(column) = self.column_left_of(&test.subject)
        {
            let name = &self.columns[column].name;
            let what = format!("arithmetic that leaves {name} as it is (write just {name})");
            return Err(FilterError::Unsupported(what));
        }
        let has_nan = match &test.check {
            Check::IsNull | Check::IsNotNull => return Ok(()),
            Check::Compare(_, value) => value.is_nan(),
            Check::In(values) | Check::NotIn(values) => values.iter().any(Value::is_nan),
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

    /// The column, if it is all that is left once Spark has dropped the arithmetic that does nothing.
    ///
    /// Mirrors `ReorderAssociativeOperator` and `RemoveDispensableExpressions`.
    fn column_left_of(&self, term: &Term) -> Option<usize> {
        let (operator, arguments) = match term {
            Term::Column(column) => return Some(*column),
            Term::Cast { inner, from, to } if widens_exactly(*from, *to) => {
                return self.column_left_of(inner);
            }
            Term::Call {
                function,
                arguments,
                ..
            } => (function.name(), arguments),
            _ => return None,
        };
        if operator == "positive" {
            return self.column_left_of(arguments.first()?);
        }
        let mut numbers = vec![];
        let mut others = vec![];
        for operand in operands_of(operator, term) {
            match operand {
                Term::Constant(value) => numbers.push(value.as_integer()?),
                other => others.push(other),
            }
        }
        let does_nothing = match operator {
            "+" | "try_add" => numbers.into_iter().fold(0, i64::wrapping_add) == 0,
            "*" | "try_multiply" => numbers.into_iter().fold(1, i64::wrapping_mul) == 1,
            _ => false,
        };
        match others[..] {
            [only] if does_nothing && self.rules.drops_zeros_and_ones => {
                self.column_left_of(only).filter(|&column| {
                    matches!(self.columns[column].data_type, DataType::Integer { .. })
                })
            }
            _ => None,
        }
    }

    fn usable(&self, test: &Test) -> Option<Predicate> {
        match (&test.subject, &test.check) {
            (subject, check) if test.is_of_null_safe_equality => self.null_safe(subject, check),
            (subject, Check::Compare(comparison, value)) => {
                self.comparison(subject, *comparison, value)
            }
            (subject, Check::In(values)) => self.membership(subject, values, false),
            (subject, Check::NotIn(values)) => self.membership(subject, values, true),
            (&Term::Column(column), Check::IsNull) => {
                Some(Predicate::OnColumn(column, Check::IsNull))
            }
            (&Term::Column(column), Check::IsNotNull) => {
                Some(Predicate::OnColumn(column, Check::IsNotNull))
            }
            (&Term::Column(column), Check::Like(pattern)) => {
                let starts = |prefix: &str| {
                    Predicate::OnColumn(column, Check::StartsWith(prefix.to_owned()))
                };
                // `a%z` becomes tests of the start, the end and the length.
                let both_ends = || {
                    Some([
                        starts(pattern.as_start_before_suffix()?),
                        Predicate::Test(test.clone()),
                    ])
                };
                let by_prefix = plain_prefix(pattern).map(starts);
                by_prefix.or_else(|| both_ends().map(Predicate::all))
            }
            (&Term::Column(column), Check::NotLike(pattern)) => {
                let prefix = plain_prefix(pattern)?.to_owned();
                Some(Predicate::OnColumn(column, Check::NotStartsWith(prefix)))
            }
            _ => None,
        }
    }

    /// The column, if Spark takes away any cast around it.
    fn bare_column(&self, subject: &Term) -> Option<usize> {
        if let Term::Cast { inner, to, .. } = subject
            && let (&Term::Column(column), &DataType::Integer { bits }) = (&**inner, to)
            && self.columns[column].is_decimal_within(bits)
        {
            return Some(column);
        }
        widened_column(subject)
    }

    /// For one of the tests that stand for a `<=>`, which Spark simplifies less than `=`.
    fn null_safe(&self, subject: &Term, check: &Check) -> Option<Predicate> {
        let column = match subject {
            Term::Cast {
                inner,
                from,
                to: DataType::Timestamp | DataType::TimestampNtz,
            } if from.has_date() => widened_column(inner)?,
            _ => self.bare_column(subject)?,
        };
        match check {
            Check::IsNull => Some(Predicate::OnColumn(column, Check::IsNull)),
            Check::IsNotNull => Some(Predicate::OnColumn(column, Check::IsNotNull)),
            Check::Compare(comparison, value @ Value::Boolean(_)) => {
                Some(narrow(value, &self.columns[column])?.compared(column, *comparison))
            }
            Check::Compare(comparison, value) => self.comparison(subject, *comparison, value),
            _ => None,
        }
    }

    fn comparison(
        &self,
        subject: &Term,
        comparison: Comparison,
        value: &Value,
    ) -> Option<Predicate> {
        if let Term::Cast { inner, from, to } = subject
            && let Term::Column(column) = **inner
            && from.has_date()
            && to.has_date()
        {
            return self.across_time_types(column, *from, *to, comparison, value);
        }
        let column = self.bare_column(subject)?;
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
    ) -> Option<Predicate> {
        let cast = |value: &Value, from, to| cast(value, from, to, self.rules.sql).ok();
        let compare = |comparison, value: &Value| {
            self.comparison(&Term::Column(column), comparison, &cast(value, to, from)?)
        };
        let is_unwrapped = if to == DataType::Date {
            self.rules.unwraps_casts_to_date
        } else {
            self.rules.unwraps_casts_to_timestamp
        };
        if !is_unwrapped {
            return None;
        }
        if from == DataType::Date {
            let date = cast(value, to, from)?;
            let is_midnight = cast(&date, from, to)? == *value;
            return Some(Narrowed::at(date, is_midnight).compared(column, comparison));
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
            Comparison::Equal => Some(Predicate::all([since(value)?, before(next_day)?])),
            Comparison::NotEqual => Some(Predicate::any([before(value)?, since(next_day)?])),
        }
    }

    fn membership(&self, subject: &Term, values: &[Value], is_negated: bool) -> Option<Predicate> {
        let first = values.first()?;
        let is_first = |value: &Value| value.compare(first).is_some_and(std::cmp::Ordering::is_eq);
        let fits_no_row = |column: usize| narrow(first, &self.columns[column]).is_none();
        if values.iter().all(is_first) && !self.bare_column(subject).is_some_and(fits_no_row) {
            let comparison = if is_negated {
                Comparison::NotEqual
            } else {
                Comparison::Equal
            };
            return self.comparison(subject, comparison, first);
        }
        let column = self.bare_column(subject)?;
        let mut members = vec![];
        for value in values {
            if let Some(Narrowed::Exactly(member)) = narrow(value, &self.columns[column]) {
                members.push(member);
            }
        }
        let mut members = sorted_distinct(members);
        let is_not_null = Predicate::OnColumn(column, Check::IsNotNull);
        Some(match (members.len(), is_negated) {
            (0, false) => Predicate::Constant(false),
            (0, true) => is_not_null,
            (1, false) => Narrowed::Exactly(members.remove(0)).compared(column, Comparison::Equal),
            (1, true) => {
                Narrowed::Exactly(members.remove(0)).compared(column, Comparison::NotEqual)
            }
            (_, false) => Predicate::OnColumn(column, Check::In(members)),
            (_, true) => Predicate::all([
                is_not_null,
                Predicate::OnColumn(column, Check::NotIn(members)),
            ]),
        })
    }
}

/// All that a chain of one operator joins.
fn operands_of<'a>(operator: &str, term: &'a Term) -> Vec<&'a Term> {
    match term {
        Term::Call {
            function,
            arguments,
            ..
        } if function.name() == operator => arguments
            .iter()
            .flat_map(|argument| operands_of(operator, argument))
            .collect(),
        other => vec![other],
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
        && matches!(
            next.check,
            Check::Compare(Comparison::Equal, _) | Check::CompareWith(Comparison::Equal, _)
        )
}

/// The column, if the term is one with no cast around it that can lose anything.
fn widened_column(term: &Term) -> Option<usize> {
    match term {
        Term::Column(column) => Some(*column),
        Term::Cast { inner, from, to } if widens_exactly(*from, *to) => widened_column(inner),
        _ => None,
    }
}

/// Spark simplifies no pattern that has an escape in it.
fn plain_prefix(pattern: &LikePattern) -> Option<&str> {
    let prefix = pattern.as_prefix()?;
    (!prefix.contains(['%', '_', '\\'])).then_some(prefix)
}
