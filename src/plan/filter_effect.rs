//! What a `where` clause did to the choice of files.

use crate::filter::Column;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct FilterEffect {
    /// The keys of the `key=value` folders, outermost first, with the types that Spark infers.
    pub partition_columns: Vec<Column>,
    /// The other columns that the clause names. Spark tests those row by row, so a count of rows is an upper bound.
    pub data_columns: Vec<String>,
    /// The clause is false or null whatever the row, so Spark reads nothing at all.
    pub keeps_no_row: bool,
    /// How many `key=value` folders hold files.
    pub folders: usize,
    pub folders_read: usize,
}
