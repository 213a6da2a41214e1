//! The frame of an Avro file: a header, and then blocks of records.
//!
//! The Avro crate decodes each value. Its own reader of whole files does not serve: it unpacks every block, where a
//! data file's are to be skipped, tells no block's place, and sets no limit on what a block unpacks to.
//!
//! Mirrors `DataFileStream.initialize` and `nextRawBlock`. A file that is cut short gives `ErrorKind::UnexpectedEof`,
//! and other damage `ErrorKind::InvalidData`.

use std::io::{self, BufRead, ErrorKind, Read, Seek};
use std::sync::LazyLock;

use serde::de::DeserializeOwned;
use serde_avro_fast::Schema;
use serde_avro_fast::de::DeserializerState;
use serde_avro_fast::de::read::ReaderRead;

use crate::spark::files::Obstacle;

pub const MAGIC: [u8; 4] = *b"Obj\x01";
/// The header and each block end with the same 16 random bytes.
pub const MARKER_LENGTH: usize = 16;
/// The largest value in a header is the schema. Room is made for a value before it is read.
const MAX_VALUE_BYTES: usize = 64 << 20;

static METADATA: LazyLock<Schema> =
    LazyLock::new(|| schema_of(r#"{"type": "map", "values": "bytes"}"#));
static LONG: LazyLock<Schema> = LazyLock::new(|| schema_of(r#""long""#));

fn schema_of(json: &str) -> Schema {
    json.parse().expect("the schema is valid")
}

pub struct Header<M> {
    pub metadata: M,
    marker: [u8; MARKER_LENGTH],
}

pub struct Block {
    pub records: u64,
    /// Of its data alone, which ends where its marker starts.
    pub length: u64,
}

impl<M: DeserializeOwned> Header<M> {
    /// Reads what follows [`MAGIC`].
    pub fn read(input: &mut impl BufRead) -> io::Result<Self> {
        let metadata = decode(input, &METADATA)?;
        let marker = read_array(input)?;
        Ok(Self { metadata, marker })
    }

    /// Moves past the block that starts here, and its marker.
    pub fn pass_block(&self, input: &mut (impl BufRead + Seek)) -> io::Result<Block> {
        let records = decode(input, &LONG)?;
        let length: i32 = decode(input, &LONG)?;
        let length = u64::try_from(length).map_err(|_| ErrorKind::InvalidData)?;
        input.seek_relative(length as i64)?;
        if read_array(input)? != self.marker {
            return Err(ErrorKind::InvalidData.into());
        }
        Ok(Block { records, length })
    }
}

fn decode<T: DeserializeOwned>(input: &mut impl BufRead, schema: &Schema) -> io::Result<T> {
    let mut reader = ReaderRead::new(input);
    reader.max_alloc_size = MAX_VALUE_BYTES;
    let mut state = DeserializerState::new(reader, schema);
    T::deserialize(state.deserializer()).map_err(|error| match error.io_error() {
        Some(cause) => copy_of(cause),
        None => ErrorKind::InvalidData.into(),
    })
}

/// The crate only lends the store's error.
fn copy_of(error: &io::Error) -> io::Error {
    match Obstacle::behind(error) {
        Some(obstacle) => obstacle.into(),
        None => io::Error::new(error.kind(), error.to_string()),
    }
}

pub fn read_array<const LENGTH: usize>(input: &mut impl Read) -> io::Result<[u8; LENGTH]> {
    let mut bytes = [0; LENGTH];
    input.read_exact(&mut bytes)?;
    Ok(bytes)
}
