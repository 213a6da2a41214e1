//! Reads each file's row groups once, and keeps them for as long as the file stays the same.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, MutexGuard};

use index_vec::IndexVec;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::footer_limit::{BEYOND_THE_LIMIT, FooterLimit};
use super::row_groups::{FileRows, GroupedFormat, GroupsError, RowGroup, total_rows};
use super::{avro, logged_rows, orc, parquet};
use crate::cancel::Cancel;
use crate::listing::{EntryId, InputTree, Listing};
use crate::plan::{InputFiles, InputId};
use crate::source::Progress;
use crate::store::{Store, StoreFile};

/// With more, the sum over all files could overflow.
const MAX_ROWS_IN_FILE: u64 = 500_000_000_000;

/// A file as it is now. A hash stands for the path, which would take more room than the groups.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct FileVersion {
    path_hash: u64,
    size: u64,
    arrived: u32,
    changed: u32,
}

impl FileVersion {
    fn of(listing: &Listing, file: EntryId) -> Self {
        let mut hasher = DefaultHasher::new();
        listing.name(file).hash(&mut hasher);
        for folder in listing.ancestors(listing.parent(file)) {
            listing.folder_name(folder).hash(&mut hasher);
        }
        let metadata = listing.metadata(file);
        Self {
            path_hash: hasher.finish(),
            size: metadata.size,
            arrived: metadata.arrived,
            changed: metadata.changed,
        }
    }
}

type Kept = HashMap<(GroupedFormat, FileVersion), Arc<FileRows>>;

#[derive(Default)]
pub struct Footers(Mutex<Kept>);

/// One request to read footers.
pub struct Reading<'a> {
    /// `None` for an exported table, whose log still gives rows.
    pub store: Option<&'a dyn Store>,
    pub tree: &'a InputTree,
    pub format: GroupedFormat,
    pub limit: &'a FooterLimit,
    /// It advances by one for each file.
    pub progress: &'a Progress,
    pub cancel: &'a Cancel,
}

impl Reading<'_> {
    fn read(&self, file: EntryId, format: GroupedFormat) -> FileRows {
        let Some(store) = self.store else {
            return FileRows::Hidden("it is cut, and a listing holds no footers");
        };
        let listing = &self.tree.listing;
        let size = listing.size(file);
        let first_read = store.cheap_read_size();
        // An empty file is not opened, since it may be a pipe.
        if size == 0 {
            return read_file_rows(format, &Vec::new(), size, first_read);
        }
        match store.open(&listing.absolute_path(file)) {
            Ok(opened) => read_file_rows(format, &*opened, size, first_read),
            Err(error) => FileRows::Unreadable(error.to_string()),
        }
    }
}

impl Footers {
    fn lock(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().expect("nothing panics under this lock")
    }

    /// The rows of each file that `is_wanted`. `None` if it was cancelled. What it had read by then is kept.
    pub fn of(
        &self,
        reading: &Reading,
        inputs: &InputFiles,
        is_wanted: impl Fn(InputId) -> bool + Sync,
    ) -> Option<IndexVec<InputId, Arc<FileRows>>> {
        self.forget_files_that_went(reading.tree);
        let pool = pool_of(reading.store.map_or(1, Store::parallel_reads));
        let is_beyond = reading.limit.files_beyond(inputs, &is_wanted);
        let beyond_the_limit = Arc::new(BEYOND_THE_LIMIT);
        let not_opened = Arc::new(FileRows::NOT_OPENED);
        let of_input = |input| {
            if is_beyond.as_ref().is_some_and(|is_beyond| is_beyond[input]) {
                reading.progress.add(1);
                Some(beyond_the_limit.clone())
            } else if is_wanted(input) {
                self.of_input(reading, inputs, input)
            } else {
                Some(not_opened.clone())
            }
        };
        let all = (0..inputs.files.len()).into_par_iter().map(InputId::new);
        let rows: Option<Vec<_>> = pool.install(|| all.map(of_input).collect());
        rows.map(IndexVec::from)
    }

    fn of_input(
        &self,
        reading: &Reading,
        inputs: &InputFiles,
        input: InputId,
    ) -> Option<Arc<FileRows>> {
        if reading.cancel.is_requested() {
            return None;
        }
        reading.progress.add(1);
        let listing = &reading.tree.listing;
        let file = inputs.files[input];
        let mut format = reading.format;
        if let Some(table) = &inputs.table {
            match logged_rows::footer_format(table.file(input)) {
                Ok(own) => format = own,
                Err(hidden) => return Some(hidden),
            }
        }
        let key = (format, FileVersion::of(listing, file));
        if let Some(known) = self.lock().get(&key) {
            return Some(known.clone());
        }
        let rows = Arc::new(reading.read(file, format));
        // An error of the store may pass, so it is worth another try.
        if !matches!(*rows, FileRows::Unreadable(_)) {
            self.lock().insert(key, rows.clone());
        }
        Some(rows)
    }

    /// Keeps a long watch from growing without end. It waits until the pass over the files is worth it.
    fn forget_files_that_went(&self, tree: &InputTree) {
        let mut kept = self.lock();
        if kept.len() <= 2 * tree.leaves.len() {
            return;
        }
        let versions = tree
            .leaves
            .iter()
            .map(|&id| FileVersion::of(&tree.listing, id));
        let present: HashSet<FileVersion> = versions.collect();
        kept.retain(|(_, version), _| present.contains(version));
    }
}

pub fn pool_of(threads: usize) -> ThreadPool {
    let builder = ThreadPoolBuilder::new().num_threads(threads);
    builder.build().expect("the system can start threads")
}

/// `first_read` is how many bytes to ask for at a time where the format does not say.
pub fn read_file_rows(
    format: GroupedFormat,
    file: &dyn StoreFile,
    size: u64,
    first_read: u64,
) -> FileRows {
    let groups = match format {
        GroupedFormat::Parquet => parquet::row_groups(file, size, first_read),
        GroupedFormat::Orc => orc::stripes(file, size, first_read),
        GroupedFormat::Avro => avro::blocks(file, size, first_read),
    };
    match groups {
        Ok(groups) if total_rows(&groups) > MAX_ROWS_IN_FILE => {
            FileRows::Hidden("it claims more than 500 billion rows, which is the limit")
        }
        Ok(mut groups) => {
            groups.sort_by_key(|group: &RowGroup| format.deciding_byte(group));
            FileRows::Groups(groups.into())
        }
        Err(GroupsError::Hidden(reason)) => FileRows::Hidden(reason),
        Err(GroupsError::Damaged(reason)) => FileRows::Damaged(reason),
        Err(GroupsError::Store(error)) => FileRows::Unreadable(error.to_string()),
    }
}
