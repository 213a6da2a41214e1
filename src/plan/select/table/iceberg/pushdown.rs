//! The part of a clause that Spark hands to Iceberg.

use std::collections::BTreeSet;

use super::column_type::table_column;
use crate::filter::{Clause, FilterError};
use crate::listing::table_log::iceberg::IcebergColumn;
use crate::plan::select::table::optimiser::{
    Condition, Optimised, Requirement, TableColumn, optimise,
};
use crate::plan::select::table::selection::TableRules;

pub struct Pushed {
    /// It has no unusable part.
    pub condition: Condition,
    /// The columns that its tests name, other than the tests for null that Spark adds.
    pub tested_columns: BTreeSet<usize>,
    /// The columns that the clause names, in its order.
    pub named_columns: Vec<usize>,
}

/// Each part of the outermost `AND` goes whole or not at all. Mirrors `SparkScanBuilder.pushPredicates`.
pub fn push_down(
    clause: &Clause,
    columns: &[IcebergColumn],
    rules: &TableRules,
) -> Result<Pushed, FilterError> {
    let columns: Vec<TableColumn> = columns.iter().map(table_column).collect();
    let Optimised {
        condition,
        never_null,
        named_columns,
    } = optimise(clause, &columns, rules)?;
    let mut parts = vec![];
    for column in never_null {
        parts.push(Condition::Test(column, Requirement::IsNotNull));
    }
    let mut tested_columns = BTreeSet::new();
    for conjunct in condition.conjuncts() {
        let leaves = conjunct.leaves();
        if leaves
            .iter()
            .any(|leaf| matches!(leaf, Condition::Unusable(_)))
        {
            continue;
        }
        for leaf in leaves {
            if let Condition::Test(column, _) = leaf {
                tested_columns.insert(*column);
            }
        }
        parts.push(conjunct.clone());
    }
    Ok(Pushed {
        condition: Condition::all(parts),
        tested_columns,
        named_columns,
    })
}
