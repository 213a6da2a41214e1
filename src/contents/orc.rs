//! The stripes and columns of an ORC file. Mirrors `ReaderImpl.extractFileTail`.
//!
//! A file ends with its footer, a postscript, and one byte for the postscript's length. Both are Protocol Buffers, and
//! the numbers in the matches are the fields' ids in `orc_proto.proto`.

use std::io::Read;

use super::row_groups::{GroupsError, MAX_FOOTER_BYTES, MAX_GROUPS_IN_FOOTER, RowGroup};
use super::schema::{Schema, SchemaNode};
use crate::encoding::varint::take_unsigned;
use crate::store::StoreFile;

/// The postscript and its length take at most this many bytes.
const LONGEST_END: u64 = 256;
/// A compressed block's length has 23 bits, and a writer stores a block that would not shrink.
const LARGEST_BLOCK: usize = 1 << 23;
/// For a postscript that gives no size.
const DEFAULT_BLOCK: u64 = 256 << 10;
const MAGIC: &[u8] = b"ORC";
const NOT_ORC: GroupsError = GroupsError::Damaged(
    "it does not end in an ORC footer, so it is cut short, still being written or not ORC",
);

#[derive(Clone, Copy)]
enum Compression {
    Zlib,
    Snappy,
    Lz4,
    Zstd,
}

struct Postscript {
    footer_length: u64,
    compression: Option<Compression>,
    /// The most that one compressed block unpacks to.
    block_size: usize,
}

pub fn stripes(
    file: &dyn StoreFile,
    size: u64,
    first_read: u64,
) -> Result<Vec<RowGroup>, GroupsError> {
    let footer = fetch_footer(file, size, first_read)?;
    let stripes = read_footer(&footer).ok_or(GroupsError::BAD_FOOTER)?;
    if stripes.len() > MAX_GROUPS_IN_FOOTER {
        return Err(GroupsError::TOO_MANY_GROUPS);
    }
    if stripes.iter().any(|stripe| stripe.start == 0) {
        return Err(GroupsError::BAD_FOOTER);
    }
    Ok(stripes)
}

pub fn schema(file: &dyn StoreFile, size: u64, first_read: u64) -> Result<Schema, GroupsError> {
    read_schema(&fetch_footer(file, size, first_read)?).ok_or(GroupsError::BAD_FOOTER)
}

/// The footer, unpacked.
fn fetch_footer(file: &dyn StoreFile, size: u64, first_read: u64) -> Result<Vec<u8>, GroupsError> {
    let tail_length = first_read.max(LONGEST_END).min(size);
    let mut tail = file.read_range(size - tail_length, tail_length)?;
    let postscript_length = usize::from(tail.pop().ok_or(NOT_ORC)?);
    let postscript_start = tail.len().checked_sub(postscript_length).ok_or(NOT_ORC)?;
    let postscript = tail.split_off(postscript_start);
    // Mirrors `ReaderImpl.ensureOrcFooter`. Hive 0.11 wrote the magic only at the start of the file.
    if postscript_length <= MAGIC.len()
        || !(postscript.ends_with(MAGIC) || file.read_range(0, MAGIC.len() as u64)? == MAGIC)
    {
        return Err(NOT_ORC);
    }
    let postscript = read_postscript(&postscript)?;

    let footer_length = postscript.footer_length;
    let footer_end = size - 1 - postscript_length as u64;
    let footer_start = footer_end
        .checked_sub(footer_length)
        .ok_or(GroupsError::BAD_FOOTER)?;
    if footer_length > MAX_FOOTER_BYTES {
        return Err(GroupsError::FOOTER_TOO_LARGE);
    }
    if footer_length > tail.len() as u64 {
        tail = file.read_range(footer_start, footer_length)?;
    }
    let footer = &tail[tail.len() - footer_length as usize..];
    match postscript.compression {
        Some(compression) => unpack(footer, compression, postscript.block_size),
        None => Ok(footer.to_vec()),
    }
}

fn read_postscript(bytes: &[u8]) -> Result<Postscript, GroupsError> {
    let mut footer_length = 0;
    let mut compression = 0;
    let mut block_size = DEFAULT_BLOCK;
    for field in fields(bytes).ok_or(NOT_ORC)? {
        match field {
            (1, FieldValue::Number(number)) => footer_length = number,
            (2, FieldValue::Number(number)) => compression = number,
            (3, FieldValue::Number(number)) => block_size = number,
            _ => {}
        }
    }
    if footer_length == 0 {
        return Err(NOT_ORC);
    }
    let compression = match compression {
        1 => Some(Compression::Zlib),
        2 => Some(Compression::Snappy),
        4 => Some(Compression::Lz4),
        5 => Some(Compression::Zstd),
        3 => return Err(GroupsError::Hidden("its footer is compressed with LZO")),
        6 => return Err(GroupsError::Hidden("its footer is compressed with Brotli")),
        // Protocol Buffers read a value that they do not know as the default, which is no compression.
        _ => None,
    };
    Ok(Postscript {
        footer_length,
        compression,
        block_size: block_size.min(LARGEST_BLOCK as u64) as usize,
    })
}

/// Each block stands behind three bytes: twice its length, plus 1 if it is stored as it is.
fn unpack(
    mut packed: &[u8],
    compression: Compression,
    block_size: usize,
) -> Result<Vec<u8>, GroupsError> {
    let mut plain = vec![];
    while !packed.is_empty() {
        let Some(&[low, middle, high]) = packed.split_off(..3) else {
            return Err(GroupsError::BAD_FOOTER);
        };
        let header = u32::from_le_bytes([low, middle, high, 0]) as usize;
        let block = packed
            .split_off(..header / 2)
            .ok_or(GroupsError::BAD_FOOTER)?;
        if block.len() > block_size {
            return Err(GroupsError::BAD_FOOTER);
        }
        if header % 2 == 1 {
            plain.extend_from_slice(block);
        } else {
            let unpacked = unpack_block(block, compression, block_size);
            plain.extend(unpacked.ok_or(GroupsError::BAD_FOOTER)?);
        }
        if plain.len() as u64 > MAX_FOOTER_BYTES {
            return Err(GroupsError::FOOTER_TOO_LARGE);
        }
    }
    Ok(plain)
}

fn unpack_block(block: &[u8], compression: Compression, block_size: usize) -> Option<Vec<u8>> {
    match compression {
        Compression::Zlib => {
            let mut plain = vec![];
            let mut decoder = flate2::bufread::DeflateDecoder::new(block).take(block_size as u64);
            decoder.read_to_end(&mut plain).ok()?;
            Some(plain)
        }
        Compression::Snappy if snap::raw::decompress_len(block).ok()? > block_size => None,
        Compression::Snappy => snap::raw::Decoder::new().decompress_vec(block).ok(),
        Compression::Lz4 => lz4_flex::block::decompress(block, block_size).ok(),
        Compression::Zstd => zstd::bulk::decompress(block, block_size).ok(),
    }
}

/// It keeps at most one stripe more than the limit.
fn read_footer(bytes: &[u8]) -> Option<Vec<RowGroup>> {
    let mut stripes = vec![];
    let mut has_schema = false;
    for field in fields(bytes)? {
        match field {
            (3, FieldValue::Bytes(stripe)) if stripes.len() <= MAX_GROUPS_IN_FOOTER => {
                stripes.push(read_stripe(stripe)?);
            }
            (4, _) => has_schema = true,
            _ => {}
        }
    }
    has_schema.then_some(stripes)
}

/// The types are listed with each before its children, and a struct holds the names of its own.
fn read_schema(footer: &[u8]) -> Option<Schema> {
    const STRUCT: u64 = 12;
    let mut nodes = vec![];
    let mut coming_names: Vec<String> = vec![];
    for field in fields(footer)? {
        let (4, FieldValue::Bytes(column_type)) = field else {
            continue;
        };
        let mut node = SchemaNode {
            name: coming_names.pop().unwrap_or_default(),
            ..SchemaNode::default()
        };
        let mut names = vec![];
        for field in fields(column_type)? {
            match field {
                (1, FieldValue::Number(kind)) => node.is_struct = kind == STRUCT,
                (2, FieldValue::Number(_)) => node.children += 1,
                // Packed numbers, each of which ends in a byte below 0x80.
                (2, FieldValue::Bytes(ids)) => {
                    node.children += ids.iter().filter(|byte| byte.is_ascii()).count();
                }
                (3, FieldValue::Bytes(name)) if names.len() < Schema::MOST_NODES => {
                    names.push(String::from_utf8_lossy(name).into_owned());
                }
                _ => {}
            }
        }
        if nodes.len() + coming_names.len() + node.children >= Schema::MOST_NODES {
            return None;
        }
        names.resize(node.children, String::new());
        coming_names.extend(names.into_iter().rev());
        nodes.push(node);
    }
    Schema::of(&nodes)
}

fn read_stripe(bytes: &[u8]) -> Option<RowGroup> {
    let mut stripe = RowGroup {
        start: 0,
        length: 0,
        rows: 0,
    };
    for field in fields(bytes)? {
        match field {
            (1, FieldValue::Number(offset)) => stripe.start = offset,
            // Its index, its data and its own footer.
            (2..=4, FieldValue::Number(length)) => {
                stripe.length = stripe.length.checked_add(length)?;
            }
            (5, FieldValue::Number(rows)) => stripe.rows = rows,
            _ => {}
        }
    }
    Some(stripe)
}

enum FieldValue<'a> {
    Number(u64),
    Bytes(&'a [u8]),
}

/// Each field of a message with its id, or `None` if the bytes are no message.
fn fields(message: &[u8]) -> Option<impl Iterator<Item = (u64, FieldValue<'_>)>> {
    let mut unchecked = message;
    while !unchecked.is_empty() {
        take_field(&mut unchecked)?;
    }
    let mut rest = message;
    Some(std::iter::from_fn(move || take_field(&mut rest)))
}

fn take_field<'a>(bytes: &mut &'a [u8]) -> Option<(u64, FieldValue<'a>)> {
    // A key is the field's id, and three bits for the way in which its value is written.
    let key = take_unsigned(bytes)?;
    let length = match key & 7 {
        0 => return Some((key >> 3, FieldValue::Number(take_unsigned(bytes)?))),
        1 => 8,
        2 => usize::try_from(take_unsigned(bytes)?).ok()?,
        5 => 4,
        _ => return None,
    };
    Some((key >> 3, FieldValue::Bytes(bytes.split_off(..length)?)))
}
