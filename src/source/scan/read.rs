//! Reads one folder's entries, examining only those that the earlier listing cannot vouch for.

use std::cell::Cell;
use std::collections::HashSet;
use std::io;
use std::os::fd::AsFd;
use std::sync::Mutex;

use rustix::fs::AtFlags;
use walkdir::cursor::{Dir, ReadDirBuffer};

use super::batch::{Batch, Found, State};
use super::examine::{examine, item_of};
use super::known::Known;
use super::{Identity, Shared, Stamp};
use crate::listing::{EntryKind, FolderId, Listing, MAX_ENTRIES, Metadata};

const BATCH: usize = 2048;

thread_local! {
    /// Buffers that serve one folder after another, since a tree has thousands of small ones.
    static BUFFERS: Cell<Option<(ReadDirBuffer, Batch)>> = const { Cell::new(None) };
}

pub fn join(folder: &str, name: &str) -> String {
    [folder.trim_end_matches('/'), name].join("/")
}

pub struct Reading<'a> {
    pub shared: &'a Shared<'a>,
    pub path: &'a str,
    pub earlier: Option<(&'a Listing, FolderId)>,
    pub is_trusted: bool,
    /// The names that events have pointed at.
    pub announced: Option<&'a HashSet<String>>,
}

impl Reading<'_> {
    fn is_announced(&self, name: &str) -> bool {
        self.announced.is_some_and(|names| names.contains(name))
    }

    fn stamp_time(&self) -> Option<u32> {
        self.shared.scan.earlier.map(|_| self.shared.now)
    }

    fn push(&self, batch: &mut Batch, known: &mut Option<Known>, name: &str, is_announced: bool) {
        let earlier = known
            .as_mut()
            .and_then(|known| known.find(name, is_announced));
        match earlier.zip(self.earlier) {
            Some((id, _)) if self.is_trusted && !is_announced => batch.push_trusted(id..id + 1),
            known => {
                let item = known
                    .map(|(id, (listing, _))| listing.metadata(id))
                    .unwrap_or_default();
                batch.push(Found {
                    name,
                    state: State::Pending,
                    item,
                    earlier,
                });
            }
        }
    }

    pub fn look_up<'n>(&self, names: impl Iterator<Item = &'n str>) -> Batch {
        let (mut batch, mut known) = (
            Batch::default(),
            self.earlier
                .map(|(listing, folder)| Known::new(listing, folder)),
        );
        for name in names {
            let path = join(self.path, name);
            let stamp = Stamp::at(&path);
            let is_same = self
                .shared
                .scan
                .earlier
                .is_some_and(|(earlier, _)| earlier.anchors.get(&path) == Some(&stamp));
            self.shared
                .anchors
                .lock()
                .expect("nothing panics under this lock")
                .insert(path, stamp);
            self.push(
                &mut batch,
                &mut known,
                name,
                !is_same || stamp.is_none() || self.is_announced(name),
            );
        }
        // A folder above the data may allow no opening, so these go by full path.
        batch.examine(self.stamp_time(), |name| {
            examine(rustix::fs::CWD, &join(self.path, name))
        });
        batch
    }

    /// One thread reads names while the others examine them.
    pub fn list(&self) -> io::Result<Vec<Batch>> {
        if let (Some((listing, folder)), true, None) =
            (self.earlier, self.is_trusted, self.announced)
        {
            let mut unchanged = Batch::default();
            unchanged.push_trusted(listing.folder(folder).children.clone());
            return Ok(vec![unchanged]);
        }
        let folder = Dir::open(self.path)?;
        if let Some(observe) = self.shared.scan.before_listing {
            observe(self.path, Identity::of(&rustix::fs::fstat(&folder)?));
        }
        let (mut buffer, mut batch) = BUFFERS.take().unwrap_or_default();
        let mut entries = folder.try_clone()?.read_dir(&mut buffer)?;
        let mut known = self
            .earlier
            .map(|(listing, folder)| Known::new(listing, folder));
        let done = Mutex::new(vec![]);
        let finish = |index: usize, mut batch: Batch| {
            if !self.shared.scan.cancel.is_requested() {
                batch.examine(self.stamp_time(), |name| examine(folder.as_fd(), name));
            }
            self.shared.scan.progress.add(batch.len() as u64);
            done.lock()
                .expect("nothing panics under this lock")
                .push((index, batch));
        };
        rayon::in_place_scope(|scope| {
            let mut index = 0;
            while let Some(entry) = entries.next() {
                let entry = entry?;
                match entry.file_name().to_str() {
                    Some(name) => self.push(&mut batch, &mut known, name, self.is_announced(name)),
                    None => {
                        let size = rustix::fs::statat(&folder, entry.file_name(), AtFlags::empty())
                            .map_or(0, |stat| item_of(&stat).size);
                        let item = Metadata {
                            kind: EntryKind::NotUtf8,
                            size,
                            ..Metadata::default()
                        };
                        batch.push(Found {
                            name: &entry.file_name().to_string_lossy(),
                            state: State::Examined,
                            item,
                            earlier: None,
                        });
                    }
                }
                if batch.len() == BATCH {
                    let (full, finish) = (batch.take(), &finish);
                    scope.spawn(move |_| finish(index, full));
                    index += 1;
                    // Past the limit, adding the batches to the listing raises the error.
                    if self.shared.scan.cancel.is_requested() || index * BATCH > MAX_ENTRIES {
                        break;
                    }
                }
            }
            finish(index, batch.take());
            io::Result::Ok(())
        })?;
        drop(entries);
        BUFFERS.set(Some((buffer, batch)));
        let mut batches = done.into_inner().expect("the threads have ended");
        batches.sort_unstable_by_key(|&(index, _)| index);
        Ok(batches.into_iter().map(|(_, batch)| batch).collect())
    }
}
