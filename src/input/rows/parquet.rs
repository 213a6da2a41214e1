//! The columns of a Parquet file, and its row groups, placed as Spark's reader places them.
//!
//! Mirrors `ParquetFileReader.readFooter`, and `ParquetMetadataConverter.filterFileMetaDataByMidpoint` and `getOffset`.
//! The numbers in the matches are the fields' ids in `parquet.thrift`. Spark fails without one that is required there.

use super::row_groups::{GroupsError, MAX_FOOTER_BYTES, MAX_GROUPS_IN_FOOTER, RowGroup};
use super::schema::{Schema, SchemaNode};
use super::thrift::{BINARY, I32, I64, LIST, STRUCT, Thrift};
use crate::input::stores::StoreFile;

/// A file starts with `PAR1`, and ends with its footer's length and `PAR1` again.
const MAGIC_LENGTH: u64 = 4;
const TRAILER_LENGTH: u64 = 8;

#[derive(Default)]
struct ListedGroup {
    rows: Option<i64>,
    file_offset: i64,
    compressed_size: Option<i64>,
    /// `None` if the first column's metadata is encrypted.
    first_column_start: Option<i64>,
    sum_of_columns: i64,
}

struct ColumnChunk {
    start: i64,
    compressed_size: i64,
}

pub fn row_groups(
    file: &dyn StoreFile,
    size: u64,
    first_read: u64,
) -> Result<Vec<RowGroup>, GroupsError> {
    let footer = fetch_footer(file, size, first_read)?;
    let listed = read_footer(&mut Thrift::new(&footer)).ok_or(GroupsError::BAD_FOOTER)?;
    if listed.len() > MAX_GROUPS_IN_FOOTER {
        return Err(GroupsError::TOO_MANY_GROUPS);
    }
    place(&listed).ok_or(GroupsError::BAD_FOOTER)
}

pub fn schema(file: &dyn StoreFile, size: u64, first_read: u64) -> Result<Schema, GroupsError> {
    let footer = fetch_footer(file, size, first_read)?;
    read_schema(&mut Thrift::new(&footer)).ok_or(GroupsError::BAD_FOOTER)
}

fn fetch_footer(file: &dyn StoreFile, size: u64, first_read: u64) -> Result<Vec<u8>, GroupsError> {
    if size < MAGIC_LENGTH + TRAILER_LENGTH {
        return Err(GroupsError::Damaged("it is too short to be Parquet"));
    }
    let tail_length = first_read.clamp(TRAILER_LENGTH, size);
    let mut tail = file.read_range(size - tail_length, tail_length)?;
    let trailer = tail.split_off((tail_length - TRAILER_LENGTH) as usize);
    if trailer.ends_with(b"PARE") {
        return Err(GroupsError::Hidden("its footer is encrypted"));
    }
    let [a, b, c, d, b'P', b'A', b'R', b'1'] = trailer[..] else {
        return Err(GroupsError::Damaged(
            "it does not end in a Parquet footer, so it is cut short, still being written or not Parquet",
        ));
    };
    let footer_length = u64::from(u32::from_le_bytes([a, b, c, d]));
    if footer_length > size - MAGIC_LENGTH - TRAILER_LENGTH {
        return Err(GroupsError::BAD_FOOTER);
    }
    if footer_length > MAX_FOOTER_BYTES {
        return Err(GroupsError::FOOTER_TOO_LARGE);
    }
    if footer_length > tail.len() as u64 {
        tail = file.read_range(size - TRAILER_LENGTH - footer_length, footer_length)?;
    }
    tail.drain(..tail.len() - footer_length as usize);
    Ok(tail)
}

fn read_schema(thrift: &mut Thrift) -> Option<Schema> {
    let mut nodes = vec![];
    thrift.read_struct(&[2], |thrift, field| match (field.id, field.type_code) {
        (2, LIST) => thrift.read_structs(|thrift| {
            nodes.push(read_schema_element(thrift)?);
            (nodes.len() <= Schema::MOST_NODES).then_some(())
        }),
        _ => thrift.skip(field),
    })?;
    Schema::of(&nodes)
}

fn read_schema_element(thrift: &mut Thrift) -> Option<SchemaNode> {
    const REPEATED: i64 = 2;
    let mut node = SchemaNode {
        is_struct: true,
        ..SchemaNode::default()
    };
    thrift.read_struct(&[4], |thrift, field| {
        match (field.id, field.type_code) {
            (3, I32) => node.is_struct &= thrift.integer()? != REPEATED,
            (4, BINARY) => node.name = String::from_utf8_lossy(thrift.binary()?).into_owned(),
            (5, I32) => node.children = usize::try_from(thrift.integer()?).ok()?,
            // A group with a converted or a logical type is a list, a map or a variant.
            (6 | 10, _) => {
                node.is_struct = false;
                thrift.skip(field)?;
            }
            _ => thrift.skip(field)?,
        }
        Some(())
    })?;
    Some(node)
}

/// It keeps at most one group more than the limit.
fn read_footer(thrift: &mut Thrift) -> Option<Vec<ListedGroup>> {
    let mut groups = None;
    thrift.read_struct(&[1, 2, 3, 4], |thrift, field| {
        if (field.id, field.type_code) == (2, LIST) {
            return thrift.read_structs(|thrift| thrift.read_struct(&[4], Thrift::skip));
        }
        if (field.id, field.type_code) != (4, LIST) {
            return thrift.skip(field);
        }
        let groups = groups.insert(vec![]);
        thrift.read_structs(|thrift| {
            let group = read_group(thrift)?;
            if groups.len() <= MAX_GROUPS_IN_FOOTER {
                groups.push(group);
            }
            Some(())
        })
    })?;
    groups
}

fn read_group(thrift: &mut Thrift) -> Option<ListedGroup> {
    let mut group = ListedGroup::default();
    let mut has_columns = false;
    thrift.read_struct(&[1, 2, 3], |thrift, field| {
        match (field.id, field.type_code) {
            (1, LIST) => thrift.read_structs(|thrift| {
                add_column(thrift, &mut group, !has_columns)?;
                has_columns = true;
                Some(())
            })?,
            (3, I64) => group.rows = Some(thrift.integer()?),
            (5, I64) => group.file_offset = thrift.integer()?,
            (6, I64) => group.compressed_size = Some(thrift.integer()?),
            _ => thrift.skip(field)?,
        }
        Some(())
    })?;
    has_columns.then_some(group)
}

fn add_column(thrift: &mut Thrift, group: &mut ListedGroup, is_first: bool) -> Option<()> {
    thrift.read_struct(&[2], |thrift, field| {
        if (field.id, field.type_code) != (3, STRUCT) {
            return thrift.skip(field);
        }
        let column = read_column_metadata(thrift)?;
        group.sum_of_columns = group.sum_of_columns.checked_add(column.compressed_size)?;
        if is_first {
            group.first_column_start = Some(column.start);
        }
        Some(())
    })
}

fn read_column_metadata(thrift: &mut Thrift) -> Option<ColumnChunk> {
    let mut compressed_size = None;
    let mut data_page = None;
    let mut dictionary_page = i64::MAX;
    thrift.read_struct(&[1, 2, 3, 4, 5, 6, 7, 9], |thrift, field| {
        match (field.id, field.type_code) {
            (7, I64) => compressed_size = Some(thrift.integer()?),
            (9, I64) => data_page = Some(thrift.integer()?),
            (11, I64) => dictionary_page = thrift.integer()?,
            _ => thrift.skip(field)?,
        }
        Some(())
    })?;
    Some(ColumnChunk {
        // Some writers give 0 for no dictionary. Spark takes that as it is, and so do we.
        start: data_page?.min(dictionary_page),
        compressed_size: compressed_size?,
    })
}

fn place(listed: &[ListedGroup]) -> Option<Vec<RowGroup>> {
    let has_column_metadata = listed
        .first()
        .is_some_and(|first| first.first_column_start.is_some());
    let mut groups: Vec<RowGroup> = vec![];
    for group in listed {
        let start = if has_column_metadata {
            u64::try_from(group.first_column_start?).ok()?
        } else if let Some(before) = groups.last() {
            // Old writers set `file_offset` too low (PARQUET-2078).
            (before.start.checked_add(before.length)?).max(group.file_offset.max(0) as u64)
        } else {
            MAGIC_LENGTH
        };
        let length = group.compressed_size.unwrap_or(group.sum_of_columns);
        groups.push(RowGroup {
            start,
            length: u64::try_from(length).ok()?,
            rows: u64::try_from(group.rows?).ok()?,
        });
    }
    Some(groups)
}
