//! Walks the records of an Avro file by its own schema. Values are borrowed, and what is not wanted is skipped.

use std::io::{Cursor, Read};

use anyhow::{Context, Result, anyhow, bail, ensure};
use flate2::bufread::DeflateDecoder;

use super::avro_schema::{Field, IdByName, Schema};
use crate::encoding::avro_container::{Header, MAGIC, MARKER_LENGTH};
use crate::encoding::varint::take_signed;

/// For all of one file's blocks together, once they are unpacked.
const MAX_UNPACKED_BYTES: usize = 1 << 30;
const MAX_BLOCK_BYTES: usize = 128 << 20;
const DAMAGED: &str = "one of its records is damaged";

/// Calls `read` once for each record, which it must read or skip to its end.
pub fn each_record(
    file: &[u8],
    id_by_name: IdByName,
    mut read: impl FnMut(&mut Decoder, &Schema) -> Result<()>,
) -> Result<()> {
    let file = file.strip_prefix(&MAGIC);
    let file = file.context("it does not start as an Avro file")?;
    let mut input = Cursor::new(file);
    let header = Header::read(&mut input, &["avro.schema", "avro.codec"])
        .map_err(|_| anyhow!("its header is damaged or cut short"))?;
    let entry = |name| header.metadata.get(name).map(Vec::as_slice);
    let schema = Schema::parse(
        entry("avro.schema").context("it has no schema")?,
        id_by_name,
    )?;
    ensure!(!schema.is_empty(), "its records have no fields");
    let codec = String::from_utf8_lossy(entry("avro.codec").unwrap_or(b"null"));

    let mut unpacked = vec![];
    let mut total = 0;
    while input.position() < file.len() as u64 {
        let block = header
            .pass_block(&mut input)
            .map_err(|_| anyhow!("one of its blocks is damaged or cut short"))?;
        let end = input.position() as usize - MARKER_LENGTH;
        unpack(
            &codec,
            &file[end - block.length as usize..end],
            &mut unpacked,
        )?;
        total += unpacked.len();
        ensure!(
            total <= MAX_UNPACKED_BYTES,
            "it unpacks to more than 1 GiB, which is the limit"
        );
        let mut decoder = Decoder(&unpacked);
        for _ in 0..block.records {
            read(&mut decoder, &schema)?;
        }
        ensure!(decoder.0.is_empty(), DAMAGED);
    }
    Ok(())
}

fn unpack(codec: &str, packed: &[u8], unpacked: &mut Vec<u8>) -> Result<()> {
    const TOO_LARGE: &str = "one of its blocks unpacks to more than 128 MiB, which is the limit";
    const UNREADABLE: &str = "one of its blocks cannot be unpacked";
    unpacked.clear();
    let reader: Box<dyn Read> = match codec {
        "null" => Box::new(packed),
        "deflate" => Box::new(DeflateDecoder::new(packed)),
        "zstandard" => Box::new(zstd::Decoder::with_buffer(packed)?),
        "snappy" => {
            let (packed, _checksum) = packed.split_last_chunk::<4>().context(UNREADABLE)?;
            let length = snap::raw::decompress_len(packed).context(UNREADABLE)?;
            ensure!(length <= MAX_BLOCK_BYTES, TOO_LARGE);
            let bytes = snap::raw::Decoder::new().decompress_vec(packed);
            Box::new(Cursor::new(bytes.context(UNREADABLE)?))
        }
        _ => bail!("it is compressed with \"{codec}\", which splitscope cannot read"),
    };
    let mut limited = reader.take(MAX_BLOCK_BYTES as u64 + 1);
    limited.read_to_end(unpacked).context(UNREADABLE)?;
    ensure!(unpacked.len() <= MAX_BLOCK_BYTES, TOO_LARGE);
    Ok(())
}

#[derive(Clone, Copy)]
pub enum Scalar<'a> {
    Null,
    /// A boolean is 0 or 1.
    Integer(i64),
    Float(f64),
    Bytes(&'a [u8]),
}

/// What is left of one block.
pub struct Decoder<'a>(&'a [u8]);

impl<'a> Decoder<'a> {
    fn number(&mut self) -> Result<i64> {
        take_signed(&mut self.0).context(DAMAGED)
    }

    fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        self.0.split_off(..length).context(DAMAGED)
    }

    /// For a union, the branch that this value takes.
    fn branch<'s>(&mut self, schema: &'s Schema) -> Result<&'s Schema> {
        match schema {
            Schema::Union(branches) => branches.get(self.number()? as usize).context(DAMAGED),
            _ => Ok(schema),
        }
    }

    pub fn scalar(&mut self, schema: &Schema) -> Result<Scalar<'a>> {
        Ok(match self.branch(schema)? {
            Schema::Null => Scalar::Null,
            Schema::Boolean => Scalar::Integer(self.take(1)?[0].into()),
            Schema::Integer => Scalar::Integer(self.number()?),
            Schema::Float => Scalar::Float(f32::from_le_bytes(self.take(4)?.try_into()?).into()),
            Schema::Double => Scalar::Float(f64::from_le_bytes(self.take(8)?.try_into()?)),
            Schema::Bytes => {
                let length = self.number()?;
                Scalar::Bytes(self.take(length as usize)?)
            }
            Schema::Fixed(length) => Scalar::Bytes(self.take(*length)?),
            _ => bail!("it has a list or a record where a plain value should be"),
        })
    }

    pub fn integer(&mut self, schema: &Schema) -> Result<Option<i64>> {
        match self.scalar(schema)? {
            Scalar::Null => Ok(None),
            Scalar::Integer(number) => Ok(Some(number)),
            _ => bail!("it has another type where a number should be"),
        }
    }

    pub fn bytes(&mut self, schema: &Schema) -> Result<Option<&'a [u8]>> {
        match self.scalar(schema)? {
            Scalar::Null => Ok(None),
            Scalar::Bytes(bytes) => Ok(Some(bytes)),
            _ => bail!("it has another type where bytes should be"),
        }
    }

    pub fn text(&mut self, schema: &Schema) -> Result<Option<&'a str>> {
        let text = self.bytes(schema)?.map(str::from_utf8).transpose();
        text.context("it has text that is not UTF-8")
    }

    /// The caller must read or skip each of them, in order.
    pub fn fields<'s>(&mut self, schema: &'s Schema) -> Result<&'s [Field]> {
        match self.branch(schema)? {
            Schema::Null => Ok(&[]),
            Schema::Record(fields) => Ok(fields),
            _ => bail!("it has another type where a record should be"),
        }
    }

    /// Null counts as an empty list.
    pub fn each_item(
        &mut self,
        schema: &Schema,
        mut read: impl FnMut(&mut Self, &Schema) -> Result<()>,
    ) -> Result<()> {
        let item = match self.branch(schema)? {
            Schema::Null => return Ok(()),
            Schema::Array(item) => item,
            _ => bail!("it has another type where a list should be"),
        };
        loop {
            let count = self.number()?;
            if count == 0 {
                return Ok(());
            }
            // A run's count is negative if its size in bytes follows.
            if count < 0 {
                self.number()?;
            }
            for _ in 0..count.unsigned_abs() {
                read(self, item)?;
            }
        }
    }

    pub fn skip(&mut self, schema: &Schema) -> Result<()> {
        match schema {
            Schema::Integer => self.number().map(drop),
            Schema::Union(_) => {
                let branch = self.branch(schema)?;
                self.skip(branch)
            }
            Schema::Array(_) => self.each_item(schema, Self::skip),
            Schema::Record(fields) => {
                for field in fields {
                    self.skip(&field.schema)?;
                }
                Ok(())
            }
            _ => self.scalar(schema).map(drop),
        }
    }
}
