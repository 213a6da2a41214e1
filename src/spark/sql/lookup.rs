//! Tests many rows against one predicate, so that a chain of 10,000 `OR`s costs a row little more than a short one.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::cast::SqlRules;
use super::error::FilterError;
use super::expression::Comparison;
use super::predicate::{Check, Predicate, Term, Test};
use super::value::Value;

/// A [`Predicate`] in which each run of equations of one subject is a sorted list. The parts keep their order, so
/// one raises an error for the same rows as before.
pub enum RowTest<'a> {
    Plain(&'a Predicate),
    All(Vec<Self>),
    Any(Vec<Self>),
    /// `(k = 1 AND …) OR (k = 2 AND …)`: each value, with the rest of its branches.
    ByValue(Cow<'a, Term>, Vec<(&'a Value, Self)>),
    /// `k <> 1 AND k <> 2`.
    NoneOf(Cow<'a, Term>, Vec<&'a Value>),
    /// `(year, month) IN ((2026, 12), …)`, or with `NOT`.
    Tuples {
        subject: &'a [Term],
        list: Vec<Vec<Value>>,
        is_wanted: bool,
    },
}

impl<'a> RowTest<'a> {
    pub fn new(predicate: &'a Predicate) -> Self {
        match predicate {
            Predicate::All(parts) => Self::all(parts),
            Predicate::Any(parts) => {
                Self::any(&parts.iter().map(Predicate::conjuncts).collect::<Vec<_>>())
            }
            Predicate::Test(test) => Self::of_tuples(test).unwrap_or(Self::Plain(predicate)),
            leaf => Self::Plain(leaf),
        }
    }

    /// Such a call has the number of fields, those of the subject, and those of each tuple.
    fn of_tuples(test: &'a Test) -> Option<Self> {
        let (
            Term::Call {
                function,
                arguments,
                ..
            },
            &Check::Compare(Comparison::Equal, Value::Boolean(is_wanted)),
        ) = (&test.subject, &test.check)
        else {
            return None;
        };
        let constant = |term: &Term| match term {
            Term::Constant(value) => Some(value.clone()),
            _ => None,
        };
        let (width, fields) = arguments
            .split_first()
            .filter(|_| function.name() == "in tuples")?;
        let width = constant(width)?.as_integer().filter(|&width| width > 0)? as usize;
        let mut tuples = fields.chunks(width);
        let subject = tuples.next()?;
        let list = tuples.map(|tuple| tuple.iter().map(constant).collect());
        let mut list: Vec<Vec<Value>> = list.collect::<Option<_>>()?;
        list.sort_by(|one, other| order_of_tuples(one, other));
        Some(Self::Tuples {
            subject,
            list,
            is_wanted,
        })
    }

    fn all(parts: &'a [Predicate]) -> Self {
        let excluded = |part| compared(part, Comparison::NotEqual);
        let runs = parts.chunk_by(|one, next| have_one_subject(one, next, Comparison::NotEqual));
        let of_run = |run: &'a [Predicate]| {
            let Some((subject, _)) = excluded(&run[0]) else {
                return Self::new(&run[0]);
            };
            let mut values = run
                .iter()
                .filter_map(|part| Some(excluded(part)?.1))
                .collect::<Vec<_>>();
            values.sort_by(|one, other| order(one, other));
            Self::NoneOf(subject, values)
        };
        Self::All(runs.map(of_run).collect())
    }

    /// Each branch is the parts that an `AND` joins.
    fn any(branches: &[&'a [Predicate]]) -> Self {
        if branches.iter().any(|branch| branch.is_empty()) {
            return Self::All(vec![]);
        }
        let runs =
            branches.chunk_by(|one, next| have_one_subject(&one[0], &next[0], Comparison::Equal));
        Self::Any(runs.map(Self::of_alike_branches).collect())
    }

    fn of_alike_branches(run: &[&'a [Predicate]]) -> Self {
        let equation = |branch: &'a [Predicate]| compared(&branch[0], Comparison::Equal);
        let Some((subject, _)) = equation(run[0]).filter(|_| run.len() > 1) else {
            return Self::all(run[0]);
        };
        let with_value = |branch: &&'a [Predicate]| Some((equation(branch)?.1, &branch[1..]));
        let mut branches = run.iter().filter_map(with_value).collect::<Vec<_>>();
        branches.sort_by(|one, other| order(one.0, other.0));
        let groups = branches.chunk_by(|one, next| order(one.0, next.0).is_eq());
        let by_value = groups.map(|group| {
            let rests = group.iter().map(|(_, rest)| *rest).collect::<Vec<_>>();
            (group[0].0, Self::any(&rests))
        });
        Self::ByValue(subject, by_value.collect())
    }

    /// Whether a row with these values can pass.
    pub fn passes(&self, row: &[Value], rules: &SqlRules) -> Result<bool, FilterError> {
        let (parts, decisive) = match self {
            Self::Plain(predicate) => return predicate.passes(row, rules),
            Self::All(parts) => (parts, false),
            Self::Any(parts) => (parts, true),
            Self::ByValue(subject, branches) => {
                let value = subject.evaluate(row, rules)?;
                return match branches.binary_search_by(|branch| order(branch.0, &value)) {
                    Ok(found) => branches[found].1.passes(row, rules),
                    Err(_) => Ok(false),
                };
            }
            Self::Tuples {
                subject,
                list,
                is_wanted,
            } => {
                let fields = subject.iter().map(|field| field.evaluate(row, rules));
                let fields = fields.collect::<Result<Vec<_>, _>>()?;
                let found = list.binary_search_by(|tuple| order_of_tuples(tuple, &fields));
                return Ok(found.is_ok() == *is_wanted);
            }
            Self::NoneOf(subject, values) => {
                let value = subject.evaluate(row, rules)?;
                let found = values.binary_search_by(|other| order(other, &value));
                return Ok(!value.is_null() && found.is_err());
            }
        };
        for part in parts {
            if part.passes(row, rules)? == decisive {
                return Ok(decisive);
            }
        }
        Ok(!decisive)
    }
}

/// A null is equal to nothing.
fn order(one: &Value, other: &Value) -> Ordering {
    one.compare(other).unwrap_or(Ordering::Less)
}

/// In a tuple, a null equals a null.
fn order_of_tuples(one: &[Value], other: &[Value]) -> Ordering {
    let of_fields = |(one, other): (&Value, &Value)| {
        one.compare(other)
            .unwrap_or(other.is_null().cmp(&one.is_null()))
    };
    let mut orderings = one.iter().zip(other).map(of_fields);
    orderings
        .find(|ordering| ordering.is_ne())
        .unwrap_or(Ordering::Equal)
}

/// The subject and the value, if the predicate compares them so.
fn compared(predicate: &Predicate, wanted: Comparison) -> Option<(Cow<'_, Term>, &Value)> {
    let (subject, check) = match predicate {
        Predicate::Test(test) => (Cow::Borrowed(&test.subject), &test.check),
        Predicate::OnColumn(column, check) => (Cow::Owned(Term::Column(*column)), check),
        _ => return None,
    };
    match check {
        Check::Compare(comparison, value) if *comparison == wanted => Some((subject, value)),
        _ => None,
    }
}

fn have_one_subject(one: &Predicate, other: &Predicate, comparison: Comparison) -> bool {
    let both = compared(one, comparison).zip(compared(other, comparison));
    both.is_some_and(|(one, other)| one.0 == other.0 && one.1.compare(other.1).is_some())
}
