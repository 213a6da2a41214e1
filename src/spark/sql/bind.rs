//! Gives a clause's columns their types, adds the casts that Spark's analyser adds, and works out the constants.

use super::cast::{SqlRules, parse_constant};
use super::coerce;
use super::error::FilterError;
use super::expression::{Comparison, Expression};
use super::function::{Function, cast_by_alias};
use super::like::LikePattern;
use super::predicate::{Check, Opaque, Predicate, Term, Test};
use super::value::{DataType, Value};

#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    pub name: String,
    pub data_type: DataType,
}

impl Column {
    pub fn is_named(&self, name: &str, rules: &SqlRules) -> bool {
        self.name == name
            || (!rules.is_case_sensitive && self.name.to_lowercase() == name.to_lowercase())
    }
}

/// A test of a column that is not among `columns`, or one that cannot be evaluated, becomes [`Predicate::Opaque`].
pub fn bind(
    expression: &Expression,
    columns: &[Column],
    rules: &SqlRules,
) -> Result<Predicate, FilterError> {
    Binder { columns, rules }.predicate(expression, false)
}

struct Typed {
    term: Term,
    data_type: DataType,
}

struct Binder<'a> {
    columns: &'a [Column],
    rules: &'a SqlRules,
}

type Binding<T> = Result<T, FilterError>;

impl Binder<'_> {
    fn index_of(&self, name: &str) -> Option<usize> {
        let mut columns = self.columns.iter();
        columns.position(|column| column.is_named(name, self.rules))
    }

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
            .filter_map(|name| self.index_of(name))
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
        } else if !columns.is_empty()
            && let Some(name) = names.iter().find(|name| self.index_of(name).is_none())
        {
            // Spark infers further filters from such a test, and those prune.
            unsupported = Some(format!(
                "a test of a key=value column against the data column {name} (a string needs quotes)"
            ));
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
                self.comparison(self.term(left)?, comparison, self.term(right)?)?
            }
            Expression::SameAs(left, right) => {
                let mut parts = self.predicate(&null_safe_equality(left, right), is_negated)?;
                parts.mark_as_null_safe_equality();
                return Ok(parts);
            }
            Expression::In(subject, list) => self.membership(subject, list, is_negated)?,
            Expression::IsNull(subject) if is_negated => {
                (self.term(subject)?.term, Check::IsNotNull)
            }
            Expression::IsNull(subject) => (self.term(subject)?.term, Check::IsNull),
            Expression::Like(subject, pattern) => self.likeness(subject, pattern, is_negated)?,
            _ => {
                let subject = self.term(expression)?;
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
        let subject = self.widen(subject, common)?;
        let other = self.widen(other, common)?;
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
        let subject = self.term(subject)?;
        let list = list.iter().map(|member| self.term(member));
        let list = list.collect::<Binding<Vec<_>>>()?;
        let mut common = subject.data_type;
        for member in &list {
            common = coerce::for_list(common, member.data_type, self.rules)?;
        }
        let mut values = vec![];
        let mut has_null = false;
        for member in list {
            match self.widen(member, common)? {
                Term::Constant(Value::Null) => has_null = true,
                Term::Constant(value) => values.push(value),
                _ => {
                    return Err(FilterError::Unsupported(
                        "a column in the list of an IN".to_owned(),
                    ));
                }
            }
        }
        let check = if !is_negated {
            Check::In(values)
        } else if has_null {
            // Nothing is known to differ from null, so NOT IN is never true.
            Check::In(vec![])
        } else {
            Check::NotIn(values)
        };
        Ok((self.widen(subject, common)?, check))
    }

    fn likeness(
        &self,
        subject: &Expression,
        pattern: &Expression,
        is_negated: bool,
    ) -> Binding<(Term, Check)> {
        let subject = self.cast(self.term(subject)?, DataType::String)?;
        let Term::Constant(Value::String(text)) =
            self.cast(self.term(pattern)?, DataType::String)?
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

    fn term(&self, expression: &Expression) -> Binding<Typed> {
        let (term, data_type) = match expression {
            Expression::Column(name) => {
                let index = self
                    .index_of(&name.dotted)
                    .expect("only tests of known columns are bound");
                (Term::Column(index), self.columns[index].data_type)
            }
            Expression::Literal(value, data_type) => (Term::Constant(value.clone()), *data_type),
            Expression::TypedText(text, data_type) => {
                let value = parse_constant(text, *data_type, self.rules)?.ok_or_else(|| {
                    FilterError::SparkFails(format!("'{text}' is not a {}", data_type.name()))
                })?;
                (Term::Constant(value), *data_type)
            }
            Expression::Cast(inner, to) => (self.cast(self.term(inner)?, *to)?, *to),
            Expression::Call(name, arguments) => return self.call(name, arguments),
            Expression::Opaque { what, .. } => return Err(FilterError::Unsupported(what.clone())),
            Expression::Subquery { .. } => {
                return Err(FilterError::Unsupported("a subquery".to_owned()));
            }
            _ => {
                return Err(FilterError::Unsupported(
                    "a condition that is used as a value".to_owned(),
                ));
            }
        };
        Ok(Typed { term, data_type })
    }

    fn call(&self, name: &str, arguments: &[Expression]) -> Binding<Typed> {
        if let [only] = arguments
            && let Some(cast_type) = cast_by_alias(name)
        {
            return self.term(&Expression::Cast(Box::new(only.clone()), cast_type));
        }
        let unsupported = || FilterError::Unsupported(name.to_owned());
        let function = Function::named(name).ok_or_else(unsupported)?;
        let given = arguments.iter().map(|argument| self.term(argument));
        let given = given.collect::<Binding<Vec<_>>>()?;
        let types: Vec<DataType> = given.iter().map(|argument| argument.data_type).collect();
        let signature = function.signature(&types).ok_or_else(unsupported)?;
        let mut terms = vec![];
        for (argument, wanted) in given.into_iter().zip(signature.arguments) {
            terms.push(self.widen(argument, wanted)?);
        }
        let is_constant = terms.iter().all(|term| matches!(term, Term::Constant(_)));
        let mut term = Term::Call {
            function,
            arguments: terms,
            result: signature.result,
        };
        if is_constant {
            term = Term::Constant(term.evaluate(&[], self.rules)?);
        }
        Ok(Typed {
            term,
            data_type: signature.result,
        })
    }

    /// A cast to a type that loses nothing. Between kinds of exact numbers, and from float to double, none is needed.
    fn widen(&self, typed: Typed, to: DataType) -> Binding<Term> {
        let is_exact = typed.data_type.is_exact_number() && to.is_exact_number();
        if is_exact || (typed.data_type, to) == (DataType::Float, DataType::Double) {
            return Ok(typed.term);
        }
        self.cast(typed, to)
    }

    fn cast(&self, typed: Typed, to: DataType) -> Binding<Term> {
        if typed.data_type == to {
            return Ok(typed.term);
        }
        let is_constant = matches!(typed.term, Term::Constant(_));
        let cast = Term::Cast {
            inner: Box::new(typed.term),
            from: typed.data_type,
            to,
        };
        if is_constant {
            return Ok(Term::Constant(cast.evaluate(&[], self.rules)?));
        }
        Ok(cast)
    }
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
