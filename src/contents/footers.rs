//! Reads each file's row groups once, and keeps them for as long as the file stays the same.

mod packed;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, MutexGuard};

use index_vec::{IndexVec, index_vec};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use strum::VariantArray;

use self::packed::{FooterId, KeptFooters, PackedFooters};
use super::footer_limit::{BEYOND_THE_LIMIT, FooterLimit};
use super::listed_file::ListedFile;
use super::row_groups::{FileRows, GroupedFormat, GroupsError, RowGroup, RowGroups, total_rows};
use super::{avro, logged_rows, orc, parquet};
use crate::cancel::Cancel;
use crate::listing::{EntryId, InputTree, Listing};
use crate::plan::{InputFiles, InputId};
use crate::source::Progress;
use crate::store::{Store, StoreFile};

/// With more, the sum over all files could overflow.
const MAX_ROWS_IN_FILE: u64 = 500_000_000_000;

/// Stands for a file as it is now, read in one format. Its path would take more room than its groups.
pub fn key_of(listing: &Listing, file: EntryId, format: GroupedFormat) -> u64 {
    let mut hasher = DefaultHasher::new();
    listing.name(file).hash(&mut hasher);
    for folder in listing.ancestors(listing.parent(file)) {
        listing.folder_name(folder).hash(&mut hasher);
    }
    let metadata = listing.metadata(file);
    (format, metadata.size, metadata.arrived, metadata.changed).hash(&mut hasher);
    hasher.finish()
}

/// The inner one is replaced to forget files, so that the ids of a reading that is under way stay valid.
#[derive(Default)]
pub struct Footers(Mutex<Arc<Mutex<KeptFooters>>>);

/// The footer of each file of one plan.
pub struct InputFooters {
    packed: PackedFooters,
    ids: IndexVec<InputId, FooterId>,
}

impl InputFooters {
    pub fn get(&self, input: InputId) -> FileRows {
        self.packed.get(self.ids[input])
    }
}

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
        let file = ListedFile::new(store, listing, file);
        let rows = match file.open() {
            Ok(opened) => read_file_rows(format, &*opened, size, first_read),
            Err(error) => error.into(),
        };
        if matches!(rows, FileRows::Groups(_) | FileRows::Obstructed(_)) {
            return rows;
        }
        file.change_since_listing()
            .map_or(rows, FileRows::Obstructed)
    }
}

impl Footers {
    /// The rows of each file that `is_wanted`. `None` if it was cancelled. What it had read by then is kept.
    pub fn of(
        &self,
        reading: &Reading,
        inputs: &InputFiles,
        is_wanted: impl Fn(InputId) -> bool + Sync,
    ) -> Option<InputFooters> {
        let kept = self.without_files_that_went(reading.tree);
        let pool = pool_of(reading.store.map_or(1, Store::parallel_reads));
        let is_beyond = reading.limit.files_beyond(inputs, &is_wanted);
        let beyond_the_limit = id_of_reason(&kept, BEYOND_THE_LIMIT);
        let not_opened = id_of_reason(&kept, FileRows::NotOpened);
        let id_of = |input| {
            if is_beyond.as_ref().is_some_and(|is_beyond| is_beyond[input]) {
                reading.progress.add(1);
                // A file that was found damaged stays so when others push it past the limit.
                let key = key_of(&reading.tree.listing, inputs.files[input], reading.format);
                Some(lock(&kept).find(key).unwrap_or(beyond_the_limit))
            } else if is_wanted(input) {
                of_input(&kept, reading, inputs, input)
            } else {
                Some(not_opened)
            }
        };
        let mut ids = index_vec![not_opened; inputs.files.len()];
        let places = ids.raw.par_iter_mut().enumerate();
        pool.install(|| {
            places.try_for_each(|(input, place)| {
                *place = id_of(InputId::new(input))?;
                Some(())
            })
        })?;
        let packed = lock(&kept).packed.clone();
        Some(InputFooters { packed, ids })
    }

    /// Keeps a long watch from growing without end. It waits until the pass over the files is worth it.
    fn without_files_that_went(&self, tree: &InputTree) -> Arc<Mutex<KeptFooters>> {
        let mut current = lock(&self.0);
        let kept = lock(&current);
        if kept.count() <= 2 * tree.leaves.len() {
            return current.clone();
        }
        let mut present = KeptFooters::default();
        for &file in tree.leaves.iter() {
            for &format in GroupedFormat::VARIANTS {
                let key = key_of(&tree.listing, file, format);
                if let Some(id) = kept.find(key) {
                    present.insert(key, kept.packed.get(id));
                }
            }
        }
        drop(kept);
        *current = Arc::new(Mutex::new(present));
        current.clone()
    }
}

fn of_input(
    kept: &Mutex<KeptFooters>,
    reading: &Reading,
    inputs: &InputFiles,
    input: InputId,
) -> Option<FooterId> {
    if reading.cancel.is_requested() {
        return None;
    }
    reading.progress.add(1);
    let file = inputs.files[input];
    let mut format = reading.format;
    if let Some(table) = &inputs.table {
        match logged_rows::footer_format(table.file(input)) {
            Ok(own) => format = own,
            Err(hidden) => return Some(id_of_reason(kept, hidden)),
        }
    }
    let key = key_of(&reading.tree.listing, file, format);
    if let Some(known) = lock(kept).find(key) {
        return Some(known);
    }
    Some(match reading.read(file, format) {
        // An error of the store may pass, so it is not kept for the file.
        error @ (FileRows::Unreadable(_) | FileRows::Obstructed(_)) => id_of_reason(kept, error),
        rows => lock(kept).insert(key, rows),
    })
}

/// One record serves all files whose groups are unknown for this reason.
fn id_of_reason(kept: &Mutex<KeptFooters>, reason: FileRows) -> FooterId {
    let mut hasher = DefaultHasher::new();
    reason.hash(&mut hasher);
    lock(kept).insert(hasher.finish(), reason)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("nothing panics under this lock")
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
            FileRows::Groups(RowGroups::of(&groups))
        }
        Err(GroupsError::Hidden(reason)) => FileRows::Hidden(reason),
        Err(GroupsError::Damaged(reason)) => FileRows::Damaged(reason),
        Err(GroupsError::Store(error)) => error.into(),
    }
}
