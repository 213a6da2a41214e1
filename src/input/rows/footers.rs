//! Reads each file's row groups once, and keeps them for as long as the file stays the same.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Mutex, MutexGuard};

use foldhash::fast::FixedState;
use index_vec::{IndexVec, index_vec};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use strum::VariantArray;

use super::footer_limit::{BEYOND_THE_LIMIT, FooterLimit};
use super::kept_footer::KeptFooter;
use super::listed_file::ListedFile;
use super::row_groups::{FileRows, GroupedFormat, GroupsError, RowGroup, RowGroups, total_rows};
use super::{avro, logged_rows, orc, parquet};
use crate::input::Progress;
use crate::input::stores::{Store, StoreFile};
use crate::spark::files::{EntryId, FolderId, InputTree, Listing};
use crate::spark::plan::{InputFiles, InputId};
use crate::support::cancel::Cancel;

/// With more, the sum over all files could overflow.
const MAX_ROWS_IN_FILE: u64 = 500_000_000_000;

/// Stands for a file as it is now, read in one format. It is a hash, since the path would take more room than the footer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FileKey(u64);

/// Gives the keys of one listing's files.
pub struct FileKeys<'a> {
    listing: &'a Listing,
    path_hashes: IndexVec<FolderId, u64>,
}

impl<'a> FileKeys<'a> {
    pub fn of(listing: &'a Listing) -> Self {
        let mut path_hashes = IndexVec::new();
        for folder in listing.folder_ids() {
            let above = path_hashes.get(listing.parent_folder(folder)).copied();
            path_hashes.push(hash_of((above, listing.folder_name(folder))));
        }
        Self {
            listing,
            path_hashes,
        }
    }

    pub fn key(&self, file: EntryId, format: GroupedFormat) -> FileKey {
        let listing = self.listing;
        let path = (self.path_hashes[listing.parent(file)], listing.name(file));
        let file = listing.metadata(file);
        let version = (file.size, file.arrived, file.changed);
        FileKey(hash_of((path, version, format)))
    }
}

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Its keys are hashes already, so a quick hasher does.
type FootersByKey = HashMap<FileKey, KeptFooter, FixedState>;

/// Every footer that has been read.
#[derive(Default)]
pub struct Footers(Mutex<FootersByKey>);

/// The footer of each file of one plan.
pub type InputFooters = IndexVec<InputId, KeptFooter>;

pub struct FooterRequest<'a> {
    /// `None` for an exported table, whose log still gives rows.
    pub store: Option<&'a dyn Store>,
    pub tree: &'a InputTree,
    pub format: GroupedFormat,
    pub limit: &'a FooterLimit,
    /// It advances by one for each file.
    pub progress: &'a Progress,
    pub cancel: &'a Cancel,
}

impl FooterRequest<'_> {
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
        request: &FooterRequest,
        inputs: &InputFiles,
        is_wanted: impl Fn(InputId) -> bool + Sync,
    ) -> Option<InputFooters> {
        // A table's log often gives every row.
        if !inputs.files.indices().any(&is_wanted) {
            return Some(index_vec![KeptFooter::NotOpened; inputs.files.len()]);
        }
        let keys = FileKeys::of(&request.tree.listing);
        self.forget_removed_files(request.tree, &keys);
        let pool = pool_of(request.store.map_or(1, Store::parallel_reads));
        let mut footers = self.known(request, &keys, inputs, &is_wanted, &pool);
        let found = footers.iter().filter(|footer| footer.was_opened());
        request.progress.add(found.count() as u64);

        let read_if_missing = |(place, footer): (usize, &mut KeptFooter)| {
            let input = InputId::new(place);
            if !footer.was_opened() && is_wanted(input) {
                let format = format_of(request, inputs, input).ok()?;
                *footer = self.read(request, &keys, inputs.files[input], format)?;
            }
            Some(())
        };
        let places = footers.par_iter_mut().enumerate();
        pool.install(|| places.try_for_each(read_if_missing))?;
        Some(footers.into())
    }

    /// What is known of each file with no reading. After a file has arrived, that is all the others.
    fn known(
        &self,
        request: &FooterRequest,
        keys: &FileKeys,
        inputs: &InputFiles,
        is_wanted: &(impl Fn(InputId) -> bool + Sync),
        pool: &ThreadPool,
    ) -> Vec<KeptFooter> {
        let files_beyond = request.limit.files_beyond(inputs, is_wanted);
        let is_beyond = |input: InputId| files_beyond.as_ref().is_some_and(|files| files[input]);
        let beyond_the_limit = KeptFooter::of(BEYOND_THE_LIMIT);
        let all = (0..inputs.files.len()).into_par_iter().map(InputId::new);

        // Each look-up waits for memory. With the keys made first the waits overlap, which is several times as fast.
        let key_of = |input| {
            let mut format = request.format;
            if is_wanted(input) && !is_beyond(input) {
                format = format_of(request, inputs, input).unwrap_or(format);
            }
            keys.key(inputs.files[input], format)
        };
        let input_keys: Vec<FileKey> = pool.install(|| all.clone().map(key_of).collect());

        let kept = self.lock();
        let by_key = &*kept;
        let look_up = |(input, key)| {
            if !is_wanted(input) {
                return KeptFooter::NotOpened;
            }
            let found = by_key.get(&key).cloned();
            if is_beyond(input) {
                // A file that was found damaged stays so when others push it past the limit.
                return found.unwrap_or_else(|| beyond_the_limit.clone());
            }
            match format_of(request, inputs, input) {
                Ok(_) => found.unwrap_or(KeptFooter::NotOpened),
                Err(hidden) => KeptFooter::of(hidden),
            }
        };
        pool.install(|| all.zip(input_keys).map(look_up).collect())
    }

    /// `None` if it was cancelled.
    fn read(
        &self,
        request: &FooterRequest,
        keys: &FileKeys,
        file: EntryId,
        format: GroupedFormat,
    ) -> Option<KeptFooter> {
        if request.cancel.is_requested() {
            return None;
        }
        request.progress.add(1);
        let key = keys.key(file, format);
        // The path can name a file twice, and another job can have read it meanwhile.
        if let Some(known) = self.lock().get(&key) {
            return Some(known.clone());
        }
        let rows = request.read(file, format);
        // An error of the store may pass, so it is not kept.
        let may_pass = matches!(rows, FileRows::Unreadable(_) | FileRows::Obstructed(_));
        let footer = KeptFooter::of(rows);
        if !may_pass {
            self.lock().insert(key, footer.clone());
        }
        Some(footer)
    }

    /// Keeps a long watch from growing without end. It waits until the pass over the files is worth it.
    fn forget_removed_files(&self, tree: &InputTree, keys: &FileKeys) {
        let mut kept = self.lock();
        if kept.len() <= 2 * tree.leaves.len() {
            return;
        }
        let mut present = HashSet::new();
        for &file in tree.leaves.iter() {
            let formats = GroupedFormat::VARIANTS.iter();
            let own_keys = formats.map(|&format| keys.key(file, format));
            present.extend(own_keys.filter(|key| kept.contains_key(key)));
        }
        kept.retain(|key, _| present.contains(key));
    }

    fn lock(&self) -> MutexGuard<'_, FootersByKey> {
        self.0.lock().expect("nothing panics under this lock")
    }
}

/// The format in which to read a file's footer, or why it is not read. A table's files can be of several.
fn format_of(
    request: &FooterRequest,
    inputs: &InputFiles,
    input: InputId,
) -> Result<GroupedFormat, FileRows> {
    match &inputs.table {
        Some(table) => logged_rows::footer_format(table.file(input)),
        None => Ok(request.format),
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
            FileRows::Groups(RowGroups::of(&groups))
        }
        Err(GroupsError::Hidden(reason)) => FileRows::Hidden(reason),
        Err(GroupsError::Damaged(reason)) => FileRows::Damaged(reason),
        Err(GroupsError::Store(error)) => error.into(),
    }
}
