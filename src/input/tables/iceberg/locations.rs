//! Where the absolute paths in a table's metadata lead, also when the table was copied or moved.

use std::borrow::Cow;

use anyhow::{Context, Result};

use crate::input::tables::folder::{LoggedPath, TableFolder};
use crate::spark::files::Location;

const MAX_AVRO_BYTES: u64 = 256 << 20;

pub struct Locations<'a> {
    pub folder: &'a TableFolder,
    /// Where the table was written, if the folder in which it was found stands for that. It has no closing slash.
    written_at: Option<Location>,
}

impl<'a> Locations<'a> {
    /// `location` is the table's own word on where it lies, and `first_file` the first file that its snapshot names.
    pub fn new(
        folder: &'a TableFolder,
        metadata_path: &str,
        location: &str,
        first_file: &str,
    ) -> Self {
        let written_at = Location::parse(&without_double_slashes(location.trim_end_matches('/')));
        let mut locations = Self {
            folder,
            written_at: Some(written_at),
        };
        // A table can keep its metadata apart from its data, and then where that lies says nothing of the table.
        let is_laid_out_as_usual = metadata_path.starts_with(&folder.path_of("metadata/"))
            && locations.moved(first_file) == folder.path_of(&in_metadata(first_file));
        if !is_laid_out_as_usual {
            locations.written_at = None;
        }
        locations
    }

    fn moved(&self, logged: &str) -> String {
        let logged = without_double_slashes(logged);
        let location = Location::parse(&logged);
        // Schemes are not compared, since one table can have both `s3` and `s3a`.
        if let Some(table) = &self.written_at
            && table.host() == location.host()
            && let Some(rest) = location.path.strip_prefix(&table.path)
            && let Some(relative) = rest.strip_prefix('/')
        {
            return self.folder.path_of(relative);
        }
        logged.into_owned()
    }

    pub fn of_data_file(&self, logged: &str) -> LoggedPath {
        self.folder.locate(&self.moved(logged))
    }

    /// Reads a manifest or a manifest list, and names it in any error. A `length` that is known saves a request.
    pub fn read<T>(
        &self,
        logged: &str,
        length: Option<u64>,
        parse: impl Fn(&[u8]) -> Result<T>,
    ) -> Result<T> {
        let path = self.folder.locate_here(&self.moved(logged))?;
        let shown = self.folder.shown(&path);
        let read = |length| {
            let bytes = self.folder.read(&path, length, MAX_AVRO_BYTES)?;
            parse(&bytes).with_context(|| format!("cannot read {shown}"))
        };
        // A tool that rewrites a table's paths can leave the old lengths, and Spark reads such a table.
        if let Some(Ok(parsed)) = length.map(read) {
            return Ok(parsed);
        }
        let file = self.folder.file(&path)?;
        read(file.with_context(|| format!("{shown} is missing"))?.size)
    }
}

fn in_metadata(path: &str) -> String {
    format!("metadata/{}", path.rsplit('/').next().unwrap_or_default())
}

/// Hadoop's `Path` makes one of them, except after the scheme.
fn without_double_slashes(logged: &str) -> Cow<'_, str> {
    let path_start = logged.find("://").map_or(0, |colon| colon + "://".len());
    let (start, path) = logged.split_at(path_start);
    if !path.contains("//") {
        return logged.into();
    }
    let mut single = String::new();
    for c in path.chars() {
        if c != '/' || !single.ends_with('/') {
            single.push(c);
        }
    }
    format!("{start}{single}").into()
}
