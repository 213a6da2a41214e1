//! The steps that folders and tables share: from a clause to the part of it by which Spark can choose files.

use itertools::Itertools;

use super::inference::{Equations, can_prune, never_null};
use super::normal_form::Normaliser;
use super::rules::OptimiserRules;
use crate::spark::sql::bind::bind;
use crate::spark::sql::cast::SqlRules;
use crate::spark::sql::column::Column;
use crate::spark::sql::error::FilterError;
use crate::spark::sql::expression::{ColumnName, Expression};
use crate::spark::sql::predicate::Predicate;
use crate::spark::sql::sql_text::sql_text;

/// An error quotes at most so many characters of the test at fault.
const MOST_QUOTED: usize = 80;

/// What is known of the columns.
pub struct Schema<'a> {
    /// Those that have a type.
    pub columns: &'a [Column],
    /// Those by which the files are partitioned.
    pub keys: &'a [&'a str],
    /// Those that are declared `NOT NULL`.
    pub required: &'a [&'a str],
}

pub struct Prepared {
    /// The conditions that Spark can prune by, with those that it infers from equations.
    pub conjuncts: Vec<Expression>,
    /// The conditions that it cannot prune by, since they have a random part or become a join.
    pub left_out: Vec<Expression>,
}

impl Prepared {
    /// The conditions that were left out since they have a random part.
    pub fn by_chance(&self) -> impl Iterator<Item = &Expression> {
        self.left_out.iter().filter(|part| !part.has(&is_subquery))
    }
}

impl Schema<'_> {
    fn index_of(&self, name: &ColumnName, rules: &OptimiserRules) -> Option<usize> {
        let mut columns = self.columns.iter();
        columns.position(|column| column.is_named(&name.dotted, rules.sql))
    }

    /// In rising order, the typed columns for which Spark adds `IS NOT NULL` beside these conditions.
    pub fn never_null<'e>(
        &self,
        conditions: impl Iterator<Item = &'e Expression>,
        rules: &OptimiserRules,
    ) -> Vec<usize> {
        let names = conditions.flat_map(|condition| never_null(condition, rules));
        let columns = names.filter_map(|name| self.index_of(name, rules));
        columns.sorted_unstable().dedup().collect()
    }
}

pub fn prepare(
    clause: Expression,
    schema: &Schema,
    rules: &OptimiserRules,
) -> Result<Prepared, FilterError> {
    let Schema {
        columns, required, ..
    } = *schema;
    let mut conjuncts = Normaliser {
        rules,
        columns,
        required,
    }
    .conjuncts(clause);
    for conjunct in &conjuncts {
        refuse_subquery_on_key(conjunct, schema.keys, rules)?;
    }
    let type_of =
        &|name: &ColumnName| Some(schema.columns[schema.index_of(name, rules)?].data_type);
    let equations = Equations { rules, type_of };
    equations.put_in_values(&mut conjuncts);
    conjuncts.extend(equations.implied(&conjuncts)?);

    let (conjuncts, left_out) = conjuncts.into_iter().partition(can_prune);
    Ok(Prepared {
        conjuncts,
        left_out,
    })
}

fn is_subquery(part: &Expression) -> bool {
    matches!(part, Expression::Subquery { .. })
}

/// Spark may prune by the subquery's rows while the job runs.
fn refuse_subquery_on_key(
    conjunct: &Expression,
    keys: &[&str],
    rules: &OptimiserRules,
) -> Result<(), FilterError> {
    if matches!(conjunct, Expression::Or(_) | Expression::Not(_)) || !conjunct.has(&is_subquery) {
        return Ok(());
    }
    for key in keys {
        let is_key = |name: &str| rules.is_same_name(name, key);
        let names_key = |part: &Expression| match part {
            Expression::Column(name) => is_key(&name.dotted),
            Expression::Subquery { equated, .. } => {
                let mut own_names = equated.iter().filter_map(|name| name.parts.last());
                own_names.any(|name| is_key(name))
            }
            _ => false,
        };
        if conjunct.has(&names_key) {
            let what = format!("a subquery that chooses values of {key}");
            return Err(FilterError::Unsupported(what));
        }
    }
    Ok(())
}

/// Binds them all. Where Spark rejects one of several tests, the error says which.
pub fn bind_all(
    conjuncts: &[Expression],
    columns: &[Column],
    rules: &SqlRules,
) -> Result<Predicate, FilterError> {
    let bound = conjuncts.iter().map(|part| bind(part, columns, rules));
    let error = match bound.collect::<Result<Vec<_>, _>>() {
        Ok(parts) => return Ok(Predicate::all(parts)),
        Err(error) => error,
    };
    let tests: Vec<&Expression> = conjuncts.iter().flat_map(Expression::tests).collect();
    let is_at_fault = |test: &&&Expression| bind(test, columns, rules).as_ref() == Err(&error);
    match (&error, tests.iter().find(is_at_fault)) {
        (FilterError::SparkFails(reason), Some(test)) if tests.len() > 1 => {
            let mut quoted = sql_text(test);
            if let Some((end, _)) = quoted.char_indices().nth(MOST_QUOTED) {
                quoted.replace_range(end.., "…");
            }
            Err(FilterError::SparkFails(format!("{reason}, in {quoted}")))
        }
        _ => Err(error),
    }
}
