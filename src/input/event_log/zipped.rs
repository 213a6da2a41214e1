//! The zip file in which the History Server gives a log. Nothing of it is written to disk.

use std::io::{self, BufReader, Read, Seek};

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;

use crate::input::stores::{SequentialReader, Store};
use crate::support::text::{GIB, size};

pub const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
const MOST_UNPACKED: u64 = 32 * GIB;

/// The names of the files in it. `None` if the file at `path`, which has `length` bytes, is no zip.
pub fn members(store: &dyn Store, path: &str, length: u64) -> Result<Option<Vec<String>>> {
    let stored = store.open(path)?;
    if stored.read_range(0, length.min(ZIP_MAGIC.len() as u64))? != ZIP_MAGIC {
        return Ok(None);
    }
    let bytes = BufReader::new(SequentialReader::new(&*stored, length));
    let damaged = "this zip file is damaged, or was not downloaded to its end";
    let mut archive = ZipArchive::new(bytes).context(damaged)?;
    let mut names = vec![];
    let mut unpacked = 0_u64;
    for index in 0..archive.len() {
        let member = archive.by_index_raw(index).context(damaged)?;
        unpacked = unpacked.saturating_add(member.size());
        if member.is_file() {
            names.push(member.name().context(damaged)?.into_owned());
        }
    }
    ensure!(
        unpacked <= MOST_UNPACKED,
        "this zip file unpacks to {}, and the limit is {}; unzip it, and name what it holds",
        size(unpacked),
        size(MOST_UNPACKED)
    );
    Ok(Some(names))
}

/// Passes on the bytes of one member, and no more than the zip says that it has.
pub fn with_member<T>(
    zip: impl Read + Seek,
    name: &str,
    consume: impl FnOnce(&mut dyn Read) -> io::Result<T>,
) -> io::Result<T> {
    let mut archive = ZipArchive::new(zip)?;
    let member = archive.by_name(name)?;
    // With one byte more, the library reaches the end and checks the member's checksum.
    let limit = member.size().saturating_add(1);
    let mut bytes = member.take(limit);
    let consumed = consume(&mut bytes);
    if bytes.limit() == 0 {
        return Err(io::Error::other(
            "it unpacks to more than the zip file says",
        ));
    }
    consumed
}
