//! The partitions that a clause leaves. Mirrors `DeltaLog.filterFileList`.

use std::collections::BTreeSet;

use super::generated::{DerivedTest, Deriver};
use super::literal::{parse, value_of};
use crate::filter::{self, Clause, Column, FilterError, Predicate, Value};
use crate::listing::table_log::delta::{DeltaColumn, DeltaDetails};
use crate::plan::select::table::optimiser::{Condition, Literal, Requirement};
use crate::plan::select::table::selection::TableRules;

pub struct Pruning {
    /// For each of the table's partitions.
    pub is_read: Vec<bool>,
    /// The data columns whose tests ruled out a partition, through a generated column.
    pub by_generated: BTreeSet<usize>,
}

/// `condition` is the clause as Spark's optimiser leaves it. That can prune more than the clause itself, which alone
/// has the functions of partition columns.
pub fn prune(
    clause: &Clause,
    condition: &Condition,
    columns: &[Column],
    details: &DeltaDetails,
    rules: &TableRules,
) -> Result<Pruning, FilterError> {
    let is_partition = |column: usize| details.partition_columns.contains(&column);
    let on_partitions = within(&filter::bind(clause, columns, &rules.sql)?, &is_partition);
    let derived = derived_tests(condition, columns, details, rules)?;
    let mut needed: BTreeSet<usize> = on_partitions.columns().into_iter().collect();
    needed.extend(derived.iter().flat_map(DerivedTest::columns));
    for leaf in condition.leaves() {
        if let Condition::Test(column, _) = *leaf
            && is_partition(column)
        {
            needed.insert(column);
        }
    }

    let mut pruning = Pruning {
        is_read: vec![],
        by_generated: BTreeSet::new(),
    };
    let mut row = vec![Value::Null; columns.len()];
    for values in &details.partitions {
        for &column in &needed {
            let name = details.columns[column].physical_path.first();
            let text = name.and_then(|name| values.get(name)?.as_deref());
            row[column] = parse(text, columns[column].data_type, &rules.sql);
        }
        let can_pass = |column: usize, requirement: &Requirement| {
            !is_partition(column) || meets(&row[column], requirement, &details.columns[column])
        };
        let mut is_read =
            condition.can_hold(&can_pass) && on_partitions.passes(&row, &rules.sql)?;
        if is_read && let Some(test) = derived.iter().find(|test| !test.passes(&row)) {
            pruning.by_generated.insert(test.source);
            is_read = false;
        }
        pruning.is_read.push(is_read);
    }
    Ok(pruning)
}

fn derived_tests(
    condition: &Condition,
    columns: &[Column],
    details: &DeltaDetails,
    rules: &TableRules,
) -> Result<Vec<DerivedTest>, FilterError> {
    let deriver = Deriver {
        details,
        columns,
        rules: &rules.sql,
    };
    let mut tests = vec![];
    for conjunct in condition.conjuncts() {
        // The rule that skips by statistics is the one that derives them.
        if rules.skips_by_delta_statistics
            && let Condition::Test(source, requirement) = conjunct
        {
            tests.extend(deriver.derive(*source, requirement)?);
        }
    }
    Ok(tests)
}

/// A test that names another column is taken to pass. Mirrors `extractPredicatesWithinOutputSet`.
fn within(predicate: &Predicate, is_known: &dyn Fn(usize) -> bool) -> Predicate {
    let of_each = |parts: &[Predicate]| parts.iter().map(|part| within(part, is_known)).collect();
    match predicate {
        Predicate::All(parts) => Predicate::all(of_each(parts)),
        Predicate::Any(parts) => Predicate::any(of_each(parts)),
        _ if predicate.columns().into_iter().all(is_known) => predicate.clone(),
        _ => Predicate::Constant(true),
    }
}

fn meets(value: &Value, requirement: &Requirement, column: &DeltaColumn) -> bool {
    let against = |literal: &Literal| value.compare(&value_of(literal, column));
    let is_in = |list: &[Literal]| {
        list.iter()
            .filter_map(against)
            .any(std::cmp::Ordering::is_eq)
    };
    let starts_with =
        |prefix: &str| matches!(value, Value::String(text) if text.starts_with(prefix));
    if *value == Value::Null {
        return *requirement == Requirement::IsNull;
    }
    match requirement {
        Requirement::IsNull => false,
        Requirement::IsNotNull => true,
        Requirement::Compare(comparison, literal) => {
            against(literal).is_some_and(|ordering| comparison.holds(ordering))
        }
        Requirement::In(list) => is_in(list),
        Requirement::NotIn(list) => !is_in(list),
        Requirement::StartsWith(prefix) => starts_with(prefix),
        Requirement::NotStartsWith(prefix) => !starts_with(prefix),
    }
}
