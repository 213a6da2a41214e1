//! The schema in an Avro file's header, as far as it takes to walk the records.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

const MAX_SCHEMA_BYTES: usize = 1 << 20;
/// Each record takes a step for each type. A manifest has about a hundred.
const MAX_TYPES: usize = 2000;

#[derive(Debug, PartialEq)]
pub enum Schema {
    Null,
    Boolean,
    /// An int, a long or an enum.
    Integer,
    Float,
    Double,
    /// Bytes or a string.
    Bytes,
    Fixed(usize),
    Array(Box<Self>),
    Union(Vec<Self>),
    Record(Vec<Field>),
}

#[derive(Debug, PartialEq)]
pub struct Field {
    /// Iceberg knows a field by this, and by its name only in a file that has no ids at all.
    pub id: Option<i64>,
    name: String,
    pub schema: Schema,
}

/// Gives a field's id from its name, and from the id of the field around it.
pub type IdByName<'a> = &'a dyn Fn(Option<i64>, &str) -> Option<i64>;

impl Schema {
    /// Mirrors `NameMappingDatumReader.setSchema`.
    pub fn parse(json: &[u8], id_by_name: IdByName) -> Result<Self> {
        ensure!(
            json.len() <= MAX_SCHEMA_BYTES,
            "its schema is larger than 1 MiB, which is the limit"
        );
        let json = serde_json::from_slice(json).context("its schema is damaged")?;
        let mut parser = Parser::default();
        let mut schema = parser.schema(&json)?;
        if !parser.has_ids {
            schema.give_ids(None, id_by_name);
        }
        Ok(schema)
    }

    fn give_ids(&mut self, parent: Option<i64>, id_by_name: IdByName) {
        match self {
            Self::Array(item) => item.give_ids(parent, id_by_name),
            Self::Union(branches) => {
                for branch in branches {
                    branch.give_ids(parent, id_by_name);
                }
            }
            Self::Record(fields) => {
                for field in fields {
                    field.id = id_by_name(parent, &field.name);
                    field.schema.give_ids(field.id, id_by_name);
                }
            }
            _ => {}
        }
    }

    /// Whether a value takes no bytes, so that a short file could claim any number of them.
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Null | Self::Fixed(0) => true,
            Self::Record(fields) => fields.iter().all(|field| field.schema.is_empty()),
            _ => false,
        }
    }
}

#[derive(Default)]
struct Parser<'a> {
    /// Iceberg refers to no other kind of type by its name.
    fixed_sizes: HashMap<&'a str, usize>,
    types: usize,
    has_ids: bool,
}

impl<'a> Parser<'a> {
    fn schema(&mut self, json: &'a Value) -> Result<Schema> {
        self.types += 1;
        ensure!(
            self.types <= MAX_TYPES,
            "its schema has more than 2,000 types, which is the limit"
        );
        if let Some(branches) = json.as_array() {
            let branches = branches.iter().map(|branch| self.schema(branch));
            return Ok(Schema::Union(branches.collect::<Result<_>>()?));
        }
        let name = json.as_str().or(json["type"].as_str());
        Ok(match name.context("its schema has a type with no name")? {
            "null" => Schema::Null,
            "boolean" => Schema::Boolean,
            "int" | "long" | "enum" => Schema::Integer,
            "float" => Schema::Float,
            "double" => Schema::Double,
            "bytes" | "string" => Schema::Bytes,
            "fixed" => self.fixed(json)?,
            "array" => {
                let item = self.schema(&json["items"])?;
                ensure!(!item.is_empty(), "its schema has an array of nothing");
                Schema::Array(Box::new(item))
            }
            // A map is stored as an array of pairs.
            "map" => {
                let pair = [Schema::Bytes, self.schema(&json["values"])?];
                let fields = pair.map(|schema| Field {
                    id: None,
                    name: String::new(),
                    schema,
                });
                Schema::Array(Box::new(Schema::Record(fields.into())))
            }
            "record" => self.record(json)?,
            other => match self.fixed_sizes.get(without_namespace(other)) {
                Some(&size) => Schema::Fixed(size),
                None => bail!("its schema has the unknown type \"{other}\""),
            },
        })
    }

    fn fixed(&mut self, json: &'a Value) -> Result<Schema> {
        let size = json["size"].as_u64();
        let size = size.context("its schema has a fixed type with no size")? as usize;
        let name = json["name"].as_str().unwrap_or_default();
        self.fixed_sizes.insert(without_namespace(name), size);
        Ok(Schema::Fixed(size))
    }

    fn record(&mut self, json: &'a Value) -> Result<Schema> {
        let mut fields = vec![];
        let listed = json["fields"].as_array();
        for field in listed.context("its schema has a record with no fields")? {
            let id = &field["field-id"];
            let id = id.as_i64().or_else(|| id.as_str()?.parse().ok());
            self.has_ids |= id.is_some();
            fields.push(Field {
                id,
                name: field["name"].as_str().unwrap_or_default().to_owned(),
                schema: self.schema(&field["type"])?,
            });
        }
        Ok(Schema::Record(fields))
    }
}

fn without_namespace(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}
