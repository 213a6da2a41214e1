//! The partitions that a clause leaves. Mirrors `DeltaLog.filterFileList`.

use std::collections::BTreeSet;

use super::generated::{DerivedTest, Deriver};
use crate::input::tables::delta::model::{DeltaDetails, typed_bound};
use crate::spark::plan::TableRules;
use crate::spark::sql::{
    self, Check, Column, DataType, FilterError, Optimised, Predicate, RowTest, SqlRules, Value,
};

pub struct Pruning {
    /// For each of the table's partitions.
    pub is_read: Vec<bool>,
    /// The data columns whose tests ruled out a partition, through a generated column.
    pub by_generated: BTreeSet<usize>,
    /// Of the data columns that stand inside a function, those that a partition column is generated from.
    pub sources: BTreeSet<usize>,
}

/// The optimised clause can prune more than the written one, which alone has the functions of partition columns.
pub fn prune(
    optimised: &Optimised,
    columns: &[Column],
    details: &DeltaDetails,
    rules: &TableRules,
) -> Result<Pruning, FilterError> {
    let are_partition_columns = |named: &Vec<usize>| {
        named
            .iter()
            .all(|column| details.partition_columns.contains(column))
    };
    if rules.version.behaviour().delta_prunes_by_chance
        && optimised.by_chance.iter().any(are_partition_columns)
    {
        let what = "a random condition, by which Delta before 4.0 keeps files by chance";
        return Err(FilterError::Unsupported(what.to_owned()));
    }
    // Mirrors `extractPredicatesWithinOutputSet`: a test that names another column is taken to pass.
    let on_partitions = |leaf: &Predicate| {
        if are_partition_columns(&leaf.columns()) {
            leaf.clone()
        } else {
            Predicate::Constant(true)
        }
    };
    let as_written = optimised
        .as_written
        .with_leaves_replaced(&on_partitions)
        .on_known_columns()?;
    let never_null = optimised.never_null.iter();
    let null_tests = never_null.map(|&column| Predicate::OnColumn(column, Check::IsNotNull));
    let as_optimised = Predicate::all(null_tests.chain([optimised.predicate.clone()]));
    let as_optimised = as_optimised.with_leaves_replaced(&|leaf| match leaf {
        Predicate::OnColumn(..) | Predicate::Constant(_) => on_partitions(leaf),
        _ => Predicate::Constant(true),
    });
    let deriver = Deriver {
        details,
        columns,
        rules: &rules.sql,
    };
    let derived_tests = derive_tests(&optimised.predicate, &deriver, rules)?;
    let mut needed: BTreeSet<usize> = as_written.columns().into_iter().collect();
    needed.extend(as_optimised.columns());
    needed.extend(derived_tests.iter().flat_map(DerivedTest::columns));

    let mut pruning = Pruning {
        is_read: vec![],
        by_generated: BTreeSet::new(),
        sources: BTreeSet::new(),
    };
    for &column in optimised.functions_around.keys() {
        if deriver.is_source(column) {
            pruning.sources.insert(column);
        }
    }
    let optimised_test = RowTest::new(&as_optimised);
    let written_test = RowTest::new(&as_written);
    let mut row = vec![Value::Null; columns.len()];
    for values in &details.partitions {
        for &column in &needed {
            let text = details.columns[column].text_in(values);
            row[column] = partition_value(text, columns[column].data_type, &rules.sql);
        }
        let mut is_read =
            optimised_test.passes(&row, &rules.sql)? && written_test.passes(&row, &rules.sql)?;
        if is_read && let Some(test) = derived_tests.iter().find(|test| !test.passes(&row)) {
            pruning.by_generated.insert(test.source);
            is_read = false;
        }
        pruning.is_read.push(is_read);
    }
    Ok(pruning)
}

fn derive_tests(
    optimised: &Predicate,
    deriver: &Deriver,
    rules: &TableRules,
) -> Result<Vec<DerivedTest>, FilterError> {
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
