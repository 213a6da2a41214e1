//! The test that a clause makes of `key=value` folders. Mirrors `FileSourceStrategy.apply`.

use super::preparation::{Schema, bind_all, prepare};
use super::propagation::Propagation;
use super::rules::OptimiserRules;
use crate::spark::sql::clause::Clause;
use crate::spark::sql::column::Column;
use crate::spark::sql::error::FilterError;
use crate::spark::sql::expression::Expression;
use crate::spark::sql::names::{MOST_QUALIFIERS, strip_alias};
use crate::spark::sql::predicate::{Check, Predicate};

/// The column in which Spark's own readers describe each row's file.
const METADATA: &str = "_metadata";
/// Its fields that are known only once the files are chosen and cut.
const KNOWN_AFTER_PLANNING: [&str; 3] = ["file_block_start", "file_block_length", "row_index"];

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
    let is_in_files = |name: &str| file_columns.iter().any(|own| rules.is_same_name(own, name));
    let mut expression = clause.expression_where(rules.sql.doubled_quote).clone();
    refuse_file_metadata(&expression, |name| is_key(name) || is_in_files(name), rules)?;
    let alias = strip_alias(&mut expression, rules.sql, |parts| match parts {
        [qualifiers @ .., last]
            if (1..=MOST_QUALIFIERS).contains(&qualifiers.len())
                && is_key(last)
                && !qualifiers.iter().any(|name| is_in_files(name)) =>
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
    let conditions = prepared.conjuncts.iter().chain(&prepared.left_out);
    let never_null = schema.never_null(conditions, rules).into_iter();
    let null_tests = never_null.map(|key| Predicate::OnColumn(key, Check::IsNotNull));
    Ok(OnFolders {
        predicate: Predicate::all([on_keys].into_iter().chain(null_tests)),
        data_columns,
        alias,
    })
}

/// Spark leaves out the files whose name, path, size or time fails a test. Mirrors `FilePruningRunner`.
fn refuse_file_metadata(
    clause: &Expression,
    is_column: impl Fn(&str) -> bool,
    rules: &OptimiserRules,
) -> Result<(), FilterError> {
    let is_known_later = |field: &String| {
        let mut known_later = KNOWN_AFTER_PLANNING.iter();
        known_later.any(|own| rules.is_same_name(own, field))
    };
    let choosing_files = clause.find_map(&|part| {
        // No field is ever null, so Spark settles such a test of any of them at once.
        let (value, tests_for_null) = match part {
            Expression::IsNull(value) => (&**value, true),
            value => (value, false),
        };
        let Expression::Column(name) = value else {
            return None;
        };
        // A column of the data may have that name too, or a field in one.
        let mut parts = name.parts.iter().take_while(|part| !is_column(part));
        let place = parts.position(|part| rules.is_same_name(part, METADATA))?;
        let field = name.parts.get(place + 1);
        (tests_for_null || !field.is_some_and(is_known_later)).then(|| name.dotted.clone())
    });
    choosing_files.map_or(Ok(()), |name| Err(FilterError::FileMetadata(name)))
}
