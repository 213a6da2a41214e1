//! The pages of one column of a Parquet row group, each checked before it is decoded.
//!
//! The `parquet` crate allocates whatever a page's header asks for, so a few damaged bytes could exhaust the memory.

use std::io::{self, Read};
use std::sync::Arc;

use bytes::{Buf, Bytes};
use parquet::basic::Encoding;
use parquet::column::page::{Page, PageIterator, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::reader::{ChunkReader, Length};
use parquet::file::serialized_reader::SerializedPageReader;
use parquet::schema::types::ColumnDescPtr;

const MAX_PAGE_BYTES: u64 = 256 << 20;
const MAX_VALUES_IN_PAGE: u32 = 1 << 25;
/// For a list or map. A few bytes can claim billions of entries.
const MAX_ENTRIES_IN_ROW: i64 = 64;
const SPARE_ENTRIES: i64 = 1 << 20;

/// `bytes` are those of the column's chunk.
pub fn checked_pages(
    chunk: &ColumnChunkMetaData,
    bytes: Bytes,
    rows: i64,
) -> ParquetResult<Box<dyn PageIterator>> {
    let source = Arc::new(ChunkBytes {
        start: chunk.byte_range().0,
        bytes,
        largest_page: MAX_PAGE_BYTES.min(chunk.uncompressed_size() as u64),
    });
    let pages = CheckedPages {
        pages: SerializedPageReader::new(source, chunk, rows as usize, None)?,
        values_left: chunk
            .num_values()
            .min(rows * MAX_ENTRIES_IN_ROW + SPARE_ENTRIES),
        descriptor: chunk.column_descr_ptr(),
    };
    Ok(Box::new(OneChunk(Some(pages))))
}

/// The crate asks for a column's chunks in all row groups, and is given one row group at a time.
struct OneChunk(Option<CheckedPages>);

impl Iterator for OneChunk {
    type Item = ParquetResult<Box<dyn PageReader>>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(Ok(Box::new(self.0.take()?)))
    }
}

impl PageIterator for OneChunk {}

/// A column's chunk, addressed as in its file.
struct ChunkBytes {
    start: u64,
    bytes: Bytes,
    largest_page: u64,
}

fn refusal(reason: &str) -> ParquetError {
    ParquetError::General(reason.to_owned())
}

impl ChunkBytes {
    fn rest_from(&self, start: u64) -> ParquetResult<Bytes> {
        match start.checked_sub(self.start) {
            Some(offset) if offset <= self.bytes.len() as u64 => {
                Ok(self.bytes.slice(offset as usize..))
            }
            _ => Err(refusal("a page lies outside its column")),
        }
    }
}

impl Length for ChunkBytes {
    fn len(&self) -> u64 {
        self.start + self.bytes.len() as u64
    }
}

/// What a page's header is read from, or why it must not be. The crate also asks for one where it has no header left
/// to read, so only reading may fail.
struct Header(Result<Bytes, &'static str>);

impl Read for Header {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.0 {
            Ok(bytes) => bytes.reader().read(buffer),
            Err(reason) => Err(io::Error::other(*reason)),
        }
    }
}

impl ChunkReader for ChunkBytes {
    type T = Header;

    /// A header opens with two Thrift integers: the page's type, and its unpacked size.
    fn get_read(&self, start: u64) -> ParquetResult<Header> {
        const NEXT_INTEGER: u8 = 0x15;
        let rest = self.rest_from(start)?;
        let [NEXT_INTEGER, _, NEXT_INTEGER, size @ ..] = &rest[..] else {
            return Ok(Header(Err("a page has no header")));
        };
        // Thrift doubles a number, to make room for its sign.
        if varints(size)
            .next()
            .is_none_or(|doubled| doubled / 2 > self.largest_page)
        {
            return Ok(Header(Err(
                "a page is larger than its column, or than the limit of 256 MiB",
            )));
        }
        Ok(Header(Ok(rest)))
    }

    fn get_bytes(&self, start: u64, length: usize) -> ParquetResult<Bytes> {
        let rest = self.rest_from(start)?;
        if length > rest.len() {
            return Err(refusal("a page is longer than its column"));
        }
        Ok(rest.slice(..length))
    }
}

fn varints(bytes: &[u8]) -> impl Iterator<Item = u64> {
    bytes
        .split_inclusive(|byte| byte & 0x80 == 0)
        .map(|digits| {
            let append =
                |number: u64, digit: &u8| number.saturating_mul(128) | u64::from(digit & 0x7f);
            digits.iter().rev().fold(0, append)
        })
}

struct CheckedPages {
    pages: SerializedPageReader<ChunkBytes>,
    values_left: i64,
    descriptor: ColumnDescPtr,
}

impl CheckedPages {
    fn is_plausible(&mut self, page: &Page) -> bool {
        let count = page.num_values();
        if page.is_dictionary_page() {
            // No value takes less than four bytes, but for a short decimal, which takes one or more.
            return count as usize <= page.buffer().len() && i64::from(count) <= self.values_left;
        }
        self.values_left -= i64::from(count);
        if matches!(
            page.encoding(),
            Encoding::DELTA_LENGTH_BYTE_ARRAY | Encoding::DELTA_BYTE_ARRAY
        ) {
            // Their lengths open with the size of a block, its number of parts, and the number of values.
            let claimed = self
                .values_of(page)
                .and_then(|values| varints(values).nth(2));
            if claimed.is_none_or(|claimed| claimed > count.into()) {
                return false;
            }
        }
        count <= MAX_VALUES_IN_PAGE && self.values_left >= 0
    }

    /// What follows a data page's levels.
    fn values_of<'a>(&self, page: &'a Page) -> Option<&'a [u8]> {
        let mut rest = &page.buffer()[..];
        if let Page::DataPageV2 {
            def_levels_byte_len,
            rep_levels_byte_len,
            ..
        } = page
        {
            return rest.get(*def_levels_byte_len as usize + *rep_levels_byte_len as usize..);
        }
        for max_level in [
            self.descriptor.max_rep_level(),
            self.descriptor.max_def_level(),
        ] {
            if max_level > 0 {
                let (length, levels) = rest.split_first_chunk()?;
                rest = levels.get(u32::from_le_bytes(*length) as usize..)?;
            }
        }
        Some(rest)
    }
}

impl Iterator for CheckedPages {
    type Item = ParquetResult<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}

impl PageReader for CheckedPages {
    fn get_next_page(&mut self) -> ParquetResult<Option<Page>> {
        match self.pages.get_next_page()? {
            Some(page) if !self.is_plausible(&page) => {
                Err(refusal("a page claims too many values"))
            }
            page => Ok(page),
        }
    }

    fn peek_next_page(&mut self) -> ParquetResult<Option<PageMetadata>> {
        self.pages.peek_next_page()
    }

    fn skip_next_page(&mut self) -> ParquetResult<()> {
        self.pages.skip_next_page()
    }
}
