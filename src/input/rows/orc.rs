//! The stripes and columns of an ORC file. Mirrors `ReaderImpl.extractFileTail`.
//!
//! A file ends with its footer, a postscript, and one byte for the postscript's length. Both are Protocol Buffers. The
//! messages here have the names and tags of `orc_proto.proto`, and only the fields that are needed.

use std::io::Read;

use prost::{Enumeration, Message};

use super::row_groups::{GroupsError, MAX_FOOTER_BYTES, MAX_GROUPS_IN_FOOTER, RowGroup};
use super::schema::{Schema, SchemaNode};
use crate::input::stores::StoreFile;

/// The postscript and its length take at most this many bytes.
const LONGEST_END: u64 = 256;
/// A compressed block's length has 23 bits, and a writer stores a block that would not shrink.
const LARGEST_BLOCK: u64 = 1 << 23;
/// For a postscript that gives no size.
const DEFAULT_BLOCK: u64 = 256 << 10;
/// Decoded types take up to 40 times the room of their bytes. The footer of 100,000 columns is about 5 MiB.
const LARGEST_FOOTER_FOR_SCHEMA: usize = 16 << 20;
const MAGIC: &[u8] = b"ORC";
const NOT_ORC: GroupsError = GroupsError::Damaged(
    "it does not end in an ORC footer, so it is cut short, still being written or not ORC",
);

#[derive(Message)]
struct PostScript {
    #[prost(uint64, tag = "1")]
    footer_length: u64,
    /// A number that is no known kind reads as no compression.
    #[prost(enumeration = "CompressionKind", tag = "2")]
    compression: i32,
    /// The most that one compressed block unpacks to.
    #[prost(uint64, optional, tag = "3")]
    compression_block_size: Option<u64>,
}

#[derive(Clone, Copy, Debug, Enumeration)]
enum CompressionKind {
    None = 0,
    Zlib = 1,
    Snappy = 2,
    Lzo = 3,
    Lz4 = 4,
    Zstd = 5,
    Brotli = 6,
}

/// The footer as a count of its stripes and types, which takes no memory however many it lists.
#[derive(Message)]
struct FooterCounts {
    #[prost(message, repeated, tag = "3")]
    stripes: Vec<()>,
    #[prost(message, repeated, tag = "4")]
    types: Vec<()>,
}

#[derive(Message)]
struct FooterStripes {
    #[prost(message, repeated, tag = "3")]
    stripes: Vec<StripeInformation>,
}

#[derive(Message)]
struct FooterTypes {
    /// Each stands before its children.
    #[prost(message, repeated, tag = "4")]
    types: Vec<Type>,
}

#[derive(Message)]
struct StripeInformation {
    #[prost(uint64, tag = "1")]
    offset: u64,
    #[prost(uint64, tag = "2")]
    index_length: u64,
    #[prost(uint64, tag = "3")]
    data_length: u64,
    #[prost(uint64, tag = "4")]
    footer_length: u64,
    #[prost(uint64, tag = "5")]
    number_of_rows: u64,
}

#[derive(Message)]
struct Type {
    #[prost(int32, tag = "1")]
    kind: i32,
    #[prost(uint32, repeated, tag = "2")]
    subtypes: Vec<u32>,
    /// Bytes, since Spark also reads a name that is not UTF-8.
    #[prost(bytes = "vec", repeated, tag = "3")]
    field_names: Vec<Vec<u8>>,
}

pub fn stripes(
    file: &dyn StoreFile,
    size: u64,
    first_read: u64,
) -> Result<Vec<RowGroup>, GroupsError> {
    let footer = fetch_footer(file, size, first_read)?;
    let counts: FooterCounts = decode_footer(&footer)?;
    if counts.types.is_empty() {
        return Err(GroupsError::BAD_FOOTER);
    }
    if counts.stripes.len() > MAX_GROUPS_IN_FOOTER {
        return Err(GroupsError::TOO_MANY_GROUPS);
    }
    let FooterStripes { stripes } = decode_footer(&footer)?;
    let groups: Option<Vec<RowGroup>> = stripes.iter().map(row_group_of).collect();
    groups.ok_or(GroupsError::BAD_FOOTER)
}

fn row_group_of(stripe: &StripeInformation) -> Option<RowGroup> {
    let length = stripe.index_length.checked_add(stripe.data_length)?;
    let length = length.checked_add(stripe.footer_length)?;
    (stripe.offset > 0).then_some(RowGroup {
        start: stripe.offset,
        length,
        rows: stripe.number_of_rows,
    })
}

pub fn schema(file: &dyn StoreFile, size: u64, first_read: u64) -> Result<Schema, GroupsError> {
    let footer = fetch_footer(file, size, first_read)?;
    if footer.len() > LARGEST_FOOTER_FOR_SCHEMA {
        return Err(GroupsError::Hidden(
            "its columns are in a footer of more than 16 MiB, which is the limit",
        ));
    }
    let FooterTypes { types } = decode_footer(&footer)?;
    schema_of(&types).ok_or(GroupsError::BAD_FOOTER)
}

/// A type has no name of its own: a struct holds those of its children.
fn schema_of(types: &[Type]) -> Option<Schema> {
    const STRUCT: i32 = 12;
    let mut nodes = vec![];
    let mut coming_names: Vec<&[u8]> = vec![];
    for column_type in types {
        let name = coming_names.pop().unwrap_or_default();
        let children = column_type.subtypes.len();
        if nodes.len() + coming_names.len() + children >= Schema::MOST_NODES {
            return None;
        }
        nodes.push(SchemaNode {
            name: String::from_utf8_lossy(name).into_owned(),
            children,
            is_struct: column_type.kind == STRUCT,
        });
        for child in (0..children).rev() {
            let name = column_type.field_names.get(child);
            coming_names.push(name.map_or(&[], Vec::as_slice));
        }
    }
    Schema::of(&nodes)
}

fn decode_footer<T: Message + Default>(footer: &[u8]) -> Result<T, GroupsError> {
    T::decode(footer).map_err(|_| GroupsError::BAD_FOOTER)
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
    let postscript = PostScript::decode(&postscript[..]).map_err(|_| NOT_ORC)?;
    let footer_length = postscript.footer_length;
    if footer_length == 0 {
        return Err(NOT_ORC);
    }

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
    let unpack_block: UnpackBlock = match postscript.compression() {
        CompressionKind::None => return Ok(footer.to_vec()),
        CompressionKind::Zlib => unpack_zlib,
        CompressionKind::Snappy => unpack_snappy,
        CompressionKind::Lz4 => |block, most| lz4_flex::block::decompress(block, most).ok(),
        CompressionKind::Zstd => |block, most| zstd::bulk::decompress(block, most).ok(),
        CompressionKind::Lzo => {
            return Err(GroupsError::Hidden("its footer is compressed with LZO"));
        }
        CompressionKind::Brotli => {
            return Err(GroupsError::Hidden("its footer is compressed with Brotli"));
        }
    };
    let block_size = postscript.compression_block_size.unwrap_or(DEFAULT_BLOCK);
    unpack(footer, unpack_block, block_size.min(LARGEST_BLOCK) as usize)
}

/// Unpacks a block to at most so many bytes.
type UnpackBlock = fn(&[u8], usize) -> Option<Vec<u8>>;

/// Each block stands behind three bytes: twice its length, plus 1 if it is stored as it is.
fn unpack(
    mut packed: &[u8],
    unpack_block: UnpackBlock,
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
            let unpacked = unpack_block(block, block_size);
            plain.extend(unpacked.ok_or(GroupsError::BAD_FOOTER)?);
        }
        if plain.len() as u64 > MAX_FOOTER_BYTES {
            return Err(GroupsError::FOOTER_TOO_LARGE);
        }
    }
    Ok(plain)
}

fn unpack_zlib(block: &[u8], most: usize) -> Option<Vec<u8>> {
    let mut plain = vec![];
    let mut decoder = flate2::bufread::DeflateDecoder::new(block).take(most as u64);
    decoder.read_to_end(&mut plain).ok()?;
    Some(plain)
}

fn unpack_snappy(block: &[u8], most: usize) -> Option<Vec<u8>> {
    if snap::raw::decompress_len(block).ok()? > most {
        return None;
    }
    snap::raw::Decoder::new().decompress_vec(block).ok()
}
