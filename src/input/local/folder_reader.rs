//! Reads one folder's entries, examining only those that the earlier listing may have wrong.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::io;
use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard};

use super::batch::{Batch, examine_at_path, examine_in_folder, examine_unnameable};
use super::earlier_names::{EarlierFolder, EarlierNames};
use super::walk::{Anchors, FolderWalk};
use crate::spark::files::{MAX_ENTRIES, child_path};
use crate::support::platform::{self, OpenFolder};

const BATCH_SIZE: usize = 2048;
/// With more batches than this still to be examined, the thread that reads the names helps, so that they do not pile up.
const MOST_WAITING_BATCHES: usize = 32;

thread_local! {
    /// It serves one folder after another, since a tree has thousands of small ones.
    static SPARE_BATCH: Cell<Batch> = Cell::default();
}

pub struct FolderReader<'a> {
    walk: &'a FolderWalk<'a>,
    path: &'a str,
    earlier: Option<EarlierFolder<'a>>,
    earlier_names: Option<EarlierNames<'a>>,
    /// Whether the earlier entries still hold, but for those that are announced.
    is_trusted: bool,
    /// The names that events have pointed at.
    announced: Option<&'a BTreeSet<String>>,
}

impl<'a> FolderReader<'a> {
    pub fn new(
        walk: &'a FolderWalk<'a>,
        path: &'a str,
        earlier: Option<EarlierFolder<'a>>,
        is_trusted: bool,
    ) -> Self {
        let changes = walk.earlier.map(|earlier| earlier.changes);
        Self {
            walk,
            path,
            earlier,
            earlier_names: earlier.map(EarlierNames::new),
            is_trusted,
            announced: changes.and_then(|changes| changes.names_in(path)),
        }
    }

    /// The earlier folder, if it is trusted and no event has come from it.
    pub fn unchanged(&self) -> Option<EarlierFolder<'a>> {
        if self.is_trusted && self.announced.is_none() {
            self.earlier
        } else {
            None
        }
    }

    /// Asks for these names alone, by their full paths, since a folder above the data may allow no listing.
    pub fn look_up<'n>(
        &mut self,
        names: impl Iterator<Item = &'n str>,
        anchors: &Mutex<Anchors>,
    ) -> io::Result<Vec<Batch>> {
        let earlier_anchors = self.walk.earlier.map(|earlier| &earlier.walked.anchors);
        let mut batch = Batch::default();
        for name in names {
            let path = child_path(self.path, name);
            let stamp = platform::stamp(&path);
            let earlier_stamp = earlier_anchors.and_then(|anchors| *anchors.get(&path)?);
            let is_same = stamp.is_some() && stamp == earlier_stamp;
            self.push(&mut batch, name, !is_same || self.is_announced(name));
            let mut anchors = anchors.lock().expect("nothing panics under this lock");
            anchors.insert(path, stamp);
        }
        batch.examine(|name| examine_at_path(&child_path(self.path, name)))?;
        Ok(vec![batch])
    }

    /// Reads every name. This thread reads them while the others examine them.
    pub fn list(&mut self) -> io::Result<Vec<Batch>> {
        if let Some(earlier) = self.unchanged() {
            let mut batch = Batch::default();
            batch.push_trusted(earlier.listing.folder(earlier.id).children.clone());
            return Ok(vec![batch]);
        }
        let walk = self.walk;
        let folder = OpenFolder::open(self.path)?;
        if let Some(watch) = walk.watch_folder {
            watch(self.path, folder.identity()?);
        }
        let examiner = &Examiner {
            walk,
            folder: &folder,
            done: Mutex::default(),
        };
        let mut batch = SPARE_BATCH.take();
        let mut full_batches = 0;
        rayon::in_place_scope(|scope| {
            folder.read_names(|name| {
                self.push_listed(&mut batch, &folder, name);
                if batch.part_count() < BATCH_SIZE {
                    return ControlFlow::Continue(());
                }
                let full = batch.take();
                let position = full_batches;
                if position - examiner.done().len() > MOST_WAITING_BATCHES {
                    examiner.examine(position, full);
                } else {
                    scope.spawn(move |_| examiner.examine(position, full));
                }
                full_batches += 1;
                // Past the limit, adding the batches to the listing raises the error.
                if walk.cancel.is_requested() || full_batches * BATCH_SIZE > MAX_ENTRIES {
                    return ControlFlow::Break(());
                }
                ControlFlow::Continue(())
            })?;
            examiner.examine(full_batches, batch.take());
            io::Result::Ok(())
        })?;
        SPARE_BATCH.set(batch);
        examiner.take_in_order()
    }

    fn is_announced(&self, name: &str) -> bool {
        self.announced.is_some_and(|names| names.contains(name))
    }

    fn push_listed(&mut self, batch: &mut Batch, folder: &OpenFolder, name: &OsStr) {
        match name.to_str() {
            Some(name) => self.push(batch, name, self.is_announced(name)),
            None => batch.push_examined(&name.to_string_lossy(), examine_unnameable(folder, name)),
        }
    }

    fn push(&mut self, batch: &mut Batch, name: &str, is_announced: bool) {
        let earlier_names = self.earlier_names.as_mut();
        match earlier_names.and_then(|names| names.find(name, is_announced)) {
            Some(id) if self.is_trusted && !is_announced => batch.push_trusted(id..id + 1),
            earlier => batch.push_pending(name, earlier),
        }
    }
}

/// Examines one folder's batches, on any thread and in any order.
struct Examiner<'a> {
    walk: &'a FolderWalk<'a>,
    folder: &'a OpenFolder,
    /// By position in the folder.
    done: Mutex<BTreeMap<usize, io::Result<Batch>>>,
}

impl Examiner<'_> {
    fn examine(&self, position: usize, mut batch: Batch) {
        if self.walk.cancel.is_requested() {
            return;
        }
        let result = batch.examine(|name| examine_in_folder(self.folder, name));
        self.walk.progress.add(batch.part_count() as u64);
        if let Some(earlier) = self.walk.earlier {
            batch = batch.without_unchanged(&earlier.walked.listing);
        }
        self.done().insert(position, result.map(|()| batch));
    }

    fn done(&self) -> MutexGuard<'_, BTreeMap<usize, io::Result<Batch>>> {
        self.done.lock().expect("nothing panics under this lock")
    }

    fn take_in_order(&self) -> io::Result<Vec<Batch>> {
        std::mem::take(&mut *self.done()).into_values().collect()
    }
}
