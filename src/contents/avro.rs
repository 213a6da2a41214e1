//! The blocks of an Avro file. It has no footer, so this hops from one block's head to the next.
//!
//! Mirrors `DataFileStream.initialize` and `nextRawBlock`.

use std::io::{self, BufReader, ErrorKind, Read, Seek};

use super::row_groups::{GroupsError, RowGroup};
use super::varint;
use crate::store::{SequentialReader, StoreFile};

const MAGIC: [u8; 4] = *b"Obj\x01";
/// The header and each block end with the same 16 random bytes.
const MARKER_LENGTH: u64 = 16;
pub const DAMAGED_BLOCK: &str = "one of its blocks is damaged";
const DAMAGED: GroupsError = GroupsError::Damaged(DAMAGED_BLOCK);
const BAD_HEADER: GroupsError = GroupsError::Damaged("its header is damaged or cut short");

type Marker = [u8; MARKER_LENGTH as usize];
type Input<'a> = BufReader<SequentialReader<'a>>;

pub fn blocks(
    file: &dyn StoreFile,
    size: u64,
    read_size: u64,
) -> Result<Vec<RowGroup>, GroupsError> {
    let mut input = BufReader::with_capacity(read_size as usize, SequentialReader::new(file, size));
    if size < MAGIC.len() as u64 || read_array(&mut input)? != MAGIC {
        return Err(GroupsError::Damaged("it does not start as an Avro file"));
    }
    let marker = match read_rest_of_header(&mut input) {
        Ok(marker) => marker,
        Err(GroupsError::Store(error)) if error.kind() != ErrorKind::UnexpectedEof => {
            return Err(error.into());
        }
        Err(_) => return Err(BAD_HEADER),
    };
    match read_blocks(&mut input, marker, size) {
        // Whether Spark fails on it or just stops depends on its release, and on where the file ends.
        Err(GroupsError::Store(error)) if error.kind() == ErrorKind::UnexpectedEof => {
            Err(GroupsError::Hidden(
                "it is cut short, or still being written, and Spark may fail on it",
            ))
        }
        result => result,
    }
}

fn read_rest_of_header(input: &mut Input) -> Result<Marker, GroupsError> {
    skip_metadata(input)?;
    Ok(read_array(input)?)
}

fn read_blocks(input: &mut Input, marker: Marker, size: u64) -> Result<Vec<RowGroup>, GroupsError> {
    let mut blocks = vec![];
    let mut position = input.stream_position()?;
    while position < size {
        let rows = u64::try_from(read_number(input)?).map_err(|_| DAMAGED)?;
        skip_bytes(input)?;
        if read_array(input)? != marker {
            return Err(DAMAGED);
        }
        let next_position = input.stream_position()?;
        blocks.push(RowGroup {
            start: position - MARKER_LENGTH,
            length: next_position - position,
            rows,
        });
        position = next_position;
    }
    Ok(blocks)
}

/// A map from names to bytes, in runs. A run's count is negative if its size in bytes follows.
fn skip_metadata(input: &mut Input) -> Result<(), GroupsError> {
    loop {
        let count = read_number(input)?;
        if count == 0 {
            return Ok(());
        }
        if count < 0 {
            read_number(input)?;
        }
        for _ in 0..count.unsigned_abs() {
            skip_bytes(input)?;
            skip_bytes(input)?;
        }
    }
}

/// Skips a length, and as many bytes.
fn skip_bytes(input: &mut Input) -> Result<(), GroupsError> {
    let length = read_number(input)?;
    if !(0..=i32::MAX.into()).contains(&length) {
        return Err(DAMAGED);
    }
    Ok(input.seek_relative(length)?)
}

fn read_number(input: &mut Input) -> Result<i64, GroupsError> {
    let mut failure = None;
    let mut bytes = std::iter::from_fn(|| match read_array(input) {
        Ok([byte]) => Some(byte),
        Err(error) => {
            failure = Some(GroupsError::Store(error));
            None
        }
    });
    let number = varint::signed(&mut bytes);
    number.ok_or(failure.unwrap_or(DAMAGED))
}

fn read_array<const LENGTH: usize>(input: &mut Input) -> io::Result<[u8; LENGTH]> {
    let mut bytes = [0; LENGTH];
    input.read_exact(&mut bytes)?;
    Ok(bytes)
}
