//! Which of a plan's files have the same values of some columns, as far as folders, a log or a catalog tell.

use std::cmp::Ordering;
use std::collections::HashMap;

use index_vec::{IndexVec, index_vec};

use super::input_files::{InputFiles, InputId};
use crate::spark::files::catalog_table::TrackedPartitions;
use crate::spark::files::{FolderId, InputTree};
use crate::spark::settings::{BadValue, Key, Settings};
use crate::spark::sql::{self, Column, DataType, SqlRules, Value, ValueRef};

/// It starts with all files in one group, and each known column divides the groups further.
pub struct KeyGroups<'a> {
    tree: &'a InputTree,
    inputs: &'a InputFiles,
    rules: SqlRules,
    infers_types: bool,
    /// They count up from 0.
    pub group_of: IndexVec<InputId, usize>,
}

impl<'a> KeyGroups<'a> {
    pub fn new(
        tree: &'a InputTree,
        inputs: &'a InputFiles,
        settings: &Settings,
    ) -> Result<Self, BadValue> {
        Ok(Self {
            tree,
            inputs,
            rules: settings.sql_rules()?,
            infers_types: settings.is_on(Key::InferKeyTypes)?,
            group_of: index_vec![0; inputs.files.len()],
        })
    }

    /// `false` if the column's value is not known for every file, which leaves the groups as they are.
    pub fn divide_by(&mut self, column: &str) -> bool {
        let Some(table) = &self.inputs.table else {
            let by_folder = self.values_by_folder(column).unwrap_or_default();
            let listing = &self.tree.listing;
            let value_of = |&file| {
                let mut above = listing.ancestors(listing.parent(file));
                above
                    .find_map(|folder| by_folder.get(&folder))
                    .map(Value::borrowed)
            };
            return self.divide(self.inputs.files.iter().map(value_of).collect());
        };
        let details = table.snapshot.details.get();
        let logged = details.partition_values(&|name| self.is_same_name(name, column), &self.rules);
        let values = table.files.iter().map(|file| *logged.get(file.id.index())?);
        self.divide(values.collect())
    }

    fn divide(&mut self, values: Option<IndexVec<InputId, ValueRef>>) -> bool {
        let Some(values) = values else {
            return false;
        };
        let compare = |&one: &InputId, &other: &InputId| {
            let by_group = self.group_of[one].cmp(&self.group_of[other]);
            by_group.then_with(|| nulls_first(values[one], values[other]))
        };
        let mut sorted: Vec<InputId> = values.indices().collect();
        sorted.sort_unstable_by(compare);
        let mut group_of = index_vec![0; values.len()];
        for (group, inputs) in sorted
            .chunk_by(|one, other| compare(one, other).is_eq())
            .enumerate()
        {
            for &input in inputs {
                group_of[input] = group;
            }
        }
        self.group_of = group_of;
        true
    }

    fn is_same_name(&self, name: &str, column: &str) -> bool {
        let known = Column {
            name: name.to_owned(),
            data_type: DataType::Other,
        };
        known.is_named(column, &self.rules)
    }

    /// The values are typed, since `hour=07` and `hour=7` are one value of a number, and two of a string.
    fn values_by_folder(&self, column: &str) -> Option<HashMap<FolderId, Value>> {
        let catalog = self.tree.catalog_table();
        let mut catalog_keys = catalog.iter().flat_map(|table| &table.keys).enumerate();
        let in_catalog = catalog_keys.find(|(_, key)| self.is_same_name(&key.name, column));
        let texts = match catalog.and_then(|table| table.tracked_partitions()) {
            Some(partitions) => self.catalog_texts(partitions, in_catalog?.0),
            None => self.folder_texts(column)?,
        };
        let infers = |data_type| match in_catalog {
            Some((_, key)) => data_type == DataType::named(&key.type_name),
            None => self.infers_types,
        };
        let (folders, texts): (Vec<FolderId>, Vec<String>) = texts.into_iter().unzip();
        let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
        let (_, values) = sql::infer_column(&texts, infers, &self.rules);
        Some(folders.into_iter().zip(values).collect())
    }

    /// Escaped as a folder's name is.
    fn catalog_texts(&self, partitions: &TrackedPartitions, key: usize) -> Vec<(FolderId, String)> {
        let texts = partitions.list.iter().filter_map(|partition| {
            let folder = self
                .tree
                .listing
                .find_folder(&partition.location.absolute_path())?;
            Some((folder, partition.values.get(key)?.replace('%', "%25")))
        });
        texts.collect()
    }

    fn folder_texts(&self, column: &str) -> Option<Vec<(FolderId, String)>> {
        let listing = &self.tree.listing;
        let keys = &self.inputs.folder_keys;
        let mut from_inside = keys.names.iter().rev();
        let depth = from_inside.position(|name| self.is_same_name(name, column))?;
        let text_of = |&folder: &FolderId| {
            let names = listing
                .ancestors(folder)
                .map(|above| listing.folder_name(above));
            let (_, text) = names.filter_map(|name| name.split_once('=')).nth(depth)?;
            Some((folder, text.to_owned()))
        };
        keys.folders.iter().map(text_of).collect()
    }
}

/// The values of one column are of one kind, or null.
fn nulls_first(one: ValueRef, other: ValueRef) -> Ordering {
    let by_null = || other.is_null().cmp(&one.is_null());
    one.compare_as_java(&other).unwrap_or_else(by_null)
}
