//! Leaves out the `key=value` folders that cannot pass a `where` clause.
//!
//! Mirrors `FileSourceStrategy.apply` and `PartitioningAwareFileIndex.prunePartitions`.

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::key_folders::{KeyFolder, KeyValue};
use super::rules::RowFilter;
use crate::spark::files::Listing;
use crate::spark::plan::failure::{Failure, FailureKind, NoPlan};
use crate::spark::plan::filter_effect::{FilterEffect, Misspelt};
use crate::spark::sql::{self, Column, DataType, OnFolders, RowTest, SqlRules, Value};

/// One key's value in each folder, as the folders' names spell it.
pub struct KeyTexts {
    name: String,
    /// Many folders share a value, which is then parsed only once.
    distinct: Vec<String>,
    /// For each folder, its place among those.
    places: Vec<usize>,
}

impl KeyTexts {
    /// For each key, outermost first.
    pub fn of(listing: &Listing, folders: &[KeyFolder]) -> Vec<Self> {
        let texts_of = |(index, key): (usize, &KeyValue)| {
            let mut distinct: IndexSet<&str, RandomState> = IndexSet::default();
            let texts = folders
                .iter()
                .map(|folder| folder.keys[index].value(listing));
            let places = texts.map(|text| distinct.insert_full(text).0).collect();
            Self {
                name: key.name.clone(),
                distinct: distinct.into_iter().map(str::to_owned).collect(),
                places,
            }
        };
        let keys = folders.first().map_or(&[][..], |folder| &folder.keys);
        keys.iter().enumerate().map(texts_of).collect()
    }
}

/// Whether each folder is read, and what the clause did. With no key given, it says which columns prune nothing.
pub fn prune(
    keys: &[KeyTexts],
    row_filter: &RowFilter,
) -> Result<(Vec<bool>, FilterEffect), NoPlan> {
    let rules = &row_filter.rules;
    let mut columns = vec![];
    let folders = keys.first().map_or(0, |key| key.places.len());
    let mut rows: Vec<Vec<Value>> = (0..folders)
        .map(|_| Vec::with_capacity(keys.len()))
        .collect();
    for key in keys {
        let texts: Vec<&str> = key.distinct.iter().map(String::as_str).collect();
        let infers = |data_type| infers(row_filter, data_type);
        let mut typed_keys = row_filter.typed_keys.iter();
        let (data_type, values) = match typed_keys.find(|one| one.is_named(&key.name, rules)) {
            Some(typed) => {
                let value_of =
                    |text: &&str| key_value(&sql::unescape_path_name(text), typed, rules);
                let values = texts.iter().map(value_of);
                (typed.data_type, values.collect::<Result<Vec<_>, _>>()?)
            }
            None => sql::infer_column(&texts, infers, rules),
        };
        let name = key.name.clone();
        columns.push(Column { name, data_type });
        for (row, &place) in rows.iter_mut().zip(&key.places) {
            row.push(values[place].clone());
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
