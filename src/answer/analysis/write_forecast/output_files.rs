//! The arithmetic of a write: how many files some batches of rows become, and of what sizes.

use crate::input::rows::RowCount;
use crate::spark::settings::WriteKey;

/// Rows that lie in one task, and have the same values of the keys that are known.
#[derive(Clone, Copy, Default)]
pub struct Batch {
    bytes: u64,
    /// `most` is `u64::MAX` where they are unknown.
    rows: RowCount,
}

impl Batch {
    pub fn of(bytes: u64, rows: RowCount) -> Self {
        Self { bytes, rows }
    }

    pub fn of_unknown_rows(bytes: u64, has_a_row: bool) -> Self {
        let rows = RowCount {
            least: has_a_row.into(),
            most: u64::MAX,
        };
        Self { bytes, rows }
    }

    pub fn add(&mut self, other: Self) {
        self.bytes = self.bytes.saturating_add(other.bytes);
        self.rows = self.rows.plus(other.rows);
    }

    /// For a batch that has every chunk of its files, and so the row that a file of unknown rows is taken to have.
    #[must_use]
    pub fn with_whole_files(mut self) -> Self {
        self.rows.least = self.rows.least.max(self.most_rows().is_none().into());
        self
    }

    fn most_rows(self) -> Option<u64> {
        Some(self.rows.most).filter(|&rows| rows < u64::MAX)
    }
}

pub struct OutputFiles {
    pub least: u64,
    /// `None` where nothing bounds it.
    pub most: Option<u64>,
    pub bytes: u64,
    /// Of the files when there are the most. `None` unless there are any, and the keys' numbers of values are known.
    pub sizes: Option<FileSizes>,
}

#[derive(Clone, Copy)]
pub struct FileSizes {
    pub min: u64,
    pub median: u64,
    pub max: u64,
}

/// Files of one size. There can be billions, so they are not listed one by one.
struct Run {
    size: u64,
    files: u64,
}

pub struct Writer {
    /// The values of the unknown keys together: the fewest in the whole input, and the most in any batch.
    fewest_values: u64,
    most_values: Option<u64>,
    rows_per_file: Option<u64>,
    /// A filter can drop any of the rows.
    filters_rows: bool,
}

impl Writer {
    pub fn new(unknown_keys: &[WriteKey], rows_per_file: Option<u64>, filters_rows: bool) -> Self {
        let mut counts = unknown_keys.iter().map(|key| key.value_count);
        Self {
            fewest_values: counts.clone().flatten().max().unwrap_or(0),
            most_values: counts
                .try_fold(1_u64, |product, count| Some(product.saturating_mul(count?))),
            rows_per_file,
            filters_rows,
        }
    }

    pub fn write(&self, batches: impl Iterator<Item = Batch>) -> OutputFiles {
        let mut least: u64 = 0;
        let mut most = Some(0_u64);
        let mut bytes: u64 = 0;
        let mut runs = vec![];
        for batch in batches {
            let files = self.most_files(batch);
            least = least.saturating_add(batch.rows.least.div_ceil(self.limit()));
            most = most
                .zip(files)
                .map(|(sum, files)| sum.saturating_add(files));
            bytes = bytes.saturating_add(batch.bytes);
            runs.extend(self.runs(batch, files.unwrap_or(0)));
        }
        least = least.max(self.fewest_values.min(most.unwrap_or(u64::MAX)));
        OutputFiles {
            least: if self.filters_rows { 0 } else { least },
            most,
            bytes,
            sizes: most.and(self.most_values).and_then(|_| sizes_of(runs)),
        }
    }

    fn limit(&self) -> u64 {
        self.rows_per_file.unwrap_or(u64::MAX)
    }

    /// The most come about when each value but one has a single row, and that one has all the others.
    fn most_files(&self, batch: Batch) -> Option<u64> {
        let Some(rows) = batch.most_rows() else {
            return self.most_values.filter(|_| self.rows_per_file.is_none());
        };
        let values = self.most_values.unwrap_or(rows).min(rows);
        Some(values + (rows - values) / self.limit())
    }

    /// One value's files are full but for the last. Several values are taken to be equally common.
    fn runs(&self, batch: Batch, files: u64) -> Vec<Run> {
        if files == 0 {
            return vec![];
        }
        if self.most_values != Some(1) || files == 1 {
            let size = batch.bytes / files;
            return vec![Run { size, files }];
        }
        let full = (u128::from(batch.bytes) * u128::from(self.limit())
            / u128::from(batch.rows.most)) as u64;
        let last = batch.bytes - full * (files - 1);
        vec![
            Run {
                size: full,
                files: files - 1,
            },
            Run {
                size: last,
                files: 1,
            },
        ]
    }
}

/// Of an even count, the median is the smaller of the middle two.
fn sizes_of(mut runs: Vec<Run>) -> Option<FileSizes> {
    runs.sort_unstable_by_key(|run| run.size);
    let total: u128 = runs.iter().map(|run| u128::from(run.files)).sum();
    let mut passed = 0;
    let middle = runs.iter().find(|run| {
        passed += u128::from(run.files);
        2 * passed >= total
    });
    Some(FileSizes {
        min: runs.first()?.size,
        median: middle?.size,
        max: runs.last()?.size,
    })
}
