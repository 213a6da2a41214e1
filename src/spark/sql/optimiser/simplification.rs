//! Binds a clause to a table's columns, and simplifies it as a whole.

use std::collections::HashMap;

use super::conversion::{Converter, OptimiserRules};
use super::narrowing::TypedColumn;
use crate::spark::sql::bind::{Column, bind};
use crate::spark::sql::clause::Clause;
use crate::spark::sql::error::FilterError;
use crate::spark::sql::expression::Comparison;
use crate::spark::sql::predicate::{Check, Predicate, Term, Test};
use crate::spark::sql::value::Value;

pub struct Optimised {
    /// Each test that a table can use is a [`Predicate::OnColumn`]. Spark keeps the others to itself.
    pub predicate: Predicate,
    /// The columns for which Spark adds `IS NOT NULL`.
    pub never_null: Vec<usize>,
    /// The columns that the clause names, in its order.
    pub named_columns: Vec<usize>,
}

pub fn optimise(
    clause: &Clause,
    columns: &[TypedColumn],
    rules: &OptimiserRules,
) -> Result<Optimised, FilterError> {
    let spark_columns: Vec<Column> = columns.iter().map(TypedColumn::for_binding).collect();
    let mut named_columns = vec![];
    for name in clause.columns() {
        let mut known = spark_columns.iter();
        let column = known.position(|column| column.is_named(name, rules.sql));
        let column = column.ok_or_else(|| unknown_column(name, columns))?;
        if !named_columns.contains(&column) {
            named_columns.push(column);
        }
    }
    let bound = bind(clause.expression(), &spark_columns, rules.sql)?;
    refuse_equal_columns(&bound)?;
    let converted = Converter { columns, rules }.convert(&bound)?;
    // Mirrors `NullPropagation`.
    let without_required = converted.with_column_checks_replaced(|column, check| match check {
        Check::IsNull if columns[column].is_required => Predicate::Constant(false),
        Check::IsNotNull if columns[column].is_required => Predicate::Constant(true),
        _ => Predicate::OnColumn(column, check.clone()),
    });
    let predicate = simplify(&without_required, columns, rules)?;
    let inferred = predicate.conjuncts().iter().flat_map(never_null);
    Ok(Optimised {
        never_null: inferred
            .filter(|&column| !columns[column].is_required)
            .collect(),
        predicate,
        named_columns,
    })
}

fn unknown_column(name: &str, columns: &[TypedColumn]) -> FilterError {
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
        |column: &&TypedColumn| matches!(&*column.type_name, "list" | "array" | "map" | "variant");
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
            if matches!(test.check, Check::CompareWith(Comparison::Equal, _)))
    };
    let conjuncts = predicate.conjuncts();
    if conjuncts.len() > 1 && conjuncts.iter().any(is_equation) {
        let what = "two columns that are set equal beside other tests";
        return Err(FilterError::Unsupported(what.to_owned()));
    }
    Ok(())
}

/// Mirrors `ConstraintHelper.constructIsNotNullConstraints`.
fn never_null(conjunct: &Predicate) -> Vec<usize> {
    match conjunct {
        Predicate::OnColumn(
            column,
            Check::Compare(..) | Check::StartsWith(_) | Check::NotStartsWith(_),
        ) => vec![*column],
        Predicate::Test(test) => never_null_in(test),
        _ => vec![],
    }
}

/// The columns in which a null keeps the test from passing, as far as Spark can tell.
fn never_null_in(test: &Test) -> Vec<usize> {
    let mut columns = vec![];
    match &test.check {
        Check::IsNull => {}
        // `NOT LIKE 'a%z'` becomes an `OR` of three tests.
        Check::NotLike(pattern) if pattern.as_start_before_suffix().is_some() => {}
        Check::Compare(..) | Check::CompareWith(..) if test.is_of_null_safe_equality => {}
        // Only a list of one value, which is a comparison, counts.
        Check::In(values) | Check::NotIn(values)
            if values.iter().any(|value| *value != values[0]) => {}
        Check::CompareWith(_, other) => {
            push_never_null(&test.subject, &mut columns);
            push_never_null(other, &mut columns);
        }
        _ => push_never_null(&test.subject, &mut columns),
    }
    columns
}

/// Mirrors `ConstraintHelper.scanNullIntolerantAttribute`.
fn push_never_null(term: &Term, columns: &mut Vec<usize>) {
    match term {
        Term::Column(column) => columns.push(*column),
        Term::Cast { inner, .. } => push_never_null(inner, columns),
        Term::Call {
            function,
            arguments,
            ..
        } if function.is_strict() && function.name() != "concat" => {
            for argument in arguments {
                push_never_null(argument, columns);
            }
        }
        _ => {}
    }
}

fn simplify(
    predicate: &Predicate,
    columns: &[TypedColumn],
    rules: &OptimiserRules,
) -> Result<Predicate, FilterError> {
    let (Predicate::All(parts) | Predicate::Any(parts)) = predicate else {
        return Ok(predicate.clone());
    };
    let parts = parts.iter().map(|part| simplify(part, columns, rules));
    let parts = parts.collect::<Result<Vec<_>, _>>()?;
    if matches!(predicate, Predicate::All(_)) {
        propagate_constants(&Predicate::all(parts), columns, rules)
    } else {
        Ok(with_common_part_lifted(&parts))
    }
}

/// Beside `a = 1`, other comparisons of `a` are worked out. Mirrors `ConstantPropagation`.
fn propagate_constants(
    conjunction: &Predicate,
    columns: &[TypedColumn],
    rules: &OptimiserRules,
) -> Result<Predicate, FilterError> {
    let mut fixed: HashMap<usize, &Value> = HashMap::new();
    for conjunct in conjunction.conjuncts() {
        if let Predicate::OnColumn(column, Check::Compare(Comparison::Equal, value)) = conjunct {
            fixed.insert(*column, value);
        }
    }
    for leaf in conjunction.leaves() {
        if let Predicate::Test(test) = leaf
            && matches!(test.check, Check::Compare(..) | Check::CompareWith(..))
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
    let reaches_all = rules.propagates_to_all_comparisons;
    Ok(conjunction.with_column_checks_replaced(|column, check| {
        let test = Predicate::OnColumn(column, check.clone());
        let is_reached = |comparison| match comparison {
            _ if reaches_all => true,
            Comparison::Equal => !conjunction.conjuncts().contains(&test),
            other => other == Comparison::NotEqual,
        };
        if let Check::Compare(comparison, other) = check
            && let Some(&value) = fixed.get(&column)
            && is_reached(*comparison)
            && (*comparison != Comparison::Equal || other != value)
            && let Some(ordering) = value.compare_as_java(other)
        {
            return Predicate::Constant(comparison.holds(ordering));
        }
        test
    }))
}

/// `(a AND b) OR (a AND c)` becomes `a AND (b OR c)`. Mirrors `BooleanSimplification`.
fn with_common_part_lifted(branches: &[Predicate]) -> Predicate {
    let mut common = branches[0].conjuncts().to_vec();
    for branch in &branches[1..] {
        common.retain(|part| branch.conjuncts().contains(part));
    }
    let rests = branches.iter().map(|branch| {
        let rest = branch
            .conjuncts()
            .iter()
            .filter(|part| !common.contains(part));
        Predicate::all(rest.cloned())
    });
    let rest = Predicate::any(rests);
    Predicate::all(common.into_iter().chain([rest]))
}
