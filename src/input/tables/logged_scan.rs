//! The ways in which a Spark event log can show a scan of a table.

use crate::spark::files::table_log::TableSnapshot;
use crate::spark::sql::Clause;

#[derive(Clone, Copy)]
pub enum LoggedAs {
    /// Spark's own scan of files, whose plan names the class of `FileIndex` that chose them.
    FileScan {
        indexes: &'static [&'static str],
        /// Through this the format reads its own log, which is no scan of the job's.
        log_index: &'static str,
        /// Whether under a limit it reads only as many files as it needs.
        stops_at_limit: bool,
    },
    /// A scan through the second version of the data source API, which describes itself.
    BatchScan(&'static dyn BatchScanText),
}

pub trait BatchScanText: Sync {
    /// The metric that counts the files read. No other format's scan may have it, since it tells the format.
    fn files_metric(&self) -> &'static str;

    /// The metric that sums their sizes.
    fn bytes_metric(&self) -> &'static str;

    /// Takes the scan's line in the plan apart.
    fn parse<'a>(&self, description: &'a str) -> DescribedScan<'a>;

    /// One of the scan's conditions, if it can be read. `table` has the types of the columns, once its log was read.
    fn read_condition(&self, condition: &str, table: Option<&TableSnapshot>) -> Option<Clause>;
}

pub struct DescribedScan<'a> {
    /// A path, or a name in a catalog.
    pub table: &'a str,
    pub version: Option<i64>,
    /// They all hold.
    pub conditions: Vec<&'a str>,
    /// Whether the values of a join rule out more files.
    pub has_runtime_filter: bool,
}
