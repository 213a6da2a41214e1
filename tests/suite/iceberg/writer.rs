//! Writes a small Iceberg table byte by byte, so that a test can write it as other writers than Iceberg's own do.

use serde_json::{Value, json};

use crate::support::columnar::varint;
use crate::support::{Scratch, items};

const MARKER: &[u8; 16] = b"0123456789abcdef";
pub const LIST: &str = "data/metadata/list.avro";

/// A table with the `long` columns `a` and `b`, and one snapshot.
pub struct Table {
    /// The columns that partition it. `a` has the partition field 1000, and `b` 1001.
    pub spec: &'static [&'static str],
    /// The fields of a manifest's partition record, with their ids.
    pub tuple: &'static [(&'static str, i64)],
    /// Each manifest's files, by the fields that differ from those of a plain data file. They are named `0`, `1` and so on.
    pub manifests: Vec<Vec<Value>>,
    /// Changes each field of the Avro schemas, after the records were encoded.
    pub change_field: fn(&mut Value),
    pub change_list: fn(&mut Vec<Value>),
    pub change_metadata: fn(&mut Value),
}

impl Default for Table {
    fn default() -> Self {
        Self {
            spec: &[],
            tuple: &[],
            manifests: vec![vec![json!({}), json!({})]],
            change_field: |_| {},
            change_list: |_| {},
            change_metadata: |_| {},
        }
    }
}

impl Table {
    /// With the table as `data`.
    pub fn write(&self) -> Scratch {
        let scratch = Scratch::new();
        let root = scratch.path("data").display().to_string();
        let mut names = 0..;
        let mut list = vec![];
        for (number, files) in self.manifests.iter().enumerate() {
            let mut entries = vec![];
            for (given, name) in files.iter().zip(&mut names) {
                let mut file = json!({
                    "content": 0, "file_path": format!("{root}/data/{name}"), "file_format": "PARQUET",
                    "partition": {}, "record_count": 10, "file_size_in_bytes": 1000,
                });
                let fields = file.as_object_mut().unwrap();
                fields.extend(given.as_object().unwrap().clone());
                entries.push(json!({"status": 1, "data_file": file}));
            }
            let bytes = self.avro(&self.entry_schema(), &entries);
            list.push(json!({
                "manifest_path": format!("{root}/metadata/m{number}.avro"), "manifest_length": bytes.len(),
                "partition_spec_id": 0, "content": entries[0]["data_file"]["content"], "sequence_number": 1,
                "added_files_count": files.len(), "existing_files_count": 0,
            }));
            scratch.write(&format!("data/metadata/m{number}.avro"), bytes);
        }
        (self.change_list)(&mut list);
        scratch.write(LIST, self.avro(&list_schema(), &list));
        let mut metadata = self.metadata(&root);
        (self.change_metadata)(&mut metadata);
        scratch.write("data/metadata/v1.metadata.json", metadata.to_string());
        scratch
    }

    fn metadata(&self, root: &str) -> Value {
        let column = |id, name| json!({"id": id, "name": name, "required": false, "type": "long"});
        let field = |&name: &&str| {
            let id = if name == "a" { 1 } else { 2 };
            json!({"name": name, "transform": "identity", "source-id": id, "field-id": 999 + id})
        };
        let files = self.manifests.iter().flatten();
        let deletes = files.clone().filter(|file| file["content"] == 1).count();
        json!({
            "format-version": 2, "table-uuid": "00000000-0000-0000-0000-000000000001", "location": root,
            "last-updated-ms": 1, "current-schema-id": 0, "current-snapshot-id": 1,
            "schemas": [{"schema-id": 0, "fields": [column(1, "a"), column(2, "b")]}],
            "partition-specs": [{"spec-id": 0, "fields": self.spec.iter().map(field).collect::<Value>()}],
            "snapshots": [{
                "snapshot-id": 1, "timestamp-ms": 1, "manifest-list": format!("{root}/metadata/list.avro"),
                "summary": {
                    "total-data-files": (files.count() - deletes).to_string(),
                    "total-delete-files": deletes.to_string(),
                },
            }],
        })
    }

    fn entry_schema(&self) -> Value {
        let optional = |kind: Value| json!(["null", kind]);
        let array = |item: Value| optional(json!({"type": "array", "items": item}));
        let bounds = |id: i64| {
            let pair = [
                ("key", id + 1, json!("int")),
                ("value", id + 2, json!("bytes")),
            ];
            array(record(&format!("pair{id}"), pair))
        };
        let tuple = self.tuple.iter();
        let tuple = tuple.map(|&(name, id)| (name, id, optional(json!("long"))));
        let file = [
            ("content", 134, json!("int")),
            ("file_path", 100, json!("string")),
            ("file_format", 101, json!("string")),
            ("partition", 102, record("tuple", tuple)),
            ("record_count", 103, json!("long")),
            ("file_size_in_bytes", 104, json!("long")),
            ("lower_bounds", 125, bounds(125)),
            ("upper_bounds", 128, bounds(128)),
            ("split_offsets", 132, array(json!("long"))),
        ];
        let entry = [
            ("status", 0, json!("int")),
            ("data_file", 2, record("file", file)),
        ];
        record("manifest_entry", entry)
    }

    /// With a block for each record.
    fn avro(&self, schema: &Value, records: &[Value]) -> Vec<u8> {
        let mut stated = schema.clone();
        change_fields(&mut stated, self.change_field);
        let mut bytes = b"Obj\x01".to_vec();
        bytes.extend(number(1));
        bytes.extend(counted_bytes(b"avro.schema"));
        bytes.extend(counted_bytes(stated.to_string().as_bytes()));
        bytes.extend(number(0));
        bytes.extend(MARKER);
        for record in records {
            bytes.extend(number(1));
            bytes.extend(counted_bytes(&encode(schema, record)));
            bytes.extend(MARKER);
        }
        bytes
    }
}

/// The fields of a file in which the column `a` runs from one value to another, both below 128.
pub fn with_bounds(lower: u8, upper: u8) -> Value {
    let of_a = |bound: u8| json!([{"key": 1, "value": bound_bytes(bound)}]);
    json!({"lower_bounds": of_a(lower), "upper_bounds": of_a(upper)})
}

/// A `long` below 128, as a bound holds it.
pub fn bound_bytes(value: u8) -> String {
    String::from_utf8(u64::from(value).to_le_bytes().to_vec()).unwrap()
}

/// Where an Avro file's header and each of its blocks end.
pub fn block_ends(file: &[u8]) -> Vec<usize> {
    let starts = (0..file.len()).filter(|&start| file[start..].starts_with(MARKER));
    starts.map(|start| start + MARKER.len()).collect()
}

fn list_schema() -> Value {
    let bounds = [
        ("lower_bound", 510, json!("bytes")),
        ("upper_bound", 511, json!("bytes")),
    ];
    let ranges = json!({"type": "array", "items": record("range", bounds)});
    let fields = [
        ("manifest_path", 500, json!("string")),
        ("manifest_length", 501, json!("long")),
        ("partition_spec_id", 502, json!("int")),
        ("content", 517, json!("int")),
        ("sequence_number", 515, json!("long")),
        ("added_files_count", 504, json!(["null", "int"])),
        ("existing_files_count", 505, json!(["null", "int"])),
        ("partitions", 507, json!(["null", ranges])),
    ];
    record("manifest_file", fields)
}

fn record<'a>(name: &str, fields: impl IntoIterator<Item = (&'a str, i64, Value)>) -> Value {
    let field = |(name, id, kind)| json!({"name": name, "field-id": id, "type": kind});
    let fields: Value = fields.into_iter().map(field).collect();
    json!({"type": "record", "name": name, "fields": fields})
}

fn change_fields(schema: &mut Value, change: fn(&mut Value)) {
    if schema.get("field-id").is_some() {
        change(schema);
    }
    let parts: Vec<&mut Value> = match schema {
        Value::Array(parts) => parts.iter_mut().collect(),
        Value::Object(parts) => parts.values_mut().collect(),
        _ => vec![],
    };
    for part in parts {
        change_fields(part, change);
    }
}

/// Every union here is of null and one other type.
fn encode(schema: &Value, value: &Value) -> Vec<u8> {
    if schema.is_array() {
        return match value {
            Value::Null => number(0),
            _ => [number(1), encode(&schema[1], value)].concat(),
        };
    }
    match value {
        Value::Object(_) => {
            let of_field =
                |field: &Value| encode(&field["type"], &value[field["name"].as_str().unwrap()]);
            items(&schema["fields"]).iter().flat_map(of_field).collect()
        }
        Value::Array(values) => {
            let encoded = values
                .iter()
                .flat_map(|item| encode(&schema["items"], item));
            [number(values.len() as i64), encoded.collect(), number(0)].concat()
        }
        Value::String(text) => counted_bytes(text.as_bytes()),
        _ => number(value.as_i64().unwrap()),
    }
}

fn number(value: i64) -> Vec<u8> {
    varint(((value << 1) ^ (value >> 63)).cast_unsigned())
}

fn counted_bytes(bytes: &[u8]) -> Vec<u8> {
    [&number(bytes.len() as i64), bytes].concat()
}
