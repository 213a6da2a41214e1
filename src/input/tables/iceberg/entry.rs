//! One record of a manifest. The ids and names of the fields are those of Iceberg's specification.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::metadata::StoredField;
use super::stored_value::PartitionValue;

/// The maps of statistics are decoded only `with_statistics`, since they are most of a record.
pub fn name_of_id<'a>(
    parent: &str,
    id: i64,
    spec: &'a [StoredField],
    with_statistics: bool,
) -> Option<&'a str> {
    if parent == "partition" {
        return Some(&spec.iter().find(|field| field.id == id)?.name);
    }
    Some(match id {
        0 => "status",
        1 => "snapshot_id",
        2 => "data_file",
        3 => "sequence_number",
        100 => "file_path",
        101 => "file_format",
        102 => "partition",
        103 => "record_count",
        104 => "file_size_in_bytes",
        132 => "split_offsets",
        134 => "content",
        135 => "equality_ids",
        143 => "referenced_data_file",
        145 => "content_size_in_bytes",
        _ if !with_statistics => return None,
        109 => "value_counts",
        110 => "null_value_counts",
        125 => "lower_bounds",
        128 => "upper_bounds",
        137 => "nan_value_counts",
        119 | 121 | 126 | 129 | 138 => "key",
        120 | 122 | 127 | 130 | 139 => "value",
        _ => return None,
    })
}

#[derive(Deserialize)]
pub struct Entry<'a> {
    pub status: Option<i64>,
    pub snapshot_id: Option<i64>,
    pub sequence_number: Option<i64>,
    #[serde(borrow, default)]
    pub data_file: ContentFile<'a>,
}

/// A data file or a delete file.
#[derive(Default, Deserialize)]
pub struct ContentFile<'a> {
    pub content: Option<i64>,
    pub file_path: Option<&'a str>,
    pub file_format: Option<&'a str>,
    #[serde(borrow)]
    partition: Option<BTreeMap<String, PartitionValue<'a>>>,
    pub record_count: Option<i64>,
    pub file_size_in_bytes: Option<i64>,
    pub split_offsets: Option<Vec<i64>>,
    pub equality_ids: Option<Vec<i64>>,
    pub referenced_data_file: Option<&'a str>,
    pub content_size_in_bytes: Option<i64>,
    value_counts: Option<Vec<OfColumn<i64>>>,
    null_value_counts: Option<Vec<OfColumn<i64>>>,
    nan_value_counts: Option<Vec<OfColumn<i64>>>,
    #[serde(borrow)]
    lower_bounds: Option<Vec<OfColumn<&'a [u8]>>>,
    #[serde(borrow)]
    upper_bounds: Option<Vec<OfColumn<&'a [u8]>>>,
}

#[derive(Deserialize)]
struct OfColumn<T> {
    /// The column's id.
    key: i64,
    value: Option<T>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Metrics<'a> {
    pub values: Option<i64>,
    pub nulls: Option<i64>,
    pub nans: Option<i64>,
    pub lower: Option<&'a [u8]>,
    pub upper: Option<&'a [u8]>,
}

impl<'a> ContentFile<'a> {
    /// Null where the manifest lacks the field.
    pub fn partition_value(&self, field: &StoredField) -> PartitionValue<'a> {
        let values = self.partition.as_ref();
        let value = values.and_then(|values| values.get(&field.name));
        value.copied().unwrap_or(PartitionValue::Null)
    }

    /// One for each of the `wanted` ids of columns, which are in rising order.
    pub fn metrics(&self, wanted: &[i64]) -> Vec<Metrics<'a>> {
        let mut metrics = vec![Metrics::default(); wanted.len()];
        for (place, count) in by_place(self.value_counts.as_deref(), wanted) {
            metrics[place].values = count;
        }
        for (place, count) in by_place(self.null_value_counts.as_deref(), wanted) {
            metrics[place].nulls = count;
        }
        for (place, count) in by_place(self.nan_value_counts.as_deref(), wanted) {
            metrics[place].nans = count;
        }
        for (place, bound) in by_place(self.lower_bounds.as_deref(), wanted) {
            metrics[place].lower = bound;
        }
        for (place, bound) in by_place(self.upper_bounds.as_deref(), wanted) {
            metrics[place].upper = bound;
        }
        metrics
    }
}

/// The values of the wanted columns, each with its column's place among them.
fn by_place<T: Copy>(
    map: Option<&[OfColumn<T>]>,
    wanted: &[i64],
) -> impl Iterator<Item = (usize, Option<T>)> {
    let pairs = map.unwrap_or_default().iter();
    pairs.filter_map(|pair| Some((wanted.binary_search(&pair.key).ok()?, pair.value)))
}
