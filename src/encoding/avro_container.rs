//! The frame of an Avro file: a header, and then blocks of records.
//!
//! Mirrors `DataFileStream.initialize` and `nextRawBlock`. A file that is cut short gives `ErrorKind::UnexpectedEof`,
//! and other damage `ErrorKind::InvalidData`.

use std::collections::HashMap;
use std::io::{self, ErrorKind, Read, Seek};

use super::varint;

pub const MAGIC: [u8; 4] = *b"Obj\x01";
/// The header and each block end with the same 16 random bytes.
pub const MARKER_LENGTH: usize = 16;

pub struct Header {
    /// Only the entries that were asked for.
    pub metadata: HashMap<&'static str, Vec<u8>>,
    marker: [u8; MARKER_LENGTH],
}

pub struct Block {
    pub records: u64,
    /// Of its data alone, which ends where its marker starts.
    pub length: u64,
}

impl Header {
    /// Reads what follows [`MAGIC`]: a map from names to bytes, in runs, and then the marker.
    pub fn read(input: &mut (impl Read + Seek), wanted: &[&'static str]) -> io::Result<Self> {
        let mut metadata = HashMap::new();
        loop {
            let count = read_number(input)?;
            if count == 0 {
                let marker = read_array(input)?;
                return Ok(Self { metadata, marker });
            }
            // A run's count is negative if its size in bytes follows.
            if count < 0 {
                read_number(input)?;
            }
            for _ in 0..count.unsigned_abs() {
                if wanted.is_empty() {
                    skip_bytes(input)?;
                    skip_bytes(input)?;
                    continue;
                }
                let name = read_bytes(input)?;
                let value = read_bytes(input)?;
                if let Some(&name) = wanted.iter().find(|wanted| wanted.as_bytes() == name) {
                    metadata.insert(name, value);
                }
            }
        }
    }

    /// Moves past the block that starts here, and its marker.
    pub fn pass_block(&self, input: &mut (impl Read + Seek)) -> io::Result<Block> {
        let records = u64::try_from(read_number(input)?).map_err(|_| ErrorKind::InvalidData)?;
        let length = skip_bytes(input)?;
        if read_array(input)? != self.marker {
            return Err(ErrorKind::InvalidData.into());
        }
        Ok(Block { records, length })
    }
}

fn read_bytes(input: &mut impl Read) -> io::Result<Vec<u8>> {
    let length = read_length(input)?;
    let mut bytes = vec![];
    input.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Skips a length, and as many bytes.
fn skip_bytes(input: &mut (impl Read + Seek)) -> io::Result<u64> {
    let length = read_length(input)?;
    input.seek_relative(length as i64)?;
    Ok(length)
}

fn read_length(input: &mut impl Read) -> io::Result<u64> {
    let length = read_number(input)?;
    if !(0..=i32::MAX.into()).contains(&length) {
        return Err(ErrorKind::InvalidData.into());
    }
    Ok(length as u64)
}

fn read_number(input: &mut impl Read) -> io::Result<i64> {
    let mut failure = None;
    let mut bytes = std::iter::from_fn(|| match read_array(input) {
        Ok([byte]) => Some(byte),
        Err(error) => {
            failure = Some(error);
            None
        }
    });
    let number = varint::signed(&mut bytes);
    number.ok_or(failure.unwrap_or(ErrorKind::InvalidData.into()))
}

pub fn read_array<const LENGTH: usize>(input: &mut impl Read) -> io::Result<[u8; LENGTH]> {
    let mut bytes = [0; LENGTH];
    input.read_exact(&mut bytes)?;
    Ok(bytes)
}
