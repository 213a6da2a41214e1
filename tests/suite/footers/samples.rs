//! Small files of each format, written byte by byte from its specification.

use std::io::Write;

use crate::support::Scratch;
use crate::support::columnar::{Group, varint, write_parquet};

pub fn parquet(groups: &[Group]) -> Vec<u8> {
    let scratch = Scratch::new();
    write_parquet(scratch.path("a"), groups);
    std::fs::read(scratch.path("a")).unwrap()
}

/// Each has its number in ORC's postscript.
#[derive(Clone, Copy, Debug)]
pub enum Codec {
    Plain = 0,
    Zlib = 1,
    Snappy = 2,
    Lz4 = 4,
    Zstd = 5,
}

impl Codec {
    pub const ALL: [Self; 5] = [Self::Plain, Self::Zlib, Self::Snappy, Self::Lz4, Self::Zstd];

    pub fn pack(self, plain: &[u8]) -> Vec<u8> {
        let packed = match self {
            Self::Plain => return plain.to_vec(),
            Self::Zlib => {
                let level = flate2::Compression::default();
                let mut encoder = flate2::write::DeflateEncoder::new(vec![], level);
                encoder.write_all(plain).unwrap();
                encoder.finish().unwrap()
            }
            Self::Snappy => snap::raw::Encoder::new().compress_vec(plain).unwrap(),
            Self::Lz4 => lz4_flex::block::compress(plain),
            Self::Zstd => zstd::bulk::compress(plain, 1).unwrap(),
        };
        [&(packed.len() * 2).to_le_bytes()[..3], &packed].concat()
    }
}

pub fn number_field(id: u64, number: u64) -> Vec<u8> {
    [varint(id << 3), varint(number)].concat()
}

pub fn bytes_field(id: u64, bytes: &[u8]) -> Vec<u8> {
    [&varint(id << 3 | 2), &varint(bytes.len() as u64), bytes].concat()
}

pub fn orc(stripes: &[Group], codec: Codec) -> Vec<u8> {
    let (body, footer) = orc_body_and_footer(stripes);
    [body, orc_tail(&footer, codec)].concat()
}

pub fn orc_body_and_footer(stripes: &[Group]) -> (Vec<u8>, Vec<u8>) {
    let mut file = b"ORC".to_vec();
    let mut footer = vec![];
    for stripe in stripes {
        let fields = [
            number_field(1, file.len() as u64),
            number_field(3, stripe.bytes),
            number_field(5, stripe.rows),
        ];
        footer.extend(bytes_field(3, &fields.concat()));
        file.resize(file.len() + stripe.bytes as usize, 0);
    }
    footer.extend(bytes_field(4, &number_field(1, 12)));
    (file, footer)
}

pub fn orc_tail(footer: &[u8], codec: Codec) -> Vec<u8> {
    let footer = codec.pack(footer);
    let fields = [
        number_field(1, footer.len() as u64),
        number_field(2, codec as u64),
        number_field(3, 256 << 10),
        bytes_field(8000, b"ORC"),
    ];
    let postscript = fields.concat();
    let length = vec![postscript.len() as u8];
    [footer, postscript, length].concat()
}

/// The header takes 21 bytes. A block of under 64 bytes and rows takes 18 more than its data.
pub fn avro(blocks: &[Group]) -> Vec<u8> {
    const MARKER: &[u8] = b"0123456789abcdef";
    let mut file = [b"Obj\x01\0", MARKER].concat();
    for block in blocks {
        file.extend(varint(block.rows * 2));
        file.extend(varint(block.bytes * 2));
        file.resize(file.len() + block.bytes as usize, 0);
        file.extend(MARKER);
    }
    file
}
