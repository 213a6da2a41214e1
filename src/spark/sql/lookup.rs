//! Tests many rows against one predicate, so that a chain of 10,000 `OR`s costs a row little more than a short one.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::cast::SqlRules;
use super::error::FilterError;
use super::expression::Comparison;
use super::predicate::{Check, Predicate, Term};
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
}

impl<'a> RowTest<'a> {
    pub fn new(predicate: &'a Predicate) -> Self {
        match predicate {
            Predicate::All(parts) => Self::all(parts),
            Predicate::Any(parts) => {
                Self::any(&Vec::from_iter(parts.iter().map(Predicate::conjuncts)))
            }
            leaf => Self::Plain(leaf),
        }
    }

    fn all(parts: &'a [Predicate]) -> Self {
        let excluded = |part| compared(part, Comparison::NotEqual);
        let runs = parts.chunk_by(|one, next| have_one_subject(one, next, Comparison::NotEqual));
        let of_run = |run: &'a [Predicate]| {
            let Some((subject, _)) = excluded(&run[0]) else {
                return Self::new(&run[0]);
            };
            let mut values = Vec::from_iter(run.iter().filter_map(|part| Some(excluded(part)?.1)));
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
        let mut branches = Vec::from_iter(run.iter().filter_map(with_value));
        branches.sort_by(|one, other| order(one.0, other.0));
        let groups = branches.chunk_by(|one, next| order(one.0, next.0).is_eq());
        let by_value = groups.map(|group| {
            let rests = Vec::from_iter(group.iter().map(|(_, rest)| *rest));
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
