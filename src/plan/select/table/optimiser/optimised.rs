//! Binds a clause to a table's columns, and simplifies it as a whole.

use std::collections::HashMap;

use super::condition::{Condition, Literal, Requirement};
use super::conversion::Converter;
use super::table_column::TableColumn;
use crate::filter::{self, Check, Clause, Column, Comparison, FilterError, Predicate, Term};
use crate::plan::select::table::selection::TableRules;

pub struct Optimised {
    /// It still has its unusable parts.
    pub condition: Condition,
    /// The columns for which Spark adds `IS NOT NULL`.
    pub never_null: Vec<usize>,
    /// The columns that the clause names, in its order.
    pub named_columns: Vec<usize>,
}

pub fn optimise(
    clause: &Clause,
    columns: &[TableColumn],
    rules: &TableRules,
) -> Result<Optimised, FilterError> {
    let spark_columns: Vec<Column> = columns.iter().map(TableColumn::for_binding).collect();
    let mut named_columns = vec![];
    for name in clause.columns() {
        let mut known = spark_columns.iter();
        let column = known.position(|column| column.is_named(name, &rules.sql));
        let column = column.ok_or_else(|| unknown_column(name, columns))?;
        if !named_columns.contains(&column) {
            named_columns.push(column);
        }
    }
    let predicate = filter::bind(clause, &spark_columns, &rules.sql)?;
    refuse_equal_columns(&predicate)?;
    let converted = Converter { columns, rules }.convert(&predicate)?;
    // Mirrors `NullPropagation`.
    let without_required =
        converted.with_tests_replaced(&|column, requirement| match requirement {
            Requirement::IsNull if columns[column].is_required => Condition::Constant(false),
            Requirement::IsNotNull if columns[column].is_required => Condition::Constant(true),
            _ => Condition::Test(column, requirement.clone()),
        });
    let condition = simplify(&without_required, columns, rules)?;
    let inferred = condition.conjuncts().iter().flat_map(never_null);
    Ok(Optimised {
        never_null: inferred
            .filter(|&column| !columns[column].is_required)
            .collect(),
        condition,
        named_columns,
    })
}

fn unknown_column(name: &str, columns: &[TableColumn]) -> FilterError {
    const METADATA_COLUMNS: [&str; 8] = [
        "_metadata",
        "_file",
        "_pos",
        "_spec_id",
        "_partition",
        "_deleted",
        "_row_id",
        "_last_updated_sequence_number",
    ];
    let lower_name = name.to_lowercase();
    let is_inside = |outer: &str| {
        let rest = lower_name.strip_prefix(&outer.to_lowercase());
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    if METADATA_COLUMNS.into_iter().any(is_inside) {
        return FilterError::Unsupported(format!("the metadata column {name}"));
    }
    let is_collection =
        |column: &&TableColumn| matches!(&*column.type_name, "list" | "array" | "map" | "variant");
    if columns
        .iter()
        .filter(is_collection)
        .any(|column| is_inside(&column.name))
    {
        return FilterError::Unsupported(format!("{name}, which lies in an array or a map"));
    }
    FilterError::SparkFails(format!("the table has no column {name}"))
}

/// From `a = b` and a test of `a`, `InferFiltersFromConstraints` makes the same test of `b`.
fn refuse_equal_columns(predicate: &Predicate) -> Result<(), FilterError> {
    let is_equation = |part: &Predicate| {
        matches!(part, Predicate::Test(test)
            if matches!(&test.check, Check::Compare(Comparison::Equal, other) if !matches!(other, Term::Constant(_))))
    };
    let conjuncts = predicate.conjuncts();
    if conjuncts.len() > 1 && conjuncts.iter().any(is_equation) {
        let what = "two columns that are set equal beside other tests";
        return Err(FilterError::Unsupported(what.to_owned()));
    }
    Ok(())
}

/// Mirrors `ConstraintHelper.constructIsNotNullConstraints`.
fn never_null(conjunct: &Condition) -> Vec<usize> {
    match conjunct {
        Condition::Test(
            column,
            Requirement::Compare(..) | Requirement::StartsWith(_) | Requirement::NotStartsWith(_),
        ) => vec![*column],
        Condition::Unusable(test) => test.never_null.clone(),
        _ => vec![],
    }
}

fn simplify(
    condition: &Condition,
    columns: &[TableColumn],
    rules: &TableRules,
) -> Result<Condition, FilterError> {
    let (Condition::All(parts) | Condition::Any(parts)) = condition else {
        return Ok(condition.clone());
    };
    let parts = parts.iter().map(|part| simplify(part, columns, rules));
    let parts = parts.collect::<Result<Vec<_>, _>>()?;
    if matches!(condition, Condition::All(_)) {
        propagate_constants(&Condition::all(parts), columns, rules)
    } else {
        Ok(with_common_part_lifted(&parts))
    }
}

/// Beside `a = 1`, other comparisons of `a` are worked out. Mirrors `ConstantPropagation`.
fn propagate_constants(
    conjunction: &Condition,
    columns: &[TableColumn],
    rules: &TableRules,
) -> Result<Condition, FilterError> {
    let mut fixed: HashMap<usize, &Literal> = HashMap::new();
    for conjunct in conjunction.conjuncts() {
        if let Condition::Test(column, Requirement::Compare(Comparison::Equal, value)) = conjunct {
            fixed.insert(*column, value);
        }
    }
    for leaf in conjunction.leaves() {
        if let Condition::Unusable(test) = leaf
            && test.is_comparison
            && let Some(&column) = test
                .columns
                .iter()
                .find(|column| fixed.contains_key(column))
        {
            let name = &columns[column].name;
            let what = format!("a function or a cast of {name} beside {name} = …");
            return Err(FilterError::Unsupported(what));
        }
    }
    let reaches_all = rules.version.behaviour().propagates_to_all_comparisons;
    Ok(conjunction.with_tests_replaced(&|column, requirement| {
        let test = Condition::Test(column, requirement.clone());
        let is_reached = |comparison| match comparison {
            _ if reaches_all => true,
            Comparison::Equal => !conjunction.conjuncts().contains(&test),
            other => other == Comparison::NotEqual,
        };
        if let Requirement::Compare(comparison, other) = requirement
            && let Some(&value) = fixed.get(&column)
            && is_reached(*comparison)
            && (*comparison != Comparison::Equal || other != value)
            && let Some(ordering) = value.datum().compare(other.datum())
        {
            return Condition::Constant(comparison.holds(ordering));
        }
        test
    }))
}

/// `(a AND b) OR (a AND c)` becomes `a AND (b OR c)`. Mirrors `BooleanSimplification`.
fn with_common_part_lifted(branches: &[Condition]) -> Condition {
    let mut common = branches[0].conjuncts().to_vec();
    for branch in &branches[1..] {
        common.retain(|part| branch.conjuncts().contains(part));
    }
    let rests = branches.iter().map(|branch| {
        let rest = branch
            .conjuncts()
            .iter()
            .filter(|part| !common.contains(part));
        Condition::all(rest.cloned())
    });
    let rest = Condition::any(rests);
    Condition::all(common.into_iter().chain([rest]))
}
