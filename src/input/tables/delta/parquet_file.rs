//! A Parquet file in a store, of which only the wanted columns are fetched, in few requests, and decoded to Arrow.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use arrow_schema::{DataType, FieldRef, Fields, TimeUnit};
use bytes::Bytes;
use parquet::arrow::arrow_reader::{ParquetRecordBatchReader, RowGroups};
use parquet::arrow::{
    FieldLevels, ProjectionMask, parquet_to_arrow_field_levels, parquet_to_arrow_schema,
};
use parquet::basic::Type;
use parquet::column::page::PageIterator;
use parquet::errors::Result as ParquetResult;
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader, RowGroupMetaData};
use parquet::schema::types::ColumnDescPtr;

use super::batch::Batch;
use super::checked_pages::checked_pages;
use crate::input::stores::{Store, StoreFile};
use crate::support::panics::contain;

const MAX_FOOTER_BYTES: u64 = 64 << 20;
const MAX_FETCHED_BYTES: u64 = 2 << 30;
const MAX_ROWS: i64 = 40_000_000;
const ROWS_IN_BATCH: usize = 4096;
/// A footer's length, and `PAR1`.
const TRAILER_BYTES: u64 = 8;
/// More than most footers take.
const LEAST_TAIL_BYTES: u64 = 64 << 10;
const COUNTS_DISAGREE: &str = "its counts of rows disagree";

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

    /// The bytes of each range. Those that lie close together are read in one request.
    fn read_all(&self, ranges: &[Range<u64>]) -> Result<Vec<Bytes>> {
        let mut sorted = ranges.to_vec();
        sorted.sort_unstable_by_key(|range| range.start);
        let mut requests: Vec<Range<u64>> = vec![];
        for range in sorted {
            match requests.last_mut() {
                Some(last) if range.start <= last.end.saturating_add(self.largest_gap) => {
                    last.end = last.end.max(range.end);
                }
                _ => requests.push(range),
            }
        }
        let fetched = requests.iter().map(|request| self.read(request.clone()));
        let fetched = fetched.collect::<Result<Vec<Bytes>>>()?;
        let bytes_of = |range: &Range<u64>| {
            let request = requests.partition_point(|request| request.start <= range.start) - 1;
            let start = requests[request].start;
            fetched[request].slice((range.start - start) as usize..(range.end - start) as usize)
        };
        Ok(ranges.iter().map(bytes_of).collect())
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
        ensure!(rows == metadata.file_metadata().num_rows(), COUNTS_DISAGREE);
        Ok(Self { source, metadata })
    }

    fn columns(&self) -> &[ColumnDescPtr] {
        self.metadata.file_metadata().schema_descr().columns()
    }

    pub fn has_column(&self, path: &[&str]) -> bool {
        let mut columns = self.columns().iter();
        columns.any(|column| column.path().parts() == path)
    }

    /// Gives `take` the wanted columns of each batch of rows in turn.
    pub fn for_each_batch(
        &self,
        is_wanted: impl Fn(&[String]) -> bool,
        mut take: impl FnMut(&Batch) -> Result<()>,
    ) -> Result<()> {
        let columns = self.columns();
        let wanted = (0..columns.len()).filter(|&index| is_wanted(columns[index].path().parts()));
        let wanted: Vec<usize> = wanted.collect();
        if wanted.is_empty() {
            return Ok(());
        }
        let levels = contain(|| self.arrow_levels(&wanted))?;
        for group in self.metadata.row_groups() {
            let mut reader = contain(|| self.reader(group, &wanted, &levels))?;
            let mut rows = 0;
            while let Some(batch) = contain(|| Ok(reader.next().transpose()?))? {
                rows += batch.num_rows() as i64;
                ensure!(rows <= group.num_rows(), COUNTS_DISAGREE);
                take(&Batch::new(&batch.into()))?;
            }
            ensure!(rows == group.num_rows(), COUNTS_DISAGREE);
        }
        Ok(())
    }

    /// As in Spark, the types follow from Parquet's schema, and not from an Arrow schema that a writer left.
    fn arrow_levels(&self, wanted: &[usize]) -> Result<FieldLevels> {
        let schema = self.metadata.file_metadata().schema_descr();
        let mut leaves = schema.columns().iter();
        let usual = parquet_to_arrow_schema(schema, None)?;
        let fields = usual.fields().iter();
        let fields: Fields = fields.map(|field| retyped(field, &mut leaves)).collect();
        let mask = ProjectionMask::leaves(schema, wanted.iter().copied());
        Ok(parquet_to_arrow_field_levels(schema, mask, Some(&fields))?)
    }

    fn reader(
        &self,
        group: &RowGroupMetaData,
        wanted: &[usize],
        levels: &FieldLevels,
    ) -> Result<ParquetRecordBatchReader> {
        let range_of = |&column: &usize| {
            let (start, length) = group.column(column).byte_range();
            start..start + length
        };
        let ranges: Vec<Range<u64>> = wanted.iter().map(range_of).collect();
        let fetched = FetchedGroup {
            file: &self.metadata,
            group,
            chunks: wanted
                .iter()
                .copied()
                .zip(self.source.read_all(&ranges)?)
                .collect(),
        };
        let reader = ParquetRecordBatchReader::try_new_with_row_groups(
            levels,
            &fetched,
            ROWS_IN_BATCH,
            None,
        );
        Ok(reader?)
    }
}

/// A field with the types in which it is read. `leaves` are the file's columns, from the field's first one on.
fn retyped<'a>(field: &FieldRef, leaves: &mut impl Iterator<Item = &'a ColumnDescPtr>) -> FieldRef {
    let data_type = match field.data_type() {
        DataType::Struct(fields) => {
            DataType::Struct(fields.iter().map(|field| retyped(field, leaves)).collect())
        }
        DataType::List(item) => DataType::List(retyped(item, leaves)),
        DataType::Map(entries, is_sorted) => DataType::Map(retyped(entries, leaves), *is_sorted),
        usual => match (usual, leaves.next().map(|leaf| leaf.physical_type())) {
            // A view leaves the text in its page, with no copy.
            (DataType::Utf8, _) => DataType::Utf8View,
            (DataType::Binary, _) => DataType::BinaryView,
            // In nanoseconds, time ends in 2262.
            (_, Some(Type::INT96)) => DataType::Timestamp(TimeUnit::Microsecond, None),
            _ => usual.clone(),
        },
    };
    Arc::new(field.as_ref().clone().with_data_type(data_type))
}

/// The wanted columns of one row group, as the Arrow reader asks for them.
struct FetchedGroup<'a> {
    file: &'a ParquetMetaData,
    group: &'a RowGroupMetaData,
    /// By the index of the column.
    chunks: HashMap<usize, Bytes>,
}

impl RowGroups for FetchedGroup<'_> {
    fn num_rows(&self) -> usize {
        self.group.num_rows() as usize
    }

    fn column_chunks(&self, column: usize) -> ParquetResult<Box<dyn PageIterator>> {
        let bytes = self.chunks[&column].clone();
        checked_pages(self.group.column(column), bytes, self.group.num_rows())
    }

    fn row_groups(&self) -> Box<dyn Iterator<Item = &RowGroupMetaData> + '_> {
        Box::new(std::iter::once(self.group))
    }

    fn metadata(&self) -> &ParquetMetaData {
        self.file
    }
}
