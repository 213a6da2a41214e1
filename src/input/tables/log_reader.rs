//! What the reader of each format's log is asked, and what it must do.

use anyhow::{Result, bail};

use crate::input::progress::Progress;
use crate::spark::files::table_log::TableSnapshot;
use crate::spark::settings::Settings;
use crate::spark::sql::with_and_without_alias;
use crate::support::cancel::Cancel;

pub trait LogReader: Send {
    /// The table as it is now, or `None` if it is as at the last call that succeeded. It reads only what is new.
    ///
    /// A commit that is half written, or a file that goes while it is read, gives an earlier whole state or an error.
    /// The first call gives a snapshot or an error. Between the files of a long log, add the entries that were read to
    /// `progress`, and stop if `cancel` is requested.
    fn read(&mut self, progress: &Progress, cancel: &Cancel) -> Result<Option<TableSnapshot>>;

    /// The version that these settings choose, as a past job read it. It reuses what earlier calls read, and is cheapest
    /// for versions in rising order. A format with time travel needs this.
    fn read_past(&mut self, _settings: &Settings, _progress: &Progress) -> Result<TableSnapshot> {
        bail!("splitscope reads only the newest version of this table")
    }

    /// Replaces [`TableRequest::log_file`], for a format whose catalog says which file is current.
    fn move_to(&mut self, _log_file: &str) {}
}

#[derive(Clone, Debug)]
pub struct TableRequest {
    /// Its options choose the version, and its clause names columns.
    pub settings: Settings,
    pub statistics: StatisticsWanted,
    /// The absolute path of the file of the log that was named in place of the folder.
    pub log_file: Option<String>,
}

/// Statistics are most of a log, so only those that can be asked about are kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StatisticsWanted {
    /// Nothing is asked about the files that the clause rules out, so the log's parts on those need not be read.
    ForThePlanAlone,
    ForTheClause,
    /// The explorer and an export can be given any clause later.
    All,
}

impl TableRequest {
    /// A field of a struct is joined to it by a dot.
    pub fn wants_statistics_of(&self, column: &str) -> bool {
        if self.statistics == StatisticsWanted::All {
            return true;
        }
        let clause = self.settings.clause.as_ref();
        let mut named = clause.into_iter().flat_map(|clause| clause.columns());
        let column = column.to_lowercase();
        // The clause may name a struct and take its field by a subscript, or name a key in a map.
        let is_related = |name: &str| {
            name.split('.')
                .zip(column.split('.'))
                .all(|(one, other)| one == other)
        };
        named.any(|name| with_and_without_alias(&name.to_lowercase()).any(is_related))
    }
}
