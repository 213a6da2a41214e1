//! A Parquet file in a store, of which only the wanted columns are fetched, in few requests.

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use bytes::Bytes;
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader, RowGroupMetaData};
use rayon::prelude::*;

use super::parquet_column::{Column, Decoder};
use crate::panics::contain;
use crate::store::{Store, StoreFile};

const MAX_FOOTER_BYTES: u64 = 64 << 20;
const MAX_FETCHED_BYTES: u64 = 2 << 30;
const MAX_ROWS: i64 = 40_000_000;
const ROWS_IN_BATCH: usize = 8192;
/// A footer's length, and `PAR1`.
const TRAILER_BYTES: u64 = 8;
/// More than most footers take.
const LEAST_TAIL_BYTES: u64 = 64 << 10;

pub struct ParquetFile {
    source: Source,
    metadata: ParquetMetaData,
}

struct Source {
    file: Box<dyn StoreFile>,
    size: u64,
    /// The end of the file, or all of a small one.
    tail: Bytes,
    /// A gap of so many bytes is read, to save a request.
    largest_gap: u64,
}

impl Source {
    fn read(&self, range: Range<u64>) -> Result<Bytes> {
        ensure!(range.end <= self.size, "a column lies beyond its end");
        let length = range.end - range.start;
        ensure!(
            length <= MAX_FETCHED_BYTES,
            "a row group is larger than 2 GiB, which is the limit"
        );
        Ok(
            match range.start.checked_sub(self.size - self.tail.len() as u64) {
                Some(start) => self.tail.slice(start as usize..(start + length) as usize),
                None => self.file.read_range(range.start, length)?.into(),
            },
        )
    }
}

impl ParquetFile {
    pub fn open(store: &dyn Store, path: &str, size: u64) -> Result<Self> {
        let file = store.open(path)?;
        let tail_length = size.min(store.cheap_read_size().max(LEAST_TAIL_BYTES));
        let source = Source {
            tail: file.read_range(size - tail_length, tail_length)?.into(),
            file,
            size,
            largest_gap: store.cheap_read_size(),
        };
        let before_magic = source.tail.strip_suffix(b"PAR1");
        let length = before_magic
            .and_then(<[u8]>::last_chunk)
            .context("it does not end as a Parquet file does")?;
        let length = u64::from(u32::from_le_bytes(*length));
        ensure!(
            length <= MAX_FOOTER_BYTES,
            "its footer is larger than 64 MiB, which is the limit"
        );
        let end = size - TRAILER_BYTES;
        let footer = source.read(
            end.checked_sub(length)
                .context("its footer is longer than the file")?..end,
        )?;
        let metadata = contain(|| Ok(ParquetMetaDataReader::decode_metadata(&footer)?))?;

        let mut rows = 0;
        for group in metadata.row_groups() {
            ensure!(
                (0..=MAX_ROWS - rows).contains(&group.num_rows()),
                "it has more than 40 million rows, which is the limit"
            );
            rows += group.num_rows();
        }
        ensure!(
            rows == metadata.file_metadata().num_rows(),
            "its counts of rows disagree"
        );
        Ok(Self { source, metadata })
    }

    pub fn has_column(&self, path: &[&str]) -> bool {
        let columns = self.metadata.file_metadata().schema_descr().columns();
        columns.iter().any(|column| column.path().parts() == path)
    }

    /// Gives `take` the wanted columns at each batch of rows, and the number of those.
    pub fn for_each_batch(
        &self,
        is_wanted: &dyn Fn(&[String]) -> bool,
        take: &mut dyn FnMut(&[Column], usize) -> Result<()>,
    ) -> Result<()> {
        for group in self.metadata.row_groups() {
            let mut decoders = contain(|| self.decoders(group, is_wanted))?;
            let mut left = group.num_rows() as usize;
            while left > 0 && !decoders.is_empty() {
                let rows = left.min(ROWS_IN_BATCH);
                let columns = decoders.par_iter_mut().map(|decoder| decoder.take(rows));
                let columns = columns.collect::<Result<Vec<_>>>()?;
                take(&columns, rows)?;
                left -= rows;
            }
        }
        Ok(())
    }

    /// In the order of the schema.
    fn decoders(
        &self,
        group: &RowGroupMetaData,
        is_wanted: &dyn Fn(&[String]) -> bool,
    ) -> Result<Vec<Decoder>> {
        let chunks = group.columns().iter();
        let chunks: Vec<_> = chunks
            .filter(|chunk| is_wanted(chunk.column_path().parts()))
            .collect();
        let mut ranges: Vec<Range<u64>> = vec![];
        for chunk in &chunks {
            let (start, length) = chunk.byte_range();
            ranges.push(start..start + length);
        }
        ranges.sort_unstable_by_key(|range| range.start);
        let mut requests: Vec<Range<u64>> = vec![];
        for range in ranges {
            match requests.last_mut() {
                Some(last) if range.start <= last.end.saturating_add(self.source.largest_gap) => {
                    last.end = last.end.max(range.end);
                }
                _ => requests.push(range),
            }
        }
        let fetched = requests.iter().map(|range| self.source.read(range.clone()));
        let fetched = fetched.collect::<Result<Vec<Bytes>>>()?;

        let mut decoders = vec![];
        for chunk in chunks {
            let (start, length) = chunk.byte_range();
            let request = requests.partition_point(|range| range.start <= start) - 1;
            let offset = (start - requests[request].start) as usize;
            let bytes = fetched[request].slice(offset..offset + length as usize);
            decoders.push(Decoder::new(chunk, bytes, group.num_rows() as usize)?);
        }
        Ok(decoders)
    }
}
