//! Works out the tests of a data column that stand beside `column = value`. Mirrors `ConstantPropagation`.
//!
//! In `s = 'x' AND (s = 'y' OR k = 1)` Spark puts `'x'` for the second `s`, and then prunes by `k = 1`. Only a test that
//! comes out false changes what is pruned. The type of a data column is not known, so each that it can have is tried.

use crate::spark::sql::bind::bind;
use crate::spark::sql::cast::{SqlRules, cast};
use crate::spark::sql::column::Column;
use crate::spark::sql::error::FilterError;
use crate::spark::sql::expression::{Comparison, Expression};
use crate::spark::sql::names::is_same_name;
use crate::spark::sql::predicate::Predicate;
use crate::spark::sql::value::{DataType, Value};

/// One for each way in which Spark reads a string that is compared with a column.
const TYPES_OF_TEXT: [DataType; 5] = [
    DataType::String,
    DataType::Double,
    DataType::Date,
    DataType::Timestamp,
    DataType::Boolean,
];

pub struct Propagation<'a> {
    /// Every other column is a data column.
    pub keys: &'a [Column],
    pub rules: &'a SqlRules,
    /// Otherwise the value is put only into `=`, `<>` and `<=>`, and not into those that the same `AND` joins.
    pub reaches_all_comparisons: bool,
}

/// A data column that a test sets equal to a value.
#[derive(Clone, Copy, PartialEq)]
struct Equality<'a> {
    column: &'a str,
    value: &'a Expression,
}

/// What stands around a test.
#[derive(Clone, Default)]
struct Context<'a> {
    /// Those of each `AND` above it, in the clause's order.
    equalities: Vec<Equality<'a>>,
    is_negated: bool,
    is_alternative: bool,
}

impl Propagation<'_> {
    pub fn apply(&self, expression: &Expression) -> Result<Expression, FilterError> {
        self.simplified(expression, &Context::default())
    }

    fn simplified<'a>(
        &self,
        expression: &'a Expression,
        context: &Context<'a>,
    ) -> Result<Expression, FilterError> {
        let each = |parts: &'a [Expression], inner: Context<'a>| {
            let parts = parts.iter().map(|part| self.simplified(part, &inner));
            parts.collect::<Result<Vec<_>, _>>()
        };
        Ok(match expression {
            Expression::Not(negated) => {
                let mut inner = context.clone();
                inner.is_negated = !context.is_negated;
                Expression::Not(Box::new(self.simplified(negated, &inner)?))
            }
            Expression::And(parts) if self.are_opposites(parts) => Expression::boolean(false),
            Expression::And(parts) => {
                let mut inner = context.clone();
                if context.is_negated {
                    inner.is_alternative = true;
                } else {
                    push_equalities(expression, &mut inner.equalities);
                }
                Expression::And(each(parts, inner)?)
            }
            Expression::Or(parts) => {
                let mut inner = context.clone();
                inner.is_alternative |= !context.is_negated;
                Expression::Or(each(parts, inner)?)
            }
            test if self.is_ruled_out(test, context)? => Expression::boolean(context.is_negated),
            test => test.clone(),
        })
    }

    /// `v > 2` and `v <= 2`. Mirrors `BooleanSimplification`.
    fn are_opposites(&self, parts: &[Expression]) -> bool {
        let [first @ Expression::Compare(left, comparison, right), second] = parts else {
            return false;
        };
        self.only_data_column(first).is_some()
            && *second == Expression::Compare(left.clone(), comparison.negated(), right.clone())
    }

    fn only_data_column<'a>(&self, test: &'a Expression) -> Option<&'a str> {
        let mut names = vec![];
        test.push_columns(&mut names);
        let name = *names.first()?;
        let is_key = self.keys.iter().any(|key| key.is_named(name, self.rules));
        (!is_key && names.iter().all(|other| self.are_same(name, other))).then_some(name)
    }

    fn are_same(&self, name: &str, other: &str) -> bool {
        is_same_name(name, other, self.rules)
    }

    /// Whether Spark sees that no row passes the test.
    fn is_ruled_out(&self, test: &Expression, context: &Context) -> Result<bool, FilterError> {
        let Some(name) = self.only_data_column(test) else {
            return Ok(false);
        };
        let of_column = |equality: &&Equality| self.are_same(equality.column, name);
        let equalities: Vec<&Equality> = context.equalities.iter().filter(of_column).collect();
        let own = compared_value(test);
        let repeats = |equality: &&Equality| Some(equality.value) == own;
        let mut others = equalities.iter().copied().filter(|other| !repeats(other));
        let Some(fixed) = others.next().or(equalities.first().copied()) else {
            return Ok(false);
        };
        let is_reached = if self.reaches_all_comparisons {
            !repeats(&fixed) && (own.is_some() || is_comparison(test))
        } else {
            !equalities.iter().any(repeats) && (own.is_some() || is_equation(test))
        };
        // Other rules of the optimiser drop some of these, by the clause's shape and the release.
        let may_be_dropped = if context.is_alternative {
            self.reaches_all_comparisons
        } else {
            repeats(&fixed)
        };
        if !is_reached && !may_be_dropped {
            return Ok(false);
        }

        let outcomes = self.outcomes(test, context.is_negated, fixed);
        if !outcomes.is_empty() && outcomes.iter().all(|&passes| passes == Some(true)) {
            return Ok(false);
        }
        // A string is cast to the column's type. Beside any other value it may be the column that is cast.
        let is_put_in = is_reached && fixed.value.as_text().is_some();
        if is_put_in && outcomes.iter().all(|&passes| passes == Some(false)) {
            return Ok(true);
        }
        Err(FilterError::Unsupported(format!(
            "a test of the data column {name} that can contradict {name} = …, without that column's type"
        )))
    }

    /// Whether the fixed value passes the test, for each type that the column can have. `None` where that is unknown.
    fn outcomes(&self, test: &Expression, is_negated: bool, fixed: &Equality) -> Vec<Option<bool>> {
        let read_as = |written: &str, to| {
            let written = Value::String(written.to_owned());
            let value = cast(&written, DataType::String, to, self.rules).ok();
            value.filter(|value| *value != Value::Null)
        };
        let values: Vec<(Value, DataType)> = match fixed.value {
            Expression::Literal(Value::String(written), _) => {
                let other = match test {
                    Expression::Compare(left, _, right) => right.as_text().or(left.as_text()),
                    _ => None,
                };
                let types = TYPES_OF_TEXT.into_iter();
                types
                    .filter(|&to| other.is_none_or(|other| read_as(other, to).is_some()))
                    .filter_map(|to| Some((read_as(written, to)?, to)))
                    .collect()
            }
            Expression::Literal(value, data_type) => vec![(value.clone(), *data_type)],
            Expression::TypedText(written, to) => {
                Vec::from_iter(read_as(written, *to).map(|value| (value, *to)))
            }
            _ => vec![],
        };
        let mut test = test.clone();
        if is_negated {
            test = Expression::Not(Box::new(test));
        }
        let passes = |(value, data_type)| {
            let name = fixed.column.to_owned();
            match bind(&test, &[Column { name, data_type }], self.rules).ok()? {
                Predicate::Opaque(_) => None,
                predicate => predicate.passes(&[value], self.rules).ok(),
            }
        };
        values.into_iter().map(passes).collect()
    }
}

fn is_comparison(test: &Expression) -> bool {
    matches!(test, Expression::Compare(..) | Expression::SameAs(..))
}

fn is_equation(test: &Expression) -> bool {
    matches!(
        test,
        Expression::Compare(_, Comparison::Equal | Comparison::NotEqual, _)
            | Expression::SameAs(..)
    )
}

fn push_equalities<'a>(expression: &'a Expression, equalities: &mut Vec<Equality<'a>>) {
    match expression {
        Expression::And(parts) => {
            for part in parts {
                push_equalities(part, equalities);
            }
        }
        test => equalities.extend(equality_of(test)),
    }
}

/// The value of `column = value` or `column <> value`.
fn compared_value(test: &Expression) -> Option<&Expression> {
    let equality = match test {
        Expression::Compare(left, Comparison::NotEqual, right) => Equality::between(left, right),
        _ => equality_of(test),
    };
    Some(equality?.value)
}

/// Spark makes `=` of an `IN` with one value, and of a `LIKE` with no wildcard.
fn equality_of(test: &Expression) -> Option<Equality<'_>> {
    match test {
        Expression::Compare(left, Comparison::Equal, right) | Expression::SameAs(left, right) => {
            Equality::between(left, right)
        }
        Expression::In(subject, list) if list.len() == 1 => Equality::between(subject, &list[0]),
        Expression::Like(subject, pattern) if !pattern.as_text()?.contains(['%', '_', '\\']) => {
            Equality::between(subject, pattern)
        }
        _ => None,
    }
}

impl<'a> Equality<'a> {
    fn between(left: &'a Expression, right: &'a Expression) -> Option<Self> {
        let ((Expression::Column(column), value) | (value, Expression::Column(column))) =
            (left, right)
        else {
            return None;
        };
        let column = &column.dotted;
        match value {
            Expression::Literal(Value::Null, _) => None,
            Expression::Literal(..) | Expression::TypedText(..) => Some(Self { column, value }),
            _ => None,
        }
    }
}
