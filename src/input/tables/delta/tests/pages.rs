//! A checkpoint of many pages and batches, in each version of Parquet's encodings.

use std::sync::Arc;

use parquet::data_type::{ByteArray, ByteArrayType, DataType, Int64Type};
use parquet::file::properties::{WriterProperties, WriterVersion};
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::parser::parse_message_type;
use serde_json::json;

use super::memory::{Log, lines, metadata, protocol};
use crate::input::tables::delta::model::DeltaDetails;

const FILES: usize = 9_000;
const SCHEMA: &str = "message checkpoint { optional group add {
    required binary path (UTF8);
    required int64 size;
    required group partitionValues (MAP) {
        repeated group key_value { required binary key (UTF8); required binary value (UTF8); }
    }
} }";

/// Each row has one value, at this depth.
fn write_column<T: DataType>(
    group: &mut SerializedRowGroupWriter<&mut Vec<u8>>,
    depth: i16,
    value: fn(usize) -> T::T,
) {
    let values: Vec<T::T> = (0..FILES).map(value).collect();
    let mut column = group.next_column().unwrap().unwrap();
    let writer = column.typed::<T>();
    writer
        .write_batch(&values, Some(&vec![depth; FILES]), Some(&vec![0; FILES]))
        .unwrap();
    column.close().unwrap();
}

fn text(number: usize) -> ByteArray {
    number.to_string().into_bytes().into()
}

fn sidecar(version: WriterVersion) -> Vec<u8> {
    let properties = WriterProperties::builder()
        .set_writer_version(version)
        .set_dictionary_enabled(false)
        .set_write_batch_size(100)
        .set_data_page_row_count_limit(100);
    let schema = Arc::new(parse_message_type(SCHEMA).unwrap());
    let mut bytes = vec![];
    let mut file =
        SerializedFileWriter::new(&mut bytes, schema, Arc::new(properties.build())).unwrap();
    let mut group = file.next_row_group().unwrap();
    write_column::<ByteArrayType>(&mut group, 1, text);
    write_column::<Int64Type>(&mut group, 1, |row| row as i64);
    write_column::<ByteArrayType>(&mut group, 2, |_| "id".into());
    write_column::<ByteArrayType>(&mut group, 2, |row| text(row % 7));
    group.close().unwrap();
    file.close().unwrap();
    bytes
}

#[test]
fn each_row_keeps_its_own_values() {
    for version in [WriterVersion::PARQUET_1_0, WriterVersion::PARQUET_2_0] {
        let log = Log::default();
        let bytes = sidecar(version);
        let named = json!({"sidecar": {"path": "a.parquet", "sizeInBytes": bytes.len()}});
        log.write("_sidecars/a.parquet", bytes);
        log.write(
            "00000000000000000005.checkpoint.ab.json",
            lines(&[protocol(), metadata(&json!({})), named]),
        );
        let snapshot = log.snapshot(&[]).unwrap();
        let details = snapshot.details.of_type::<DeltaDetails>().unwrap();
        assert_eq!(snapshot.files.len(), FILES);
        for (id, file) in snapshot.files.iter_enumerated() {
            assert_eq!(*file.path, format!("/table/{}", file.size));
            let values = &details.partitions[details.partition_of(id)];
            assert_eq!(values["id"], Some((file.size % 7).to_string()));
        }
    }
}
