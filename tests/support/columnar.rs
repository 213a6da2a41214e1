//! Writes Parquet files that have a true footer, and zeros in place of their rows.

use std::fs::{self, File};
use std::io::{Seek, SeekFrom, Write};
use std::path::Path;

/// The first row group starts after these bytes, and each later one where the one before it ends.
const MAGIC: &[u8] = b"PAR1";
const ENCRYPTED_MAGIC: &[u8] = b"PARE";

// The types of Thrift's compact protocol.
const I32: u8 = 5;
const I64: u8 = 6;
const BINARY: u8 = 8;
const LIST: u8 = 9;
const STRUCT: u8 = 12;

#[derive(Clone, Copy, Debug)]
pub struct Group {
    pub bytes: u64,
    pub rows: u64,
}

pub const fn group(bytes: u64, rows: u64) -> Group {
    Group { bytes, rows }
}

/// Writes a sparse file, and the folders above it. Returns its size.
pub fn write_parquet(path: impl AsRef<Path>, groups: &[Group]) -> u64 {
    write(path.as_ref(), groups, MAGIC)
}

/// A file of about `bytes` that says that its footer is encrypted. Returns its size.
pub fn write_encrypted_parquet(path: impl AsRef<Path>, bytes: u64) -> u64 {
    write(path.as_ref(), &[group(bytes, 1)], ENCRYPTED_MAGIC)
}

fn write(path: &Path, groups: &[Group], magic: &[u8]) -> u64 {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut file = File::create(path).unwrap();
    file.write_all(magic).unwrap();
    let data_length: u64 = groups.iter().map(|group| group.bytes).sum();
    file.seek(SeekFrom::Current(data_length as i64)).unwrap();
    let mut tail = footer(groups, None);
    tail.extend((tail.len() as u32).to_le_bytes());
    tail.extend(magic);
    file.write_all(&tail).unwrap();
    file.stream_position().unwrap()
}

/// The structs of a footer, by their names in `parquet.thrift`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    FileMetaData,
    SchemaElement,
    RowGroup,
    ColumnChunk,
    ColumnMetaData,
}

/// The field to leave out of each such struct, by its id.
pub type LeftOut = Option<(Part, u8)>;

/// A whole file, with nothing between its magic and this footer.
pub fn parquet_with_footer(footer: &[u8]) -> Vec<u8> {
    let length = (footer.len() as u32).to_le_bytes();
    [MAGIC, footer, &length, MAGIC].concat()
}

/// A column of longs, a struct or a map.
pub enum Column {
    Long(&'static str),
    Struct(&'static str, &'static [Column]),
    Map(&'static str),
}

impl Column {
    fn push_elements(&self, elements: &mut Vec<Vec<u8>>) {
        const REPEATED: u64 = 2;
        const MAP: u64 = 1;
        let group = |repetition, name, children| {
            Fields::default()
                .number(3, I32, repetition)
                .text(4, name)
                .number(5, I32, children)
        };
        match *self {
            Self::Long(name) => elements.push(long_column(name, None)),
            Self::Struct(name, fields) => {
                elements.push(group(0, name, fields.len() as u64).end());
                for field in fields {
                    field.push_elements(elements);
                }
            }
            Self::Map(name) => elements.extend([
                group(0, name, 1).number(6, I32, MAP).end(),
                group(REPEATED, "key_value", 2).end(),
                long_column("key", None),
                long_column("value", None),
            ]),
        }
    }
}

/// A whole file with these columns and no rows.
pub fn parquet_of_columns(columns: &'static [Column]) -> Vec<u8> {
    let mut elements = vec![];
    Column::Struct("schema", columns).push_elements(&mut elements);
    let footer = Fields::default()
        .number(1, I32, 1)
        .list(2, STRUCT, &elements)
        .number(3, I64, 0)
        .list(4, STRUCT, &[]);
    parquet_with_footer(&footer.end())
}

fn long_column(name: &str, left_out: LeftOut) -> Vec<u8> {
    Fields::of(Part::SchemaElement, left_out)
        .number(1, I32, 2)
        .number(3, I32, 0)
        .text(4, name)
        .end()
}

/// `FileMetaData`, for one column of longs named `id`.
pub fn footer(groups: &[Group], left_out: LeftOut) -> Vec<u8> {
    let root = Fields::default().text(4, "schema").number(5, I32, 1);
    let mut start = MAGIC.len() as u64;
    let mut row_groups = vec![];
    for &group in groups {
        row_groups.push(row_group(start, group, left_out));
        start += group.bytes;
    }
    Fields::of(Part::FileMetaData, left_out)
        .number(1, I32, 1)
        .list(2, STRUCT, &[root.end(), long_column("id", left_out)])
        .number(3, I64, groups.iter().map(|group| group.rows).sum())
        .list(4, STRUCT, &row_groups)
        .end()
}

fn row_group(start: u64, group: Group, left_out: LeftOut) -> Vec<u8> {
    let metadata = Fields::of(Part::ColumnMetaData, left_out)
        .number(1, I32, 2)
        .list(2, I32, &[varint(0)])
        .list(3, BINARY, &[binary("id")])
        .number(4, I32, 0)
        .number(5, I64, group.rows)
        .number(6, I64, group.bytes)
        .number(7, I64, group.bytes)
        .number(9, I64, start);
    let column = Fields::of(Part::ColumnChunk, left_out)
        .number(2, I64, start)
        .field(3, STRUCT, &metadata.end());
    Fields::of(Part::RowGroup, left_out)
        .list(1, STRUCT, &[column.end()])
        .number(2, I64, group.bytes)
        .number(3, I64, group.rows)
        .number(5, I64, start)
        .number(6, I64, group.bytes)
        .end()
}

/// A Thrift struct that is being written, in rising order of field id.
#[derive(Default)]
struct Fields {
    bytes: Vec<u8>,
    last_id: u8,
    left_out: Option<u8>,
}

impl Fields {
    fn of(part: Part, left_out: LeftOut) -> Self {
        Self {
            left_out: left_out.filter(|&(of, _)| of == part).map(|(_, id)| id),
            ..Self::default()
        }
    }

    fn field(mut self, id: u8, kind: u8, value: &[u8]) -> Self {
        if self.left_out == Some(id) {
            return self;
        }
        self.bytes.push((id - self.last_id) << 4 | kind);
        self.bytes.extend(value);
        self.last_id = id;
        self
    }

    fn number(self, id: u8, kind: u8, value: u64) -> Self {
        self.field(id, kind, &varint(value * 2))
    }

    fn text(self, id: u8, text: &str) -> Self {
        self.field(id, BINARY, &binary(text))
    }

    fn list(self, id: u8, kind: u8, items: &[Vec<u8>]) -> Self {
        let mut bytes = vec![(items.len().min(15) as u8) << 4 | kind];
        if items.len() >= 15 {
            bytes.extend(varint(items.len() as u64));
        }
        bytes.extend(items.concat());
        self.field(id, LIST, &bytes)
    }

    fn end(mut self) -> Vec<u8> {
        self.bytes.push(0);
        self.bytes
    }
}

fn binary(text: &str) -> Vec<u8> {
    [&varint(text.len() as u64), text.as_bytes()].concat()
}

/// Seven bits a byte, the lowest first, as in Thrift, Avro and Protocol Buffers.
pub fn varint(mut value: u64) -> Vec<u8> {
    let mut bytes = vec![];
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
    bytes
}
