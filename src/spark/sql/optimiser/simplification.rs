//! Binds a clause to a table's columns, and simplifies it as a whole.

use std::collections::HashMap;

use super::conversion::Converter;
use super::inference::{self, is_constant, never_null_in_all};
use super::narrowing::TypedColumn;
use super::preparation::{Schema, bind_all, prepare};
use super::rules::OptimiserRules;
use super::table_names::TableNames;
use crate::spark::sql::bind::bind;
use crate::spark::sql::clause::Clause;
use crate::spark::sql::column::Column;
use crate::spark::sql::error::FilterError;
use crate::spark::sql::expression::{Comparison, Expression};
use crate::spark::sql::predicate::{Check, Predicate, Test};
use crate::spark::sql::value::Value;

pub struct Optimised {
    /// Each test that a table can use is a [`Predicate::OnColumn`]. Spark keeps the others to itself.
    pub predicate: Predicate,
    /// The same with its tests as they were written, to be evaluated on the values of partitions.
    pub as_written: Predicate,
    /// The columns for which Spark adds `IS NOT NULL`.
    pub never_null: Vec<usize>,
    /// For each condition that was left out since it has a random part, the columns that it names.
    pub by_chance: Vec<Vec<usize>>,
    /// The columns that the clause names, in its order.
    pub named_columns: Vec<usize>,
    /// Those of them that stand inside a function, each with the outermost one.
    pub functions_around: HashMap<usize, String>,
}

/// For a table with no partitions.
pub fn optimise(
    clause: &Clause,
    columns: &[TypedColumn],
    rules: &OptimiserRules,
) -> Result<Optimised, FilterError> {
    optimise_with_keys(clause, columns, &[], rules)
}

/// `keys` are the indexes of the columns by which the table is partitioned.
pub fn optimise_with_keys(
    clause: &Clause,
    columns: &[TypedColumn],
    keys: &[usize],
    rules: &OptimiserRules,
) -> Result<Optimised, FilterError> {
    let spark_columns: Vec<Column> = columns.iter().map(TypedColumn::for_binding).collect();
    let mut expression = clause.expression_where(rules.sql.doubled_quote).clone();
    let names = TableNames { columns, rules };
    let named_columns = names.resolve(&mut expression)?;
    let required = columns.iter().filter(|column| column.is_required);
    let schema = Schema {
        columns: &spark_columns,
        keys: &keys
            .iter()
            .map(|&key| columns[key].name.as_str())
            .collect::<Vec<_>>(),
        required: &required
            .map(|column| column.name.as_str())
            .collect::<Vec<_>>(),
    };
    let prepared = prepare(expression, &schema, rules)?;
    let as_written = bind_all(&prepared.conjuncts, &spark_columns, rules.sql)?;
    refuse_what_could_skip(&prepared.conjuncts, &schema, rules)?;
    let predicate = in_simplest_form(&as_written, columns, rules)?;

    let in_simplest = |part: &Expression| {
        let bound = bind(part, &spark_columns, rules.sql)?;
        in_simplest_form(&bound, columns, rules)
    };
    // `date(time) <> …` becomes an `OR` of two comparisons before Spark infers anything from it.
    let is_inferred_from = |part: &&Expression| {
        !inference::never_null(part, rules).is_empty()
            && !matches!(in_simplest(part), Ok(Predicate::Any(_)))
    };
    let conditions = prepared.conjuncts.iter().filter(is_inferred_from);
    let mut never_null = schema.never_null(conditions.chain(&prepared.left_out), rules);
    never_null.extend(predicate.conjuncts().iter().filter_map(compared_column));
    // Only with the types can it be seen that a branch such as `id = 1.5` is never true.
    let is_possible = |branch: &&Expression| in_simplest(branch) != Ok(Predicate::Constant(false));
    for conjunct in &prepared.conjuncts {
        if let Expression::Or(branches) = conjunct {
            let possible = branches.iter().filter(is_possible).collect::<Vec<_>>();
            let inferred = never_null_in_all(&possible, rules).into_iter();
            never_null.extend(inferred.filter_map(|name| names.index_of(&name.dotted)));
        }
    }
    never_null.retain(|&column| !columns[column].is_required);
    let with_function = |&column: &usize| {
        let mut conjuncts = prepared.conjuncts.iter();
        let name = &columns[column].name;
        Some((
            column,
            conjuncts.find_map(|part| function_around(part, name, rules))?,
        ))
    };
    let columns_of = |condition: &Expression| {
        let columns = condition.columns().into_iter();
        columns.filter_map(|name| names.index_of(name)).collect()
    };
    Ok(Optimised {
        functions_around: named_columns.iter().filter_map(with_function).collect(),
        never_null,
        by_chance: prepared.by_chance().map(columns_of).collect(),
        predicate,
        as_written,
        named_columns,
    })
}

fn in_simplest_form(
    bound: &Predicate,
    columns: &[TypedColumn],
    rules: &OptimiserRules,
) -> Result<Predicate, FilterError> {
    let converted = Converter { columns, rules }.convert(bound)?;
    // Mirrors `NullPropagation`.
    let without_required = converted.with_column_checks_replaced(|column, check| match check {
        Check::IsNull if columns[column].is_required => Predicate::Constant(false),
        Check::IsNotNull if columns[column].is_required => Predicate::Constant(true),
        _ => Predicate::OnColumn(column, check.clone()),
    });
    simplify(&without_required, columns, rules)
}

/// A test that cannot be evaluated does no harm where no format could use it. This refuses the others.
fn refuse_what_could_skip(
    conjuncts: &[Expression],
    schema: &Schema,
    rules: &OptimiserRules,
) -> Result<(), FilterError> {
    let equations = conjuncts.iter().filter_map(Expression::as_equation);
    let fixed = equations.filter(|(_, value)| is_constant(value));
    let fixed: Vec<&str> = fixed.map(|(name, _)| name.dotted.as_str()).collect();
    let is_fixed = |name: &str| fixed.iter().any(|other| rules.is_same_name(name, other));
    for test in conjuncts.iter().flat_map(Expression::tests) {
        if let Some(what) = test.find_map(&|part| what_spark_rewrites(part, schema, rules)) {
            return Err(FilterError::Unsupported(what));
        }
        let is_worked_out =
            || rules.propagates_into(test) && test.columns().into_iter().all(is_fixed);
        if is_constant(test) || compares_bare_column(test) || is_worked_out() {
            bind(test, schema.columns, rules.sql)?.on_known_columns()?;
        }
    }
    Ok(())
}

/// Of a call that Spark can turn into a plain test in a way that is not modelled, its name.
fn what_spark_rewrites(
    part: &Expression,
    schema: &Schema,
    rules: &OptimiserRules,
) -> Option<String> {
    let condition = match part {
        Expression::Call(name, _) if name.contains("system.") => return Some(name.clone()),
        Expression::Call(name, arguments) if name == "if" || name == "when" => {
            let (condition, rest) = arguments.split_first()?;
            (is_constant(condition) || rest.iter().all(is_constant)).then_some(condition)?
        }
        Expression::SameAs(left, _) if left.is_condition() => left,
        _ => return None,
    };
    let is_required = |name: &str| {
        schema
            .required
            .iter()
            .any(|own| rules.is_same_name(own, name))
    };
    let is_never_null = condition.columns().into_iter().all(is_required)
        || matches!(condition, Expression::IsNull(_))
        || condition.is_not_null_test();
    let is_plain =
        is_constant(condition) || condition.tests().into_iter().any(compares_bare_column);
    let what = "a CASE, an IF or an IS TRUE whose condition is never null";
    (is_never_null && is_plain && !is_constant(part)).then(|| what.to_owned())
}

/// Whether it holds a column, with at most casts around it, against constants.
fn compares_bare_column(test: &Expression) -> bool {
    fn is_bare(value: &Expression) -> bool {
        match value {
            Expression::Cast(inner, _) => is_bare(inner),
            Expression::Call(name, arguments) if name == "to_date" || name == "date" => {
                matches!(&arguments[..], [only] if is_bare(only))
            }
            _ => matches!(value, Expression::Column(_)),
        }
    }
    match test {
        Expression::Not(inner) => compares_bare_column(inner),
        Expression::Call(name, _) if name != "startswith" => false,
        _ => {
            let mut operands = test.children();
            operands.retain(|operand| !is_constant(operand));
            matches!(operands[..], [only] if is_bare(only))
        }
    }
}

/// As a message names it.
fn function_around(part: &Expression, column: &str, rules: &OptimiserRules) -> Option<String> {
    let name = match part {
        Expression::Call(name, _) if name == "when" => "CASE".to_owned(),
        Expression::Call(name, _) if name.starts_with("cast to ") => "a cast".to_owned(),
        Expression::Call(name, _) if name.starts_with(char::is_alphabetic) => format!("{name}()"),
        Expression::Call(operator, _) => format!("the operator {operator}"),
        Expression::Cast(..) => "a cast".to_owned(),
        _ => {
            let mut children = part.children().into_iter();
            return children.find_map(|child| function_around(child, column, rules));
        }
    };
    let mut columns = part.columns().into_iter();
    columns
        .any(|own| rules.is_same_name(own, column))
        .then_some(name)
}

/// Simplifying can make a comparison, which keeps no null, of a part that was none.
fn compared_column(conjunct: &Predicate) -> Option<usize> {
    match conjunct {
        Predicate::OnColumn(
            column,
            Check::Compare(..) | Check::StartsWith(_) | Check::NotStartsWith(_),
        ) => Some(*column),
        _ => None,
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
    if fixed.is_empty() {
        return Ok(conjunction.clone());
    }
    for leaf in conjunction.leaves() {
        // The one column that is left could then skip files.
        if let Predicate::Test(test) = leaf
            && matches!(test.check, Check::CompareWith(comparison, _) if rules.propagates_into_comparison(comparison))
            && let [one, other] = leaf.columns()[..]
            && fixed.contains_key(&one) != fixed.contains_key(&other)
        {
            let (one, other) = (&columns[one].name, &columns[other].name);
            let what = format!("a comparison of {one} with {other} beside a value for one of them");
            return Err(FilterError::Unsupported(what));
        }
    }
    let conjunction = &conjunction.with_leaves_replaced(&|leaf| match leaf {
        Predicate::Test(test) => {
            outcome(test, &fixed, rules).map_or_else(|| leaf.clone(), Predicate::Constant)
        }
        _ => leaf.clone(),
    });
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

/// Of a comparison whose columns all have a fixed value.
fn outcome(test: &Test, fixed: &HashMap<usize, &Value>, rules: &OptimiserRules) -> Option<bool> {
    let (Check::Compare(comparison, _) | Check::CompareWith(comparison, _)) = test.check else {
        return None;
    };
    let mut row = vec![Value::Null; test.columns.iter().max()? + 1];
    for &column in &test.columns {
        row[column] = (*fixed.get(&column)?).clone();
    }
    let is_reached = rules.propagates_into_comparison(comparison);
    is_reached.then(|| test.passes(&row, rules.sql).ok())?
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
