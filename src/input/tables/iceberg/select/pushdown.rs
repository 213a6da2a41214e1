//! The part of a clause that Spark hands to Iceberg.

use std::collections::BTreeSet;

use crate::input::tables::iceberg::model::{IcebergColumn, IcebergDetails};
use crate::spark::plan::{HiddenKey, TableRules};
use crate::spark::sql::{
    Check, Clause, DataType, FilterError, Optimised, Predicate, TypedColumn, Value,
    optimise_with_keys,
};

pub struct Pushed {
    /// Each of its tests is of a bare column, against values as Iceberg holds them.
    pub predicate: Predicate,
    /// The columns that its tests name, other than the tests for null that Spark adds.
    pub tested_columns: BTreeSet<usize>,
    /// The columns that the clause names, in its order.
    pub named_columns: Vec<usize>,
    pub hidden_keys: Vec<HiddenKey>,
}

/// Each part of the outermost `AND` goes whole or not at all. Mirrors `SparkScanBuilder.pushPredicates`.
pub fn push_down(
    clause: &Clause,
    details: &IcebergDetails,
    rules: &TableRules,
) -> Result<Pushed, FilterError> {
    let columns: Vec<TypedColumn> = details.columns.iter().map(table_column).collect();
    let fields = || {
        details
            .specs
            .values()
            .flatten()
            .filter(|field| field.transform != "void")
    };
    let is_key =
        |&index: &usize| fields().any(|field| field.column_id == Some(details.columns[index].id));
    let keys: Vec<usize> = (0..columns.len()).filter(is_key).collect();
    let Optimised {
        predicate,
        never_null,
        named_columns,
        mut functions_around,
        ..
    } = optimise_with_keys(clause, &columns, &keys, &rules.for_optimiser())?;
    let mut parts = vec![];
    for column in never_null {
        parts.push(Predicate::OnColumn(column, Check::IsNotNull));
    }
    let mut tested_columns = BTreeSet::new();
    for conjunct in predicate.conjuncts() {
        let mut leaves = conjunct.leaves().into_iter();
        if leaves.all(|leaf| !matches!(leaf, Predicate::Test(_) | Predicate::Opaque(_))) {
            tested_columns.extend(conjunct.columns());
            parts.push(conjunct.with_column_checks_replaced(|column, check| {
                Predicate::OnColumn(column, with_internal_values(check))
            }));
        }
    }
    let untested = keys.iter().filter(|key| !tested_columns.contains(key));
    let hidden_keys = untested.filter_map(|key| {
        Some(HiddenKey {
            function: functions_around.remove(key)?,
            column: columns[*key].for_binding(),
        })
    });
    Ok(Pushed {
        hidden_keys: hidden_keys.collect(),
        predicate: Predicate::all(parts),
        tested_columns,
        named_columns,
    })
}

fn with_internal_values(check: &Check) -> Check {
    match check {
        Check::Compare(comparison, value) => Check::Compare(*comparison, internal(value)),
        Check::In(values) => Check::In(values.iter().map(internal).collect()),
        Check::NotIn(values) => Check::NotIn(values.iter().map(internal).collect()),
        other => other.clone(),
    }
}

/// Iceberg holds a boolean, a date and a time as an integer, and a decimal without its point.
fn internal(value: &Value) -> Value {
    match *value {
        Value::Boolean(is_true) => Value::integer(is_true.into()),
        Value::Date(days) => Value::integer(days.into()),
        Value::Timestamp(time) | Value::Time(time) => Value::integer(time),
        Value::Exact(number) => Value::wide_integer(number.digits),
        Value::Null | Value::Double(_) | Value::String(_) => value.clone(),
    }
}

/// With its type as Spark sees it. Mirrors `TypeToSparkType`.
pub fn table_column(column: &IcebergColumn) -> TypedColumn {
    let data_type = match column.type_name.as_str() {
        "timestamptz" => DataType::Timestamp,
        "timestamp" => DataType::TimestampNtz,
        "uuid" => DataType::String,
        "unknown" => DataType::Null,
        name => DataType::named(name),
    };
    TypedColumn {
        name: column.name.clone(),
        data_type,
        type_name: column.type_name.clone(),
        is_required: column.is_required,
    }
}
