//! The records of a manifest or a manifest list, decoded by the Avro crate into structs that borrow from the block.
//!
//! Iceberg knows a field by its id, and the crate by its name. So each field of the file's schema is first given the
//! name that its id stands for.

use std::cell::RefCell;
use std::collections::HashSet;
use std::io::{Cursor, Read};

use anyhow::{Context, Result, anyhow, bail, ensure};
use flate2::bufread::DeflateDecoder;
use serde::Deserialize;
use serde_avro_fast::Schema;
use serde_avro_fast::de::read::SliceRead;
use serde_avro_fast::de::{DeserializerConfig, DeserializerState};
use serde_avro_fast::schema::{RegularType, SchemaKey, SchemaMut};
use serde_json::Value;

use crate::input::avro_container::{Header, MAGIC, MARKER_LENGTH};

const MAX_SCHEMA_BYTES: usize = 1 << 20;
/// Each record takes a step for each type. A manifest has about a hundred.
const MAX_TYPES: usize = 2000;
/// For all of one file's blocks together, once they are unpacked.
const MAX_UNPACKED_BYTES: usize = 1 << 30;
const MAX_BLOCK_BYTES: usize = 128 << 20;
/// Such as the split offsets of one file.
const MAX_LIST_LENGTH: usize = 1_000_000;
const DAMAGED: &str = "one of its records is damaged";
const TOO_LARGE: &str = "one of its blocks unpacks to more than 128 MiB, which is the limit";
const UNREADABLE: &str = "one of its blocks cannot be unpacked";

thread_local! {
    /// glibc does not reuse a decoder's aligned memory, so a new one for each of 3,000 manifests took 120 MB.
    static DEFLATE: RefCell<DeflateDecoder<Cursor<Vec<u8>>>> = RefCell::new(DeflateDecoder::new(Cursor::default()));
}

/// Gives the name that an id stands for, from the name of the field around it. A field with none is skipped.
pub type NameOfId<'a> = &'a dyn Fn(&str, i64) -> Option<&'a str>;

#[derive(Deserialize)]
struct Metadata {
    #[serde(rename = "avro.schema")]
    schema: Option<String>,
    #[serde(rename = "avro.codec")]
    codec: Option<String>,
}

/// What is left of one block.
pub struct Records<'s, 'a>(DeserializerState<'s, SliceRead<'a>>);

impl<'a> Records<'_, 'a> {
    pub fn take<T: Deserialize<'a>>(&mut self) -> Result<T> {
        T::deserialize(self.0.deserializer()).context(DAMAGED)
    }
}

/// Calls `read` once for each record, which it must take.
pub fn each_record(
    file: &[u8],
    name_of_id: NameOfId,
    mut read: impl FnMut(&mut Records) -> Result<()>,
) -> Result<()> {
    let file = file.strip_prefix(&MAGIC);
    let file = file.context("it does not start as an Avro file")?;
    let mut input = Cursor::new(file);
    let header = Header::<Metadata>::read(&mut input)
        .map_err(|_| anyhow!("its header is damaged or cut short"))?;
    let Metadata { schema, codec } = &header.metadata;
    let schema = parse_schema(schema.as_ref().context("it has no schema")?, name_of_id)?;
    let codec = codec.as_deref().unwrap_or("null");
    let mut config = DeserializerConfig::new(&schema);
    config.max_seq_size = MAX_LIST_LENGTH;

    let mut unpacked = vec![];
    let mut total = 0;
    while input.position() < file.len() as u64 {
        let block = header
            .pass_block(&mut input)
            .map_err(|_| anyhow!("one of its blocks is damaged or cut short"))?;
        let end = input.position() as usize - MARKER_LENGTH;
        unpack(
            codec,
            &file[end - block.length as usize..end],
            &mut unpacked,
        )?;
        total += unpacked.len();
        ensure!(
            total <= MAX_UNPACKED_BYTES,
            "it unpacks to more than 1 GiB, which is the limit"
        );
        let state = DeserializerState::with_config(SliceRead::new(&unpacked), config.clone());
        let mut records = Records(state);
        for _ in 0..block.records {
            read(&mut records)?;
        }
        ensure!(records.0.into_reader().read(&mut [0])? == 0, DAMAGED);
    }
    Ok(())
}

fn unpack(codec: &str, packed: &[u8], unpacked: &mut Vec<u8>) -> Result<()> {
    unpacked.clear();
    match codec {
        "null" => read_block(packed, unpacked),
        "deflate" => DEFLATE.with_borrow_mut(|decoder| {
            decoder.reset(Cursor::new(packed.to_vec()));
            read_block(decoder, unpacked)
        }),
        "zstandard" => read_block(zstd::Decoder::with_buffer(packed)?, unpacked),
        "snappy" => {
            let (packed, _checksum) = packed.split_last_chunk::<4>().context(UNREADABLE)?;
            let length = snap::raw::decompress_len(packed).context(UNREADABLE)?;
            ensure!(length <= MAX_BLOCK_BYTES, TOO_LARGE);
            let bytes = snap::raw::Decoder::new().decompress_vec(packed);
            *unpacked = bytes.context(UNREADABLE)?;
            Ok(())
        }
        _ => bail!("it is compressed with \"{codec}\", which splitscope cannot read"),
    }
}

fn read_block(decoder: impl Read, unpacked: &mut Vec<u8>) -> Result<()> {
    let mut limited = decoder.take(MAX_BLOCK_BYTES as u64 + 1);
    limited.read_to_end(unpacked).context(UNREADABLE)?;
    ensure!(unpacked.len() <= MAX_BLOCK_BYTES, TOO_LARGE);
    Ok(())
}

/// Mirrors `NameMappingDatumReader.setSchema`: the file's own names count only if it has no ids at all.
fn parse_schema(text: &str, name_of_id: NameOfId) -> Result<Schema> {
    const DAMAGED_SCHEMA: &str = "its schema is damaged";
    ensure!(
        text.len() <= MAX_SCHEMA_BYTES,
        "its schema is larger than 1 MiB, which is the limit"
    );
    let mut json: Value = serde_json::from_str(text).context(DAMAGED_SCHEMA)?;
    let mut rewriter = Rewriter {
        name_of_id: has_ids(&json).then_some(name_of_id),
        type_names: HashSet::new(),
    };
    rewriter.rewrite(&mut json, "");
    let schema: SchemaMut = json.to_string().parse().context(DAMAGED_SCHEMA)?;
    ensure!(
        takes_bytes(&schema, SchemaKey::root(), &mut 0)?,
        "its records have no fields"
    );
    schema.freeze().context(DAMAGED_SCHEMA)
}

fn id_of(field: &Value) -> Option<i64> {
    let id = field.get("field-id")?;
    id.as_i64().or_else(|| id.as_str()?.parse().ok())
}

fn has_ids(json: &Value) -> bool {
    match json {
        Value::Array(items) => items.iter().any(has_ids),
        Value::Object(members) => id_of(json).is_some() || members.values().any(has_ids),
        _ => false,
    }
}

struct Rewriter<'a> {
    /// `None` if the fields keep their names.
    name_of_id: Option<NameOfId<'a>>,
    type_names: HashSet<String>,
}

impl Rewriter<'_> {
    /// `parent` is the name of the field that has this type.
    fn rewrite(&mut self, avro_type: &mut Value, parent: &str) {
        if let Value::Array(branches) = avro_type {
            for branch in branches {
                self.rewrite(branch, parent);
            }
            return;
        }
        let Value::Object(members) = avro_type else {
            return;
        };
        // Values are wanted as they are stored. The crate's decimals have 28 digits, and Iceberg's 38.
        members.remove("logicalType");
        // PyIceberg defines a type again for each field that has it, which the crate refuses.
        if let Some(Value::String(name)) = members.get_mut("name") {
            while !self.type_names.insert(name.clone()) {
                *name = format!("{name}_{}", self.type_names.len());
            }
        }
        for (key, member) in members {
            match (key.as_str(), member) {
                ("items" | "values", inner) => self.rewrite(inner, parent),
                ("fields", Value::Array(fields)) => {
                    for field in fields.iter_mut().filter(|field| field.is_object()) {
                        self.rewrite_field(field, parent);
                    }
                }
                _ => {}
            }
        }
    }

    fn rewrite_field(&mut self, field: &mut Value, parent: &str) {
        if let Some(name_of_id) = self.name_of_id {
            let name = id_of(field).and_then(|id| name_of_id(parent, id));
            field["name"] = name.unwrap_or_default().into();
        }
        let name = field["name"].as_str().unwrap_or_default().to_owned();
        self.rewrite(&mut field["type"], &name);
    }
}

/// If a value can take no bytes, a short file can claim any number of them.
///
/// `types` counts a type each time that it is used, which also ends a type that holds itself.
fn takes_bytes(schema: &SchemaMut, key: SchemaKey, types: &mut usize) -> Result<bool> {
    *types += 1;
    ensure!(
        *types <= MAX_TYPES,
        "its schema has more than 2,000 types, which is the limit"
    );
    let mut inner_takes_bytes = |key| takes_bytes(schema, key, types);
    match &schema[key].type_ {
        RegularType::Null => return Ok(false),
        RegularType::Fixed(fixed) => return Ok(fixed.size > 0),
        RegularType::Record(record) => {
            let mut any_does = false;
            for field in &record.fields {
                any_does |= inner_takes_bytes(field.type_)?;
            }
            return Ok(any_does);
        }
        RegularType::Array(array) => ensure!(
            inner_takes_bytes(array.items)?,
            "its schema has an array of nothing"
        ),
        RegularType::Map(map) => _ = inner_takes_bytes(map.values)?,
        RegularType::Union(union) => {
            for &branch in &union.variants {
                inner_takes_bytes(branch)?;
            }
        }
        _ => {}
    }
    Ok(true)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// A record of two fields, with the ids 1 and 2.
    fn schema_of(first: &Value, second: &Value) -> Result<Schema> {
        let field = |id: i64, avro_type| json!({"name": "x", "field-id": id, "type": avro_type});
        let fields = [field(1, first), field(2, second)];
        let record = json!({"type": "record", "name": "pair", "fields": fields});
        parse_schema(&record.to_string(), &|_, id| (id == 2).then_some("second"))
    }

    #[test]
    fn a_decimal_of_38_digits_comes_as_its_bytes_and_may_be_defined_twice() {
        #[derive(Deserialize)]
        struct Pair<'a> {
            second: &'a [u8],
        }
        let decimal = json!({
            "type": "fixed", "name": "decimal_38_0", "size": 16, "logicalType": "decimal", "precision": 38, "scale": 0,
        });
        let schema = schema_of(&decimal, &decimal).unwrap();
        let largest = (10_i128.pow(38) - 1).to_be_bytes();
        let record = [[0; 16], largest].concat();
        let pair: Pair = serde_avro_fast::from_datum_slice(&record, &schema).unwrap();
        assert_eq!(pair.second, largest);
    }

    #[test]
    fn a_schema_that_lets_few_bytes_take_endless_steps_is_refused() {
        for (first, reason) in [
            (json!("null"), "no fields"),
            (json!({"type": "array", "items": "null"}), "of nothing"),
            (json!(["null", "pair"]), "more than 2,000 types"),
        ] {
            let error = schema_of(&first, &json!("null")).unwrap_err();
            assert!(error.to_string().contains(reason), "{error}");
        }
    }
}
