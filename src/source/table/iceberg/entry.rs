//! One record of a manifest. The ids of the fields are those of Iceberg's specification.

use anyhow::{Result, bail};

use super::avro::{Decoder, Scalar};
use super::avro_schema::Schema;
use super::metadata::StoredField;

const STATUS: i64 = 0;
const SNAPSHOT_ID: i64 = 1;
const FILE: i64 = 2;
const SEQUENCE_NUMBER: i64 = 3;
const PATH: i64 = 100;
const FORMAT: i64 = 101;
const PARTITION: i64 = 102;
const ROWS: i64 = 103;
const SIZE: i64 = 104;
const VALUE_COUNTS: i64 = 109;
const NULL_COUNTS: i64 = 110;
const LOWER_BOUNDS: i64 = 125;
const UPPER_BOUNDS: i64 = 128;
const SPLIT_OFFSETS: i64 = 132;
const CONTENT: i64 = 134;
const KEY_COLUMNS: i64 = 135;
const NAN_COUNTS: i64 = 137;
const REFERENCED_FILE: i64 = 143;
const VECTOR_SIZE: i64 = 145;

/// For the split offsets or the key columns of one file.
const MAX_LIST_LENGTH: usize = 1_000_000;

/// For a manifest that has no ids.
pub fn id_by_name(parent: Option<i64>, name: &str, spec: &[StoredField]) -> Option<i64> {
    if parent == Some(PARTITION) {
        return Some(spec.iter().find(|field| field.name == name)?.id);
    }
    Some(match name {
        "status" => STATUS,
        "snapshot_id" => SNAPSHOT_ID,
        "data_file" => FILE,
        "sequence_number" => SEQUENCE_NUMBER,
        "file_path" => PATH,
        "file_format" => FORMAT,
        "partition" => PARTITION,
        "record_count" => ROWS,
        "file_size_in_bytes" => SIZE,
        "value_counts" => VALUE_COUNTS,
        "null_value_counts" => NULL_COUNTS,
        "lower_bounds" => LOWER_BOUNDS,
        "upper_bounds" => UPPER_BOUNDS,
        "split_offsets" => SPLIT_OFFSETS,
        "content" => CONTENT,
        "equality_ids" => KEY_COLUMNS,
        "nan_value_counts" => NAN_COUNTS,
        "referenced_data_file" => REFERENCED_FILE,
        "content_size_in_bytes" => VECTOR_SIZE,
        _ => return None,
    })
}

/// A field that the record lacks is `None` or empty.
#[derive(Default)]
pub struct RawEntry<'a> {
    pub status: Option<i64>,
    pub snapshot_id: Option<i64>,
    pub sequence_number: Option<i64>,
    pub content: Option<i64>,
    pub path: Option<&'a str>,
    pub format: Option<&'a str>,
    /// Each value with the id of its field.
    partition: Vec<(Option<i64>, Scalar<'a>)>,
    pub rows: Option<i64>,
    pub size: Option<i64>,
    pub split_offsets: Vec<i64>,
    pub key_columns: Vec<i64>,
    pub referenced_file: Option<&'a str>,
    pub vector_size: Option<i64>,
    /// One for each column whose statistics are wanted. It is empty if the file has none of them.
    pub metrics: Vec<Metrics<'a>>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Metrics<'a> {
    pub values: Option<i64>,
    pub nulls: Option<i64>,
    pub nans: Option<i64>,
    pub lower: Option<&'a [u8]>,
    pub upper: Option<&'a [u8]>,
}

impl<'a> RawEntry<'a> {
    /// `wanted` has the ids of columns, in rising order.
    pub fn read(decoder: &mut Decoder<'a>, schema: &Schema, wanted: &[i64]) -> Result<Self> {
        let mut entry = Self::default();
        for field in decoder.fields(schema)? {
            let schema = &field.schema;
            match field.id {
                Some(STATUS) => entry.status = decoder.integer(schema)?,
                Some(SNAPSHOT_ID) => entry.snapshot_id = decoder.integer(schema)?,
                Some(SEQUENCE_NUMBER) => entry.sequence_number = decoder.integer(schema)?,
                Some(FILE) => entry.read_file(decoder, schema, wanted)?,
                _ => decoder.skip(schema)?,
            }
        }
        Ok(entry)
    }

    /// Null where the manifest lacks the field.
    pub fn partition_value(&self, field_id: i64) -> Scalar<'a> {
        let found = self.partition.iter().find(|(id, _)| *id == Some(field_id));
        found.map_or(Scalar::Null, |&(_, value)| value)
    }

    fn read_file(
        &mut self,
        decoder: &mut Decoder<'a>,
        schema: &Schema,
        wanted: &[i64],
    ) -> Result<()> {
        for field in decoder.fields(schema)? {
            let schema = &field.schema;
            match field.id {
                Some(CONTENT) => self.content = decoder.integer(schema)?,
                Some(PATH) => self.path = decoder.text(schema)?,
                Some(FORMAT) => self.format = decoder.text(schema)?,
                Some(PARTITION) => {
                    for field in decoder.fields(schema)? {
                        self.partition
                            .push((field.id, decoder.scalar(&field.schema)?));
                    }
                }
                Some(ROWS) => self.rows = decoder.integer(schema)?,
                Some(SIZE) => self.size = decoder.integer(schema)?,
                Some(SPLIT_OFFSETS) => self.split_offsets = read_numbers(decoder, schema)?,
                Some(KEY_COLUMNS) => self.key_columns = read_numbers(decoder, schema)?,
                Some(REFERENCED_FILE) => self.referenced_file = decoder.text(schema)?,
                Some(VECTOR_SIZE) => self.vector_size = decoder.integer(schema)?,
                Some(
                    id @ (VALUE_COUNTS | NULL_COUNTS | NAN_COUNTS | LOWER_BOUNDS | UPPER_BOUNDS),
                ) => decoder.each_item(schema, |decoder, pair| {
                    self.read_metric(decoder, pair, id, wanted)
                })?,
                _ => decoder.skip(schema)?,
            }
        }
        Ok(())
    }

    fn read_metric(
        &mut self,
        decoder: &mut Decoder<'a>,
        pair: &Schema,
        field_id: i64,
        wanted: &[i64],
    ) -> Result<()> {
        let [key, value] = decoder.fields(pair)? else {
            bail!("its statistics are not pairs of a column and a value");
        };
        let column = decoder.integer(&key.schema)?;
        let Some(place) = column.and_then(|id| wanted.binary_search(&id).ok()) else {
            return decoder.skip(&value.schema);
        };
        self.metrics.resize(wanted.len(), Metrics::default());
        let metrics = &mut self.metrics[place];
        match field_id {
            VALUE_COUNTS => metrics.values = decoder.integer(&value.schema)?,
            NULL_COUNTS => metrics.nulls = decoder.integer(&value.schema)?,
            NAN_COUNTS => metrics.nans = decoder.integer(&value.schema)?,
            LOWER_BOUNDS => metrics.lower = decoder.bytes(&value.schema)?,
            _ => metrics.upper = decoder.bytes(&value.schema)?,
        }
        Ok(())
    }
}

fn read_numbers(decoder: &mut Decoder, schema: &Schema) -> Result<Vec<i64>> {
    let mut numbers = vec![];
    decoder.each_item(schema, |decoder, item| {
        if numbers.len() == MAX_LIST_LENGTH {
            bail!("one of its files has a list of more than 1,000,000 numbers, which is the limit");
        }
        numbers.extend(decoder.integer(item)?);
        Ok(())
    })?;
    Ok(numbers)
}
