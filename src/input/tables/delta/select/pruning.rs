//! The partitions that a clause leaves. Mirrors `DeltaLog.filterFileList`.

use std::collections::BTreeSet;

use super::generated::{DerivedTest, Deriver};
use crate::input::tables::delta::model::{DeltaDetails, typed_bound};
use crate::spark::plan::TableRules;
use crate::spark::sql::{self, Clause, Column, DataType, FilterError, Predicate, SqlRules, Value};

pub struct Pruning {
    /// For each of the table's partitions.
    pub is_read: Vec<bool>,
    /// The data columns whose tests ruled out a partition, through a generated column.
    pub by_generated: BTreeSet<usize>,
}

/// `optimised` is the clause as Spark's optimiser leaves it. That can prune more than the clause itself, which alone
/// has the functions of partition columns.
pub fn prune(
    clause: &Clause,
    optimised: &Predicate,
    columns: &[Column],
    details: &DeltaDetails,
    rules: &TableRules,
) -> Result<Pruning, FilterError> {
    // Mirrors `extractPredicatesWithinOutputSet`: a test that names another column is taken to pass.
    let on_partitions = |leaf: &Predicate| {
        let is_partition = |column| details.partition_columns.contains(&column);
        if leaf.columns().into_iter().all(is_partition) {
            leaf.clone()
        } else {
            Predicate::Constant(true)
        }
    };
    let as_written =
        sql::bind(clause.expression(), columns, &rules.sql)?.with_leaves_replaced(&on_partitions);
    let as_optimised = optimised.with_leaves_replaced(&on_partitions);
    let derived = derived_tests(optimised, columns, details, rules)?;
    let mut needed: BTreeSet<usize> = as_written.columns().into_iter().collect();
    needed.extend(as_optimised.columns());
    needed.extend(derived.iter().flat_map(DerivedTest::columns));

    let mut pruning = Pruning {
        is_read: vec![],
        by_generated: BTreeSet::new(),
    };
    let mut row = vec![Value::Null; columns.len()];
    for values in &details.partitions {
        for &column in &needed {
            let text = details.columns[column].text_in(values);
            row[column] = partition_value(text, columns[column].data_type, &rules.sql);
        }
        let mut is_read = as_optimised.can_match(|column| row[column].borrowed())
            && as_written.passes(&row, &rules.sql)?;
        if is_read && let Some(test) = derived.iter().find(|test| !test.passes(&row)) {
            pruning.by_generated.insert(test.source);
            is_read = false;
        }
        pruning.is_read.push(is_read);
    }
    Ok(pruning)
}

fn derived_tests(
    optimised: &Predicate,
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
    for conjunct in optimised.conjuncts() {
        // The rule that skips by statistics is the one that derives them.
        if rules.skips_by_delta_statistics
            && let Predicate::OnColumn(source, check) = conjunct
        {
            tests.extend(deriver.derive(*source, check)?);
        }
    }
    Ok(tests)
}

/// What cannot be read is null.
pub fn partition_value(text: Option<&str>, data_type: DataType, rules: &SqlRules) -> Value {
    let value = text.map_or(Value::Null, |text| typed_bound(text, data_type).owned());
    // A type that is not modelled keeps its text, so that it is not taken for null.
    if !matches!(value, Value::String(_)) || data_type == DataType::Other {
        return value;
    }
    sql::cast(&value, DataType::String, data_type, rules).unwrap_or_default()
}
