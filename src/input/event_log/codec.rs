//! Unpacks the streams of Spark's `CompressionCodec`, which it tells apart by their first bytes.
//!
//! A stream that stops inside a block gives `ErrorKind::UnexpectedEof`.

use std::io::{self, BufRead, Cursor, ErrorKind, Read};

use super::zipped::ZIP_MAGIC;
use crate::input::decode;

const ZSTD_MAGIC: &[u8] = &[0x28, 0xb5, 0x2f, 0xfd];
const LZ4_MAGIC: &[u8] = b"LZ4Block";
const SNAPPY_MAGIC: &[u8] = b"\x82SNAPPY\0";
const LZF_MAGIC: &[u8] = b"ZV";
/// The most that lz4-java allows. Spark's blocks hold 32 KiB.
const MAX_BLOCK: usize = 32 << 20;

pub fn unpacked<'a>(mut bytes: impl BufRead + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let start = bytes.fill_buf()?;
    let read_block: ReadBlock = if start.starts_with(LZ4_MAGIC) {
        lz4_block
    } else if start.starts_with(SNAPPY_MAGIC) {
        snappy_block
    } else if start.starts_with(LZF_MAGIC) {
        lzf_block
    } else if start.starts_with(ZSTD_MAGIC) {
        return Ok(Box::new(zstd::Decoder::with_buffer(bytes)?));
    } else if start.starts_with(ZIP_MAGIC) {
        return Err(io::Error::other(
            "it is a zip file inside a folder or another zip; name it alone",
        ));
    } else {
        return Ok(Box::new(decode::utf8(decode::gunzipped(bytes)?)));
    };
    Ok(Box::new(Blocks {
        bytes,
        read_block,
        block: Cursor::default(),
    }))
}

/// Reads the next block, which may be empty.
type ReadBlock = fn(&mut dyn Read) -> io::Result<Vec<u8>>;

struct Blocks<R> {
    bytes: R,
    read_block: ReadBlock,
    block: Cursor<Vec<u8>>,
}

impl<R: BufRead> Read for Blocks<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.block.fill_buf()?.is_empty() && !self.bytes.fill_buf()?.is_empty() {
            self.block = Cursor::new((self.read_block)(&mut self.bytes)?);
        }
        self.block.read(buffer)
    }
}

/// Mirrors lz4-java's `LZ4BlockInputStream`.
fn lz4_block(bytes: &mut dyn Read) -> io::Result<Vec<u8>> {
    const STORED: u8 = 0x10;
    if array::<8>(bytes)? != LZ4_MAGIC {
        return Err(damaged("lz4"));
    }
    let [token] = array(bytes)?;
    let packed_length = u32::from_le_bytes(array(bytes)?) as usize;
    let length = u32::from_le_bytes(array(bytes)?) as usize;
    let _checksum: [u8; 4] = array(bytes)?;
    let packed = block(bytes, packed_length, "lz4")?;
    if token & 0xf0 == STORED {
        return Ok(packed);
    }
    let mut unpacked = vec![0; length.min(MAX_BLOCK)];
    match lz4_flex::block::decompress_into(&packed, &mut unpacked) {
        Ok(written) if written == length => Ok(unpacked),
        _ => Err(damaged("lz4")),
    }
}

/// Mirrors snappy-java's `SnappyInputStream`.
fn snappy_block(bytes: &mut dyn Read) -> io::Result<Vec<u8>> {
    let start: [u8; 4] = array(bytes)?;
    if SNAPPY_MAGIC.starts_with(&start) {
        let _rest_of_header: [u8; 12] = array(bytes)?;
        return Ok(vec![]);
    }
    let packed = block(bytes, u32::from_be_bytes(start) as usize, "snappy")?;
    if !snap::raw::decompress_len(&packed).is_ok_and(|length| length <= MAX_BLOCK) {
        return Err(damaged("snappy"));
    }
    let unpacked = snap::raw::Decoder::new().decompress_vec(&packed);
    unpacked.map_err(|_| damaged("snappy"))
}

/// Mirrors compress-lzf's `ChunkDecoder`.
fn lzf_block(bytes: &mut dyn Read) -> io::Result<Vec<u8>> {
    const STORED: u8 = 0;
    if array::<2>(bytes)? != LZF_MAGIC {
        return Err(damaged("lzf"));
    }
    let [kind] = array(bytes)?;
    let packed_length = u16::from_be_bytes(array(bytes)?).into();
    if kind == STORED {
        return block(bytes, packed_length, "lzf");
    }
    let length = u16::from_be_bytes(array(bytes)?).into();
    let packed = block(bytes, packed_length, "lzf")?;
    unpack_lzf(&packed, length).ok_or_else(|| damaged("lzf"))
}

/// Each control byte starts a run of up to 32 plain bytes, or a copy of earlier ones.
fn unpack_lzf(mut packed: &[u8], length: usize) -> Option<Vec<u8>> {
    let mut unpacked = Vec::with_capacity(length);
    while let Some(&control) = packed.split_off_first() {
        let control = usize::from(control);
        if control < 32 {
            unpacked.extend_from_slice(packed.split_off(..=control)?);
            continue;
        }
        let mut count = (control >> 5) + 2;
        if control >> 5 == 7 {
            count += usize::from(*packed.split_off_first()?);
        }
        let distance = ((control & 0x1f) << 8) + usize::from(*packed.split_off_first()?) + 1;
        let start = unpacked.len().checked_sub(distance)?;
        // A copy may overlap its own result.
        while count > 0 {
            let step = count.min(unpacked.len() - start);
            unpacked.extend_from_within(start..start + step);
            count -= step;
        }
    }
    (unpacked.len() == length).then_some(unpacked)
}

fn array<const N: usize>(bytes: &mut dyn Read) -> io::Result<[u8; N]> {
    let mut array = [0; N];
    bytes.read_exact(&mut array)?;
    Ok(array)
}

fn block(bytes: &mut dyn Read, length: usize, codec: &str) -> io::Result<Vec<u8>> {
    if length > MAX_BLOCK {
        return Err(damaged(codec));
    }
    let mut block = vec![0; length];
    bytes.read_exact(&mut block)?;
    Ok(block)
}

fn damaged(codec: &str) -> io::Error {
    let message = format!("its {codec} data is damaged");
    io::Error::new(ErrorKind::InvalidData, message)
}
