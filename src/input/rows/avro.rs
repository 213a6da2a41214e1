//! The blocks of an Avro file. It has no footer, so this hops from one block's head to the next.

use std::io::{self, BufReader, ErrorKind, Seek};

use serde::de::IgnoredAny;

use super::row_groups::{GroupsError, RowGroup};
use crate::input::avro_container::{Header, MAGIC, MARKER_LENGTH, read_array};
use crate::input::stores::{SequentialReader, StoreFile};

pub const DAMAGED_BLOCK: &str = "one of its blocks is damaged";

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
    let header = Header::read(&mut input).map_err(|error| match error.kind() {
        ErrorKind::UnexpectedEof | ErrorKind::InvalidData => {
            GroupsError::Damaged("its header is damaged or cut short")
        }
        _ => GroupsError::Store(error),
    })?;
    read_blocks(&mut input, &header, size).map_err(|error| match error.kind() {
        // Whether Spark fails on it or just stops depends on its release, and on where the file ends.
        ErrorKind::UnexpectedEof => {
            GroupsError::Hidden("it is cut short, or still being written, and Spark may fail on it")
        }
        ErrorKind::InvalidData => GroupsError::Damaged(DAMAGED_BLOCK),
        _ => GroupsError::Store(error),
    })
}

fn read_blocks(
    input: &mut Input,
    header: &Header<IgnoredAny>,
    size: u64,
) -> io::Result<Vec<RowGroup>> {
    let mut blocks = vec![];
    let mut position = input.stream_position()?;
    while position < size {
        let rows = header.pass_block(input)?.records;
        let next_position = input.stream_position()?;
        blocks.push(RowGroup {
            start: position - MARKER_LENGTH as u64,
            length: next_position - position,
            rows,
        });
        position = next_position;
    }
    Ok(blocks)
}
