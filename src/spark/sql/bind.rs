//! Turns a clause into tests of typed values, with every `NOT` pushed down to them.

use super::cast::SqlRules;
use super::coerce;
use super::column::Column;
use super::error::FilterError;
use super::expression::{Comparison, Expression};
use super::function::Term;
use super::function::{Typed, Typer, is_tuple};
use super::like::LikePattern;
use super::predicate::{Check, Opaque, Predicate, Test};
use super::value::{DataType, Value, sorted_distinct};

/// A test of a column that is not among `columns`, or one that cannot be evaluated, becomes [`Predicate::Opaque`].
pub fn bind(
    expression: &Expression,
    columns: &[Column],
    rules: &SqlRules,
) -> Result<Predicate, FilterError> {
    let typer = Typer { columns, rules };
    Binder { typer, rules }.predicate(expression, false)
}

struct Binder<'a> {
    typer: Typer<'a>,
    rules: &'a SqlRules,
}

type Binding<T> = Result<T, FilterError>;

impl Binder<'_> {
    fn predicate(&self, expression: &Expression, is_negated: bool) -> Binding<Predicate> {
        let (parts, is_and) = match expression {
            Expression::Not(inner) => return self.predicate(inner, !is_negated),
            Expression::And(parts) => (parts, true),
            Expression::Or(parts) => (parts, false),
            _ => return self.leaf(expression, is_negated),
        };
        let parts = parts.iter().map(|part| self.predicate(part, is_negated));
        let parts = parts.collect::<Binding<Vec<_>>>()?;
        // A NOT above turns AND into OR, and OR into AND.
        if is_and == is_negated {
            Ok(Predicate::any(parts))
        } else {
            Ok(Predicate::all(parts))
        }
    }

    fn leaf(&self, expression: &Expression, is_negated: bool) -> Binding<Predicate> {
        let mut names = vec![];
        expression.push_columns(&mut names);
        let columns: Vec<usize> = names
            .iter()
            .filter_map(|name| self.typer.index_of(name))
            .collect();
        if compares_with_null(expression) {
            return Ok(Predicate::Constant(false));
        }
        let mut unsupported = None;
        if columns.len() == names.len() {
            match self.test(expression, is_negated, &columns) {
                Err(FilterError::Unsupported(what)) => unsupported = Some(what),
                result => return result,
            }
        }
        Ok(Predicate::Opaque(Opaque {
            columns,
            unsupported,
        }))
    }

    fn test(
        &self,
        expression: &Expression,
        is_negated: bool,
        columns: &[usize],
    ) -> Binding<Predicate> {
        let (subject, check) = match expression {
            Expression::Compare(left, comparison, right) => {
                let comparison = if is_negated {
                    comparison.negated()
                } else {
                    *comparison
                };
                self.comparison(self.typer.term(left)?, comparison, self.typer.term(right)?)?
            }
            Expression::SameAs(left, right) => {
                let mut parts = self.predicate(&null_safe_equality(left, right), is_negated)?;
                parts.mark_as_null_safe_equality();
                return Ok(parts);
            }
            Expression::In(subject, list) if !is_tuple(subject) && !names_a_column(list) => {
                self.membership(subject, list, is_negated)?
            }
            Expression::IsNull(subject) if is_negated => {
                (self.typer.term(subject)?.term, Check::IsNotNull)
            }
            Expression::IsNull(subject) => (self.typer.term(subject)?.term, Check::IsNull),
            Expression::Like(subject, pattern) if !names_a_column([&**pattern]) => {
                self.likeness(subject, pattern, is_negated)?
            }
            _ => {
                let subject = self.typer.term(expression)?;
                if !matches!(subject.data_type, DataType::Boolean | DataType::Null) {
                    let reason = format!(
                        "it has {} where a condition should be",
                        subject.data_type.name()
                    );
                    return Err(FilterError::SparkFails(reason));
                }
                let wanted = Value::Boolean(!is_negated);
                (subject.term, Check::Compare(Comparison::Equal, wanted))
            }
        };
        let is_never_true = match &check {
            Check::Compare(_, other) => other.is_null(),
            Check::In(values) => values.is_empty(),
            _ => false,
        };
        let test = Test {
            subject,
            check,
            columns: columns.to_vec(),
            is_of_null_safe_equality: false,
        };
        if is_never_true {
            Ok(Predicate::Constant(false))
        } else if columns.is_empty() {
            Ok(Predicate::Constant(test.passes(&[], self.rules)?))
        } else {
            Ok(Predicate::Test(test))
        }
    }

    fn comparison(
        &self,
        left: Typed,
        comparison: Comparison,
        right: Typed,
    ) -> Binding<(Term, Check)> {
        let common = coerce::for_comparison(left.data_type, right.data_type, self.rules)?;
        let (subject, comparison, other) = if matches!(left.term, Term::Constant(_)) {
            (right, comparison.mirrored(), left)
        } else {
            (left, comparison, right)
        };
        let own_type = subject.data_type;
        let can_fail = matches!(subject.term, Term::Cast { .. } | Term::Call { .. });
        let subject = self.typer.widen(subject, common)?;
        let other = self.typer.widen(other, common)?;
        // Spark drops such a test, so a value that overflows in it does not fail the query.
        if can_fail
            && let Term::Constant(constant) = &other
            && coerce::no_value_passes(own_type, comparison, constant, common, self.rules)
        {
            return Ok((subject, Check::In(vec![])));
        }
        Ok((subject, Check::comparison(comparison, other)))
    }

    fn membership(
        &self,
        subject: &Expression,
        list: &[Expression],
        is_negated: bool,
    ) -> Binding<(Term, Check)> {
        let subject = self.typer.term(subject)?;
        let list = list.iter().map(|member| self.typer.term(member));
        let list = list.collect::<Binding<Vec<_>>>()?;
        let mut common = subject.data_type;
        for member in &list {
            common = coerce::for_list(common, member.data_type, self.rules)?;
        }
        let mut values = vec![];
        let mut has_null = false;
        for member in list {
            match self.typer.widen(member, common)? {
                Term::Constant(Value::Null) => has_null = true,
                Term::Constant(value) => values.push(value),
                _ => return Err(FilterError::Unsupported("an array in an IN".to_owned())),
            }
        }
        let check = if !is_negated {
            Check::In(sorted_distinct(values))
        } else if has_null {
            // Nothing is known to differ from null, so NOT IN is never true.
            Check::In(vec![])
        } else {
            Check::NotIn(sorted_distinct(values))
        };
        Ok((self.typer.widen(subject, common)?, check))
    }

    fn likeness(
        &self,
        subject: &Expression,
        pattern: &Expression,
        is_negated: bool,
    ) -> Binding<(Term, Check)> {
        let subject = self
            .typer
            .widen(self.typer.term(subject)?, DataType::String)?;
        let Term::Constant(Value::String(text)) = self
            .typer
            .widen(self.typer.term(pattern)?, DataType::String)?
        else {
            return Err(FilterError::Unsupported(
                "a LIKE whose pattern is not a string".to_owned(),
            ));
        };
        let pattern = LikePattern::new(&text)?;
        let check = match pattern.as_plain_text() {
            Some(text) => {
                let comparison = if is_negated {
                    Comparison::NotEqual
                } else {
                    Comparison::Equal
                };
                Check::Compare(comparison, Value::String(text.to_owned()))
            }
            None if is_negated => Check::NotLike(pattern),
            None => Check::Like(pattern),
        };
        Ok((subject, check))
    }
}

fn names_a_column<'a>(values: impl IntoIterator<Item = &'a Expression>) -> bool {
    let mut names = vec![];
    for value in values {
        value.push_columns(&mut names);
    }
    !names.is_empty()
}

/// Such a test is null whatever the other side is, so Spark drops it without looking at the column.
fn compares_with_null(expression: &Expression) -> bool {
    let is_null = |side: &Expression| matches!(side, Expression::Literal(Value::Null, _));
    match expression {
        Expression::Compare(left, _, right) | Expression::Like(left, right) => {
            is_null(left) || is_null(right)
        }
        _ => false,
    }
}

/// `a <=> b` as `(a IS NULL AND b IS NULL) OR (a IS NOT NULL AND b IS NOT NULL AND a = b)`, which is never null.
fn null_safe_equality(left: &Expression, right: &Expression) -> Expression {
    let is_null = |side: &Expression| Expression::IsNull(Box::new(side.clone()));
    let is_not_null = |side: &Expression| Expression::Not(Box::new(is_null(side)));
    let equal = Expression::Compare(
        Box::new(left.clone()),
        Comparison::Equal,
        Box::new(right.clone()),
    );
    Expression::Or(vec![
        Expression::And(vec![is_null(left), is_null(right)]),
        Expression::And(vec![is_not_null(left), is_not_null(right), equal]),
    ])
}
