//! The test that a clause makes of `key=value` folders. Mirrors `FileSourceStrategy.apply`.

use super::preparation::{OptimiserRules, Schema, bind_all, prepare};
use super::propagation::Propagation;
use crate::spark::sql::bind::Column;
use crate::spark::sql::clause::Clause;
use crate::spark::sql::error::FilterError;
use crate::spark::sql::names::{MOST_QUALIFIERS, strip_alias};
use crate::spark::sql::predicate::{Check, Predicate};

pub struct OnFolders {
    /// It names only keys.
    pub predicate: Predicate,
    /// The other columns that the clause names, each once.
    pub data_columns: Vec<String>,
    /// What stood before a key, as `e` does in `e.day`, and was taken for the table's name.
    pub alias: Option<String>,
}

/// `file_columns` are the outermost columns of the files, as far as they are known. None of them is an alias.
pub fn optimise_for_folders(
    clause: &Clause,
    keys: &[Column],
    file_columns: &[String],
    rules: &OptimiserRules,
) -> Result<OnFolders, FilterError> {
    let is_key = |name: &str| keys.iter().any(|key| key.is_named(name, rules.sql));
    let is_in_files = |name: &String| file_columns.iter().any(|own| rules.is_same_name(own, name));
    let mut expression = clause.expression_where(rules.doubled_quote).clone();
    let alias = strip_alias(&mut expression, rules.sql, |parts| match parts {
        [qualifiers @ .., last]
            if (1..=MOST_QUALIFIERS).contains(&qualifiers.len())
                && is_key(last)
                && !qualifiers.iter().any(is_in_files) =>
        {
            qualifiers.len()
        }
        _ => 0,
    })?;
    let data_columns = expression
        .columns()
        .into_iter()
        .filter(|name| !is_key(name));
    let data_columns: Vec<String> = data_columns.map(str::to_owned).collect();

    if !data_columns.is_empty() {
        let propagation = Propagation {
            keys,
            rules: rules.sql,
            reaches_all_comparisons: rules.propagates_to_all_comparisons,
        };
        expression = propagation.apply(&expression)?;
    }
    let schema = Schema {
        columns: keys,
        keys: &keys.iter().map(|key| key.name.as_str()).collect::<Vec<_>>(),
        required: &[],
    };
    let prepared = prepare(expression, &schema, rules)?;
    let on_keys = bind_all(&prepared.conjuncts, keys, rules.sql)?.on_known_columns()?;
    let never_null = prepared.never_null.into_iter();
    let null_tests = never_null.map(|key| Predicate::OnColumn(key, Check::IsNotNull));
    Ok(OnFolders {
        predicate: Predicate::all([on_keys].into_iter().chain(null_tests)),
        data_columns,
        alias,
    })
}
