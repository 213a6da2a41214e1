//! What a `where` clause did to the choice of files.

use std::sync::Arc;

use crate::spark::files::FileTotals;
use crate::spark::sql::Column;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FilterEffect {
    /// The keys of the `key=value` folders, outermost first, with the types that Spark infers.
    pub partition_columns: Vec<Column>,
    /// The other columns that the clause names. Spark tests those row by row, so a count of rows is an upper bound.
    pub data_columns: Vec<String>,
    /// The first of those that was probably meant to be something else.
    pub misspelt: Option<Misspelt>,
    /// The `e` of `e.day`, where no schema showed that it is the table's alias and not a struct.
    pub assumed_alias: Option<String>,
    /// The outermost columns of the files, where they were read to tell an alias from a struct.
    pub file_columns: Option<Arc<[String]>>,
    /// The clause is false or null whatever the row, so Spark reads nothing at all.
    pub keeps_no_row: bool,
    /// How many `key=value` folders hold files.
    pub folders: usize,
    pub folders_read: usize,
    /// Only for a table.
    pub skipping: Option<Skipping>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Misspelt {
    pub name: String,
    /// A key, or a value in quotes.
    pub meant: String,
}

/// What a clause did to a table's files.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Skipping {
    /// Ruled out by their partition values.
    pub pruned: FileTotals,
    /// Some of those were only counted, so their bytes and their partitions are unknown.
    pub has_unread_files: bool,
    /// Ruled out by their statistics.
    pub skipped: FileTotals,
    /// One for each data column that the clause names.
    pub columns: Vec<ColumnSkipping>,
    pub hidden_keys: Vec<HiddenKey>,
}

/// A column by which the format could prune partitions, if the clause did not have it inside a function.
#[derive(Clone, Debug, PartialEq)]
pub struct HiddenKey {
    pub column: Column,
    /// Such as `date_format()` or `a cast`.
    pub function: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ColumnSkipping {
    pub column: String,
    pub outcome: SkippingOutcome,
    /// How many of the files that are read lack the statistics that its test needs.
    pub files_without_statistics: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SkippingOutcome {
    /// A part of the clause that names it ruled out so many files, of those that pruning left.
    Skipped { files: u64 },
    /// At least half of the files that are read lack the statistics that its test needs.
    NoStatistics,
    /// Delta keeps a file that lacks any statistic of the clause, whatever this column's say.
    OtherColumnLacksStatistics,
    /// Most files have statistics, and in each of those the range of values can hold a match.
    RangesOverlap,
    /// The format does not hold such a test against statistics: a function, a cast, or an `OR` with such a side.
    NotUsable,
}

impl SkippingOutcome {
    /// The main cause for which a usable test ruled out none of the files.
    pub fn of_failed_test(files_without_statistics: u64, files_read: usize) -> Self {
        if files_without_statistics > 0 && 2 * files_without_statistics >= files_read as u64 {
            Self::NoStatistics
        } else {
            Self::RangesOverlap
        }
    }
}
