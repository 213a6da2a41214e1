//! Takes a clause apart into the conditions that must all hold, before any column has a type.
//!
//! Mirrors `BooleanSimplification`, `SimplifyConditionals`, `NullPropagation` and `OptimizeRand`.

use super::inference::{can_prune, is_constant, null_intolerant_operands};
use super::rules::OptimiserRules;
use crate::spark::sql::bind::bind;
use crate::spark::sql::column::Column;
use crate::spark::sql::error::FilterError;
use crate::spark::sql::expression::{Comparison, Expression};
use crate::spark::sql::predicate::Predicate;
use crate::spark::sql::value::Value;

pub struct Normaliser<'a> {
    pub rules: &'a OptimiserRules<'a>,
    /// Those that have a type.
    pub columns: &'a [Column],
    /// The columns that a table declares `NOT NULL`.
    pub required: &'a [&'a str],
}

impl Normaliser<'_> {
    /// In them, `NOT` stands only before single tests.
    pub fn conjuncts(&self, mut clause: Expression) -> Vec<Expression> {
        self.simplify_calls(&mut clause);
        parts_of(self.normal(clause, false), true)
    }

    fn normal(&self, condition: Expression, is_negated: bool) -> Expression {
        let (parts, is_and) = match condition {
            Expression::Not(inner) => return self.normal(*inner, !is_negated),
            Expression::And(parts) => (parts, !is_negated),
            Expression::Or(parts) => (parts, is_negated),
            Expression::Compare(left, comparison, right) if is_negated => {
                return self.worked_out(Expression::Compare(left, comparison.negated(), right));
            }
            test if is_negated => return self.worked_out(test.negated()),
            test => return self.worked_out(test),
        };
        let parts = parts.into_iter().map(|part| self.normal(part, is_negated));
        match joined(parts.collect(), is_and) {
            Expression::Or(branches) if !branches.iter().all(can_prune) => {
                with_common_part_lifted(branches, |one, other| self.are_one_test(one, other))
            }
            other => other,
        }
    }

    /// Two spellings of a value, such as today's date and `current_date()`, make the same test.
    fn are_one_test(&self, one: &Expression, other: &Expression) -> bool {
        let bound = |test| bind(test, self.columns, self.rules.sql);
        one == other || matches!(bound(one), test @ Ok(Predicate::Test(_)) if test == bound(other))
    }

    /// As far as that needs no row.
    fn worked_out(&self, test: Expression) -> Expression {
        if let Some(outcome) = self
            .outcome(&test)
            .or_else(|| self.outcome_with_rand(&test))
        {
            Expression::boolean(outcome)
        } else if self.is_always_null(&test) {
            // The test stays, since Spark still checks its types.
            joined(vec![test, Expression::boolean(false)], true)
        } else {
            test
        }
    }

    /// `None` if it is not constant, fails, or cannot be evaluated. Binding the whole clause then says which.
    fn outcome(&self, condition: &Expression) -> Option<bool> {
        match is_constant(condition).then(|| bind(condition, &[], self.rules.sql))? {
            Ok(Predicate::Constant(outcome)) => Some(outcome),
            _ => None,
        }
    }

    fn is_null(&self, value: &Expression) -> bool {
        match value {
            Expression::Literal(value, _) => value.is_null(),
            _ if !is_constant(value) => false,
            _ => self.outcome(&Expression::IsNull(Box::new(value.clone()))) == Some(true),
        }
    }

    fn is_always_null(&self, value: &Expression) -> bool {
        let mut operands = null_intolerant_operands(value, self.rules).into_iter();
        operands.any(|operand| self.is_null(operand) || self.is_always_null(operand))
    }

    /// `rand()` is at least 0 and below 1.
    fn outcome_with_rand(&self, test: &Expression) -> Option<bool> {
        let is_rand = |side: &Expression| matches!(side, Expression::Call(name, _) if name == "rand" || name == "random");
        let (comparison, other) = match test {
            _ if !self.rules.knows_range_of_rand => return None,
            Expression::Compare(left, comparison, right) if is_rand(left) => (*comparison, right),
            Expression::Compare(left, comparison, right) if is_rand(right) => {
                (comparison.mirrored(), left)
            }
            _ => return None,
        };
        let holds_for = |number: &str| {
            let end = Box::new(Expression::number(number).ok()?);
            self.outcome(&Expression::Compare(end, comparison, other.clone()))
        };
        let at_least = holds_for("0D")?;
        let is_order = !matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        (is_order && at_least == holds_for("0.9999999999999999D")?).then_some(at_least)
    }

    /// Takes away, from the inside out, each call that only passes on one of its arguments or stands for a test.
    fn simplify_calls(&self, expression: &mut Expression) {
        for child in expression.children_mut() {
            self.simplify_calls(child);
        }
        let simpler = match &*expression {
            Expression::Call(name, arguments) => self.simpler_call(name, arguments),
            // `input_file_name()` and its kin are never null.
            Expression::IsNull(value) if matches!(&**value, Expression::Call(name, _) if name.starts_with("input_file_")) => {
                Some(Expression::boolean(false))
            }
            Expression::Compare(left, Comparison::Equal, right) if left.is_condition() => {
                let condition = (**left).clone();
                match **right {
                    Expression::Literal(Value::Boolean(true), _) => Some(condition),
                    Expression::Literal(Value::Boolean(false), _) => Some(condition.negated()),
                    _ => None,
                }
            }
            _ => None,
        };
        if let Some(simpler) = simpler {
            *expression = simpler;
        }
    }

    /// Spark checks the types of all branches before it drops any.
    fn is_rejected(&self, name: &str, arguments: &[Expression]) -> bool {
        let call = Expression::Call(name.to_owned(), arguments.to_vec());
        let bound = bind(&call, self.columns, self.rules.sql);
        matches!(bound, Err(FilterError::SparkFails(_)))
    }

    fn simpler_call(&self, name: &str, arguments: &[Expression]) -> Option<Expression> {
        // Dropping a value of another type would drop the cast that it causes.
        let is_typeless = |value: &Expression| matches!(value, Expression::Literal(Value::Null, _));
        match (name, arguments) {
            ("if" | "when", [condition, value, rest @ ..])
                if chooses_condition(arguments) && !self.is_rejected(name, arguments) =>
            {
                match (self.outcome(condition)?, rest) {
                    (true, _) => Some(value.clone()),
                    (false, [otherwise]) => Some(otherwise.clone()),
                    (false, _) => {
                        let shorter = || Expression::Call(name.to_owned(), rest.to_vec());
                        Some(self.simpler_call(name, rest).unwrap_or_else(shorter))
                    }
                }
            }
            ("coalesce" | "nvl" | "ifnull", _) => {
                let mut rest = arguments.iter().skip_while(|value| is_typeless(value));
                let first = rest.next()?;
                let is_required = matches!(first, Expression::Column(column)
                    if self.required.iter().any(|name| self.rules.is_same_name(name, &column.dotted)));
                (is_required || rest.all(is_typeless)).then(|| first.clone())
            }
            ("startswith", [subject, Expression::Literal(Value::String(prefix), _)])
                if !prefix.is_empty() && !prefix.contains(['%', '_', '\\']) =>
            {
                let pattern = Expression::string(format!("{prefix}%"));
                Some(Expression::Like(
                    Box::new(subject.clone()),
                    Box::new(pattern),
                ))
            }
            _ => None,
        }
    }
}

/// Whether the values of a `CASE` or an `IF` are true or false, so that none is cast to the type of another.
fn chooses_condition(arguments: &[Expression]) -> bool {
    let mut values = arguments.iter().skip(1).step_by(2).chain(arguments.last());
    values.any(|value| {
        value.is_condition() || matches!(value, Expression::Literal(Value::Boolean(_), _))
    })
}

/// The parts that its outermost `AND`, or `OR`, joins.
fn parts_of(condition: Expression, is_and: bool) -> Vec<Expression> {
    match condition {
        Expression::And(parts) if is_and => parts,
        Expression::Or(parts) if !is_and => parts,
        Expression::Literal(Value::Boolean(outcome), _) if outcome == is_and => vec![],
        other => vec![other],
    }
}

fn joined(parts: Vec<Expression>, is_and: bool) -> Expression {
    let parts = parts.into_iter().flat_map(|part| parts_of(part, is_and));
    let mut parts: Vec<Expression> = parts.collect();
    let decisive = Expression::boolean(!is_and);
    match parts.len() {
        0 => Expression::boolean(is_and),
        1 => parts.remove(0),
        // Binding drops the other parts as a rule, once it has checked their types.
        _ if parts.contains(&decisive) && !parts.iter().all(can_prune) => decisive,
        _ if is_and => Expression::And(parts),
        _ => Expression::Or(parts),
    }
}

/// `(a AND b) OR (a AND c)` becomes `a AND (b OR c)`.
fn with_common_part_lifted(
    branches: Vec<Expression>,
    are_same: impl Fn(&Expression, &Expression) -> bool,
) -> Expression {
    let branches = branches
        .into_iter()
        .map(|branch| parts_of(branch, true))
        .collect::<Vec<_>>();
    let is_among =
        |part: &Expression, parts: &[Expression]| parts.iter().any(|other| are_same(part, other));
    let mut common = branches[0].clone();
    common.retain(|part| can_prune(part) && branches.iter().all(|branch| is_among(part, branch)));
    let rests = branches.into_iter().map(|mut branch| {
        branch.retain(|part| !is_among(part, &common));
        joined(branch, true)
    });
    let rest = joined(rests.collect(), false);
    common.push(rest);
    joined(common, true)
}
