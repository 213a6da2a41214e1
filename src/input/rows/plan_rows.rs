//! The rows of a plan's partitions.

use std::fmt;

use crate::spark::files::Obstacle;
use crate::spark::plan::{InputId, Stats};

/// A number of rows. It is a range where a table's deletes leave it uncertain.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RowCount {
    pub least: u64,
    pub most: u64,
}

impl RowCount {
    pub fn exactly(rows: u64) -> Self {
        Self {
            least: rows,
            most: rows,
        }
    }

    pub fn exact(self) -> Option<u64> {
        (self.least == self.most).then_some(self.most)
    }

    /// `None` if any is unknown.
    pub fn sum(mut counts: impl Iterator<Item = Option<Self>>) -> Option<Self> {
        counts.try_fold(Self::default(), |sum, count| Some(sum.plus(count?)))
    }

    #[must_use]
    pub fn plus(self, other: Self) -> Self {
        Self {
            least: self.least.saturating_add(other.least),
            most: self.most.saturating_add(other.most),
        }
    }
}

#[derive(Clone)]
pub struct PlanRows {
    /// `None` where a chunk's rows are unknown, as in a compressed text file or behind an encrypted footer.
    pub by_partition: Vec<Option<RowCount>>,
    /// The same for each chunk of each partition. Empty where a `RowIndex` gives those.
    pub by_chunk: Vec<Vec<Option<RowCount>>>,
    /// The sum of those that are known.
    pub total: RowCount,
    /// How many partitions are known to get no row.
    pub empty: usize,
    pub unknown: usize,
    /// The spread of the counts, each at its most. `None` unless all are known.
    pub stats: Option<Stats>,
    /// A `where` clause names data columns, so tasks drop some of these rows.
    pub is_upper_bound: bool,
}

impl PlanRows {
    pub(super) fn of_chunks(by_chunk: Vec<Vec<Option<RowCount>>>, is_upper_bound: bool) -> Self {
        let sums = by_chunk
            .iter()
            .map(|counts| RowCount::sum(counts.iter().copied()));
        let rows = Self::new(sums.collect(), is_upper_bound);
        Self { by_chunk, ..rows }
    }

    pub(super) fn new(by_partition: Vec<Option<RowCount>>, is_upper_bound: bool) -> Self {
        let mut total = RowCount::default();
        let mut known = Vec::with_capacity(by_partition.len());
        for &count in by_partition.iter().flatten() {
            total = total.plus(count);
            known.push(count.most);
        }
        let unknown = by_partition.len() - known.len();
        let empty = known.iter().filter(|&&rows| rows == 0).count();
        Self {
            by_partition,
            by_chunk: vec![],
            total,
            empty,
            unknown,
            stats: (unknown == 0).then(|| spread_of(&known)),
            is_upper_bound,
        }
    }
}

/// Where most tasks are empty the median is 0, and no figure is large enough for the skew.
fn spread_of(rows: &[u64]) -> Stats {
    let mut stats = Stats::of_rows(rows);
    if stats.max > 0 && stats.median == 0 {
        stats.skew = f64::INFINITY;
    }
    stats
}

/// Why a plan has no rows at all.
#[derive(Clone, Debug, PartialEq)]
pub enum RowsUnknown {
    /// They would be counted only under another `CountMode`.
    NotAskedFor,
    /// The explorer shows the plan first, and is still counting.
    NotYet,
    /// The files came as a listing, and cannot be opened.
    OnlyListed,
    /// This setting or option changes what a row is.
    OtherRecords(&'static str),
    /// A row of this reader is neither a line nor a file.
    NotForThisReader,
    /// With the file's path and the store's error.
    Unreadable(String),
    /// The first such file that was met.
    Obstructed {
        input: InputId,
        path: String,
        obstacle: Obstacle,
    },
    Cancelled,
}

/// A clause that completes "Rows are unknown:".
impl fmt::Display for RowsUnknown {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotAskedFor => write!(formatter, "they were not counted"),
            Self::NotYet => write!(formatter, "they are still being counted"),
            Self::OnlyListed => write!(formatter, "a listing holds no contents"),
            Self::OtherRecords(name) => write!(formatter, "{name} changes what a row is"),
            Self::NotForThisReader => write!(formatter, "splitscope cannot count this reader's"),
            Self::Unreadable(error) => write!(formatter, "{error}"),
            Self::Obstructed { path, obstacle, .. } => {
                write!(formatter, "{path} was not read, since {obstacle}")
            }
            Self::Cancelled => write!(formatter, "counting was cancelled"),
        }
    }
}
