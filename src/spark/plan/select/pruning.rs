//! Leaves out the `key=value` folders that cannot pass a `where` clause.
//!
//! Mirrors `FileSourceStrategy.apply` and `PartitioningAwareFileIndex.prunePartitions`.

use super::key_folders::KeyFolder;
use super::rules::RowFilter;
use crate::spark::plan::failure::{Failure, FailureKind, NoPlan};
use crate::spark::plan::filter_effect::{FilterEffect, Misspelt};
use crate::spark::sql::{self, Column, DataType, OnFolders, RowTest, SqlRules, Value};

/// Whether each folder is read, and what the clause did. With no folder given, it says which columns prune nothing.
pub fn prune(
    folders: &[KeyFolder],
    row_filter: &RowFilter,
) -> Result<(Vec<bool>, FilterEffect), NoPlan> {
    let rules = &row_filter.rules;
    let mut columns = vec![];
    let mut rows: Vec<Vec<Value>> = vec![vec![]; folders.len()];
    let first_keys = folders.first().map_or(&[][..], |folder| &folder.keys);
    for (index, key) in first_keys.iter().enumerate() {
        let texts: Vec<&str> = folders
            .iter()
            .map(|folder| folder.keys[index].value)
            .collect();
        let infers = |data_type| infers(row_filter, data_type);
        let mut typed_keys = row_filter.typed_keys.iter();
        let (data_type, values) = match typed_keys.find(|one| one.is_named(&key.name, rules)) {
            Some(typed) => {
                let value_of =
                    |text: &&str| key_value(&sql::unescape_path_name(text), typed, rules);
                let values = texts.iter().map(value_of);
                (typed.data_type, values.collect::<Result<_, _>>()?)
            }
            None => sql::infer_column(&texts, infers, rules),
        };
        let name = key.name.clone();
        columns.push(Column { name, data_type });
        for (row, value) in rows.iter_mut().zip(values) {
            row.push(value);
        }
    }
    prune_rows(columns, &rows, row_filter)
}

pub fn key_value(text: &str, key: &Column, rules: &SqlRules) -> Result<Value, NoPlan> {
    key.partition_value(text, rules).map_err(|_| {
        let type_name = key.data_type.name();
        let message = format!(
            "the partition value {text} is no {type_name}, as {} is",
            key.name
        );
        Failure::new(
            FailureKind::BadPartitionValue,
            message,
            "Drop that partition.",
        )
        .in_spark()
    })
}

/// The same for folders whose keys have these values.
pub fn prune_rows(
    columns: Vec<Column>,
    rows: &[Vec<Value>],
    row_filter: &RowFilter,
) -> Result<(Vec<bool>, FilterEffect), NoPlan> {
    let rules = &row_filter.rules;
    let file_columns = row_filter.file_columns.as_deref();
    let OnFolders {
        predicate,
        data_columns,
        alias,
    } = sql::optimise_for_folders(
        &row_filter.clause,
        &columns,
        file_columns.unwrap_or_default(),
        &row_filter.version.optimiser_rules(rules),
    )?;
    let test = RowTest::new(&predicate);
    let passes = rows.iter().map(|row| test.passes(row, rules));
    let is_read = passes.collect::<Result<Vec<bool>, _>>()?;

    let effect = FilterEffect {
        misspelt: data_columns
            .iter()
            .find_map(|name| misspelt(name, &columns, rows)),
        data_columns,
        assumed_alias: alias.filter(|_| file_columns.is_none()),
        file_columns: row_filter.file_columns.clone(),
        keeps_no_row: matches!(predicate, sql::Predicate::Constant(false)),
        partition_columns: columns,
        folders: rows.len(),
        skipping: None,
        folders_read: is_read.iter().filter(|&&is_read| is_read).count(),
    };
    Ok((is_read, effect))
}

/// A name that is nearly a key, or that is a key's value and lacks its quotes.
fn misspelt(name: &str, keys: &[Column], rows: &[Vec<Value>]) -> Option<Misspelt> {
    let nearest = sql::nearest_name(name, keys.iter().map(|key| key.name.as_str()));
    let meant = match nearest.filter(|nearest| nearest.is_typo) {
        Some(key) => key.name.to_owned(),
        None if rows
            .iter()
            .flatten()
            .any(|value| value.borrowed() == Value::String(name)) =>
        {
            format!("'{name}'")
        }
        None => return None,
    };
    let name = name.to_owned();
    Some(Misspelt { name, meant })
}

fn infers(row_filter: &RowFilter, data_type: DataType) -> bool {
    let is_switched_on = match data_type {
        DataType::Time => row_filter.infers_times,
        DataType::Timestamp => !row_filter.prefers_timestamp_ntz,
        _ => true,
    };
    row_filter.infers_types && is_switched_on
}
