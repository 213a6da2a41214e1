//! A table's columns, and those of them whose statistics are read.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::actions::Metadata;
use super::model::DeltaColumn;
use crate::input::tables::log_reader::TableRequest;
use crate::spark::sql::DataType;

const MAX_SCHEMA_BYTES: usize = 16 << 20;
/// Of a column's name with those of the structs around it, which are kept with each column.
const MAX_NAME_BYTES: usize = 4 << 10;
const DEFAULT_INDEXED_COLUMNS: i64 = 32;

#[derive(Clone)]
pub struct Schema {
    pub columns: Vec<DeltaColumn>,
    pub partition_columns: Vec<usize>,
    pub statistics_columns: Vec<usize>,
}

impl Schema {
    pub fn new(metadata: &Metadata, request: &TableRequest) -> Result<Self> {
        let text = metadata
            .schema_string
            .as_deref()
            .context("it has no schema")?;
        ensure!(
            text.len() <= MAX_SCHEMA_BYTES,
            "its schema is larger than 16 MiB, which is the limit"
        );
        let root: Value = serde_json::from_str(text).context("its schema is damaged")?;
        let mut columns = vec![];
        push_fields(&root, None, &mut columns)?;

        let mut top_level = HashMap::new();
        for (index, column) in columns.iter().enumerate() {
            if column.physical_path.len() == 1 {
                top_level.insert(column.name.to_lowercase(), index);
            }
        }
        let mut partition_columns = vec![];
        for name in &metadata.partition_columns {
            let index = top_level.get(&name.to_lowercase());
            partition_columns.push(
                *index.with_context(|| format!("its schema lacks the partition column {name}"))?,
            );
        }
        let mut is_partition = vec![false; columns.len()];
        for &index in &partition_columns {
            is_partition[index] = true;
        }

        let mut indexing = Indexing::new(metadata);
        let mut statistics_columns = vec![];
        for (index, column) in columns.iter_mut().enumerate() {
            if is_partition[index] {
                continue;
            }
            column.generated_as = None;
            column.is_indexed = column.type_name != "struct" && indexing.takes(&column.name);
            if column.is_indexed && request.wants_statistics_of(&column.name) {
                statistics_columns.push(index);
            }
        }
        Ok(Self {
            columns,
            partition_columns,
            statistics_columns,
        })
    }

    /// The physical path and the type of each column whose statistics are read.
    pub fn statistics_paths_and_types(&self) -> Vec<(&[String], DataType)> {
        let columns = self
            .statistics_columns
            .iter()
            .map(|&index| &self.columns[index]);
        columns
            .map(|column| (&column.physical_path[..], column.data_type()))
            .collect()
    }
}

fn push_fields(
    parent_type: &Value,
    parent: Option<&DeltaColumn>,
    columns: &mut Vec<DeltaColumn>,
) -> Result<()> {
    let fields = parent_type["fields"].as_array();
    for field in fields.context("its schema has a struct with no list of fields")? {
        let name = field["name"]
            .as_str()
            .context("its schema has a field with no name")?;
        let notes = &field["metadata"];
        let mut physical_path = parent
            .map(|parent| parent.physical_path.clone())
            .unwrap_or_default();
        physical_path.push(
            notes["delta.columnMapping.physicalName"]
                .as_str()
                .unwrap_or(name)
                .to_owned(),
        );
        let column = DeltaColumn {
            name: parent.map_or(name.to_owned(), |parent| format!("{}.{name}", parent.name)),
            physical_path,
            type_name: type_name(field)
                .with_context(|| format!("its column {name} has no type"))?
                .to_owned(),
            is_indexed: false,
            is_required: field["nullable"] == false
                && parent.is_none_or(|parent| parent.is_required),
            generated_as: notes["delta.generationExpression"]
                .as_str()
                .map(str::to_owned),
        };
        let physical_length: usize = column.physical_path.iter().map(String::len).sum();
        ensure!(
            column.name.len().max(physical_length) <= MAX_NAME_BYTES,
            "a column's name is longer than 4 KiB, which is the limit"
        );
        columns.push(column.clone());
        if column.type_name == "struct" {
            push_fields(&field["type"], Some(&column), columns)?;
        }
    }
    Ok(())
}

/// The schema calls these two kinds `string` too, but they do not compare as strings do.
fn type_name(field: &Value) -> Option<&str> {
    let notes = &field["metadata"];
    let declared = notes["__CHAR_VARCHAR_TYPE_STRING"]
        .as_str()
        .unwrap_or_default();
    match field["type"].as_str() {
        Some("string") if declared.starts_with("char") => Some("padded string"),
        Some("string") if !notes["__COLLATIONS"].is_null() => Some("collated string"),
        Some(name) => Some(name),
        None => field["type"]["type"].as_str(),
    }
}

/// Which data columns have statistics. Mirrors `StatisticsCollection.getIndexedColumns`.
enum Indexing {
    /// So many more, in the schema's order.
    First(u64),
    /// In lower case. A struct stands for all its fields.
    Named(Vec<String>),
}

impl Indexing {
    fn new(metadata: &Metadata) -> Self {
        if let Some(list) = metadata.property("delta.dataSkippingStatsColumns") {
            let plain = |name: &str| name.trim().replace('`', "").to_lowercase();
            let mut names: Vec<String> = list.split(',').map(plain).collect();
            names.sort_unstable();
            return Self::Named(names);
        }
        let given = metadata.property("delta.dataSkippingNumIndexedCols");
        let count = given
            .and_then(|count| count.parse().ok())
            .unwrap_or(DEFAULT_INDEXED_COLUMNS);
        // -1 means all.
        Self::First(count.try_into().unwrap_or(u64::MAX))
    }

    fn takes(&mut self, name: &str) -> bool {
        match self {
            Self::First(0) => false,
            Self::First(left) => {
                *left -= 1;
                true
            }
            Self::Named(names) => {
                let name = name.to_lowercase();
                let mut ends = name
                    .match_indices('.')
                    .map(|(dot, _)| dot)
                    .chain([name.len()]);
                ends.any(|end| {
                    names
                        .binary_search_by(|named| named.as_str().cmp(&name[..end]))
                        .is_ok()
                })
            }
        }
    }
}
