//! What a table format must provide, and what it may. This is all that the rest of splitscope knows of one.
//!
//! To add a format, make a folder beside `delta/` and name it in `mod.rs`. In it, implement [`TableFormat`] and call
//! [`register!`]. Its [`LogReader`] gives snapshots, whose details choose the files: `Details::new(PlainFiles(kind))`
//! for a log that only lists them, or else a `plan::TableDetails` of its own. `delta/format.rs` has nearly every
//! ability.

use anyhow::{Result, bail};

use super::compaction::Compaction;
use super::folder::TableFolder;
use super::log_reader::{LogReader, TableRequest};
use super::logged_scan::LoggedAs;
use super::record::DetailsExport;
use crate::spark::files::TableKind;
use crate::spark::plan::ColumnSkipping;
use crate::spark::settings::{ReaderSpec, Settings};

/// Each method with a default is an ability. Without it, splitscope says that it lacks it, or uses general words.
pub trait TableFormat: Sync {
    /// Its names, and how a listing shows it: `TableKind(&const { TableSpec::new(id, name, marker_folder) })`.
    fn kind(&self) -> TableKind;

    /// Its row in the table of readers, from [`ReaderSpec::of_table`]. `None` if Spark has no reader of its own for it.
    fn reader(&self) -> Option<&'static ReaderSpec>;

    /// Starts to read one table's log. Every planned format needs this.
    fn open(&self, _folder: TableFolder, _request: TableRequest) -> Result<Box<dyn LogReader>> {
        bail!(
            "splitscope cannot read the log of {}",
            self.kind().a_table()
        )
    }

    /// The table's folder, if `path` is a file of the log that users may name in its place.
    fn folder_of_log_file<'a>(&self, _path: &'a str) -> Option<&'a str> {
        None
    }

    /// Whether [`Self::open`] goes by `versionAsOf` and `timestampAsOf`. Otherwise they are refused.
    fn has_time_travel(&self) -> bool {
        false
    }

    /// What it calls one state of a table.
    fn version_noun(&self) -> &'static str {
        "version"
    }

    /// The Java packages of its Spark plug-ins, which leave the plain readers alone.
    fn packages(&self) -> &'static [&'static str] {
        &[]
    }

    /// A sentence on how to make a column's statistics skip files, where the general advice does not fit.
    fn skipping_remedy(&self, _column: &ColumnSkipping, _settings: &Settings) -> Option<String> {
        None
    }

    /// A sentence on who may compact its files.
    fn compaction_note(&self) -> String {
        let kind = self.kind();
        format!(
            "Only {}'s own commands may compact {}.",
            kind.name(),
            kind.a_table()
        )
    }

    /// What its own command would make of small files, for the preview and its code.
    fn compaction(&self) -> Option<&'static dyn Compaction> {
        None
    }

    /// How `export` stores its details.
    fn export(&self) -> Option<&'static dyn DetailsExport> {
        None
    }

    /// How an event log shows a scan of it. Without this, such a scan gets no prediction.
    fn logged_as(&self) -> Option<LoggedAs> {
        None
    }
}

pub struct RegisteredFormat(pub &'static dyn TableFormat);

inventory::collect!(RegisteredFormat);

/// Makes a format known to every layer, also to those below this one, which cannot name it.
macro_rules! register {
    ($format:expr) => {
        inventory::submit!($crate::input::tables::format::RegisteredFormat(&$format));
        inventory::submit!($crate::spark::files::RegisteredKind(|| $format.kind()));
        inventory::submit!($crate::spark::settings::RegisteredReader(
            || $format.reader()
        ));
    };
}
pub(super) use register;

/// In no fixed order.
pub fn formats() -> impl Iterator<Item = &'static dyn TableFormat> {
    inventory::iter::<RegisteredFormat>().map(|format| format.0)
}

pub fn format_of(kind: TableKind) -> &'static dyn TableFormat {
    let format = formats().find(|format| format.kind() == kind);
    format.expect("a kind is registered together with its format")
}
