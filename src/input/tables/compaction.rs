//! How a format's own command would compact a table's small files. Nothing is written.

use crate::spark::plan::ImaginedFile;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CompactionSizes {
    /// Files below this size are rewritten.
    pub small: u64,
    /// The size of the new files.
    pub target: u64,
}

/// Which partitions the command rewrites when it is given no options.
pub struct CompactionDefaults {
    pub command: &'static str,
    /// It considers the files below this size.
    pub below: u64,
    /// A partition needs so many of them, or else more bytes in them than `or_bytes`.
    pub fewest_files: u64,
    pub or_bytes: Option<u64>,
    /// The option that lowers `fewest_files`.
    pub option: Option<&'static str>,
}

pub trait Compaction: Sync {
    fn defaults(&self) -> CompactionDefaults;

    /// How to send each partition's rows to one task, where `repartition` by the folders' keys is not the way.
    fn remedy_for_many_tasks(&self) -> Option<&'static str> {
        None
    }

    /// Whether a file with this share of deleted rows is rewritten whatever its size.
    fn rewrites_for_deletes(&self, deleted_share: f64) -> bool;

    /// Sorts the candidates of one partition into groups, each of which becomes one file.
    fn groups<'a>(
        &self,
        files: Vec<&'a ImaginedFile>,
        sizes: CompactionSizes,
    ) -> Vec<Vec<&'a ImaginedFile>>;

    /// Where the log would say that the row groups of a new file start. Empty if it does not say.
    fn split_offsets(&self, file_size: u64) -> Box<[u64]>;

    /// The `PySpark` code that compacts the table at `url`, by the parts of its name if those are known.
    fn code(&self, url: &str, name: Option<&[String]>, sizes: CompactionSizes) -> String;
}

/// Each file joins the first of the last `lookback` groups that has room for it.
pub fn first_fit(
    files: Vec<&ImaginedFile>,
    limit: u64,
    lookback: usize,
) -> Vec<Vec<&ImaginedFile>> {
    let mut groups: Vec<Vec<&ImaginedFile>> = vec![];
    let mut sizes: Vec<u64> = vec![];
    for old in files {
        let mut open = groups.len().saturating_sub(lookback)..groups.len();
        if let Some(index) = open.find(|&index| sizes[index] + old.file.size <= limit) {
            groups[index].push(old);
            sizes[index] += old.file.size;
        } else {
            groups.push(vec![old]);
            sizes.push(old.file.size);
        }
    }
    groups
}
