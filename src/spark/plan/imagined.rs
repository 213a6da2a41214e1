//! Plans files that a table does not have yet, to show what rewriting it would do.

use std::sync::Arc;

use index_vec::index_vec;

use super::input_files::InputFiles;
use super::table_details::PlainFiles;
use super::table_inputs::{ScannedFile, TableInputs};
use crate::spark::files::EntryId;
use crate::spark::files::table_log::{Details, TableFile, TableSnapshot};

/// A data file with the deletes that weigh on it. The id in `scanned` is not looked at.
#[derive(Clone)]
pub struct ImaginedFile {
    pub file: TableFile,
    pub scanned: ScannedFile,
}

/// They stand in no listing, so a plan of them can be counted and not shown.
pub(super) fn inputs(table: &TableSnapshot, files: &[ImaginedFile]) -> InputFiles {
    let snapshot = TableSnapshot {
        version: table.version.clone(),
        files: files.iter().map(|imagined| imagined.file.clone()).collect(),
        properties: table.properties.clone(),
        history: vec![],
        dead: None,
        warnings: vec![],
        details: Details::new(PlainFiles(table.format())),
    };
    let ids = snapshot.files.indices();
    let scanned = ids.zip(files).map(|(id, imagined)| ScannedFile {
        id,
        ..imagined.scanned
    });
    let sizes = files.iter().map(|imagined| imagined.file.size);
    InputFiles {
        files: index_vec![EntryId::new(0); files.len()],
        codecs: index_vec![None; files.len()],
        bytes: sizes.clone().sum(),
        sizes: Arc::new(sizes.collect()),
        table: Some(TableInputs {
            files: scanned.collect(),
            snapshot: Arc::new(snapshot),
        }),
        ..InputFiles::default()
    }
}
