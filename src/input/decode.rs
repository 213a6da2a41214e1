//! Turns files, as editors and shells save them, into UTF-8.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use anyhow::{Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// The most that a hosts file or a properties file may hold.
const MAX_SMALL_FILE: u64 = 16 << 20;

/// UTF-8 without a byte-order mark, from UTF-8 or from UTF-16 with one.
pub fn utf8(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes)
}

/// What a gzip stream holds, and any other stream as it is.
pub fn gunzipped<'a>(mut bytes: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let mut start = vec![];
    let magic_length = GZIP_MAGIC.len() as u64;
    bytes.by_ref().take(magic_length).read_to_end(&mut start)?;
    let is_gzip = start == GZIP_MAGIC;
    let whole = Cursor::new(start).chain(bytes);
    if is_gzip {
        Ok(Box::new(Gzip(MultiGzDecoder::new(whole))))
    } else {
        Ok(Box::new(whole))
    }
}

/// The decoder's own errors do not mention gzip.
struct Gzip<R>(MultiGzDecoder<R>);

impl<R: Read> Read for Gzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| {
            let message = format!("its gzip data is cut off or damaged ({error})");
            io::Error::new(error.kind(), message)
        })
    }
}

pub fn read_small_file(path: &Path) -> Result<Vec<u8>> {
    read_small(File::open(path)?)
}

pub fn read_small(stream: impl Read) -> Result<Vec<u8>> {
    let mut bytes = vec![];
    stream.take(MAX_SMALL_FILE + 1).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= MAX_SMALL_FILE,
        "it is larger than 16 MiB, which is the limit"
    );
    Ok(bytes)
}
