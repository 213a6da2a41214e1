//! Visits one folder, and then its subfolders in parallel.

use std::collections::HashSet;
use std::io;
use std::path::Path;
use std::sync::atomic::Ordering;
use std::sync::{Mutex, OnceLock};

use rayon::prelude::*;
use walkdir::cursor::{Dir, ReadDirBuffer};

use super::examine::{Batch, Place, State};
use super::known::Known;
use super::reach::Reach;
use super::{Identity, Shared, Stamp};
use crate::listing::{EntryId, Fault, FolderId, Kind, Listing, MAX_ENTRIES, TOP};

const BATCH: usize = 2048;
/// Links to folders that another link has reached already. A few dozen can multiply into billions of paths.
const MAX_REPEATED_LINKS: usize = 10_000;

pub enum Contents {
    /// Unchanged: this folder of the earlier listing.
    Kept(FolderId),
    Read(Vec<Batch>),
    Unknown(Fault),
    /// It vanished between its parent's listing and its own.
    Gone,
}

pub struct Node {
    pub contents: Contents,
    /// One for each entry that is a folder, in order.
    pub subfolders: Vec<Node>,
}

struct Visit<'a> {
    shared: &'a Shared<'a>,
    parent: Option<&'a Visit<'a>>,
    path: String,
    reach: Reach<'a>,
    earlier: Option<(&'a Listing, FolderId)>,
    /// Whether the earlier listing holds, apart from the names that events announced.
    is_trusted: bool,
    identity: OnceLock<Option<Identity>>,
}

pub fn join(folder: &str, name: &str) -> String {
    format!("{}/{name}", folder.trim_end_matches('/'))
}

pub fn top(shared: &Shared) -> Node {
    let earlier = shared.scan.earlier.map(|(earlier, _)| (&*earlier.listing, TOP));
    let is_trusted = shared.scan.earlier.is_some_and(|(_, changes)| !changes.everything);
    let reach = Reach::of(shared.scan.spec);
    Visit { shared, parent: None, path: "/".to_owned(), reach, earlier, is_trusted, identity: OnceLock::new() }
        .run(false)
}

impl<'a> Visit<'a> {
    fn run(&self, is_link: bool) -> Node {
        let contents = self.contents(is_link);
        let subfolders: Vec<(&str, Option<EntryId>, State)> = match (&contents, self.earlier) {
            (Contents::Kept(folder), Some((listing, _))) => {
                let folders = listing.children(*folder).filter(|&id| listing.kind(id) == Kind::Folder);
                folders.map(|id| (listing.name(id), Some(id), State::Trusted)).collect()
            }
            (Contents::Read(batches), _) => {
                let folders = batches.iter().flat_map(Batch::iter).filter(|(_, found)| found.item.kind == Kind::Folder);
                folders.map(|(name, found)| (name, found.earlier, found.state)).collect()
            }
            _ => vec![],
        };
        let visit = |(name, earlier, state): (&str, Option<EntryId>, State)| {
            let earlier =
                self.earlier.zip(earlier).and_then(|((listing, _), id)| Some((listing, listing.as_folder(id)?)));
            let (path, reach, is_trusted) = (join(&self.path, name), self.reach.below(name), state == State::Trusted);
            Visit {
                shared: self.shared,
                parent: Some(self),
                path,
                reach,
                earlier,
                is_trusted,
                identity: OnceLock::new(),
            }
            .run(state == State::ExaminedLink)
        };
        let subfolders = subfolders.into_par_iter().map(visit).collect();
        Node { contents, subfolders }
    }

    fn contents(&self, is_link: bool) -> Contents {
        let announced = self.shared.scan.earlier.and_then(|(_, changes)| changes.names_in(&self.path));
        if !self.reach.is_whole && !self.reach.has_routes() || self.should_stop() {
            return Contents::Unknown(Fault::NotListed);
        }
        if let Some(fault) = is_link.then(|| self.link_fault()).flatten() {
            return Contents::Unknown(fault);
        }
        let kept = self.earlier.filter(|_| self.is_trusted);
        if let Some(fault) = kept.and_then(|(listing, folder)| listing.folder(folder).fault.clone()) {
            return Contents::Unknown(fault);
        }
        let read = match (self.reach.needs_listing(), kept, announced) {
            (false, ..) => Ok(vec![self.look_up(announced)]),
            (true, Some((_, folder)), None) => return Contents::Kept(folder),
            (true, ..) => self.list(announced),
        };
        match read
            .and_then(|mut batches| batches.iter_mut().find_map(|batch| batch.error.take()).map_or(Ok(batches), Err))
        {
            Ok(batches) => Contents::Read(batches),
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                Contents::Gone
            }
            Err(error) => Contents::Unknown(Fault::Unreadable(error.kind().to_string())),
        }
    }

    /// Past the limit on entries, assembling the listing raises the error.
    fn should_stop(&self) -> bool {
        self.shared.scan.cancel.is_requested() || self.shared.entries.get() > 2 * BATCH as u64 + MAX_ENTRIES as u64
    }

    fn identity(&self) -> Option<Identity> {
        *self.identity.get_or_init(|| Stamp::at(&self.path).map(|stamp| stamp.identity))
    }

    fn link_fault(&self) -> Option<Fault> {
        let (target, shared) = (self.identity()?, self.shared);
        // A glob goes round a cycle only as often as it has levels.
        if !self.reach.has_routes()
            && std::iter::successors(self.parent, |above| above.parent).any(|above| above.identity() == Some(target))
        {
            return Some(Fault::LinkCycle);
        }
        let is_repeat = !shared.link_targets.lock().expect("nothing panics under this lock").insert(target);
        (is_repeat && shared.repeated_links.fetch_add(1, Ordering::Relaxed) >= MAX_REPEATED_LINKS)
            .then_some(Fault::TooManyLinks)
    }

    fn stamp_time(&self) -> Option<u32> {
        self.shared.scan.earlier.map(|_| self.shared.now)
    }

    fn push(&self, batch: &mut Batch, known: &mut Option<Known>, name: &str, is_announced: bool) {
        let earlier = known.as_mut().and_then(|known| known.find(name, is_announced));
        let state = if self.is_trusted && !is_announced && earlier.is_some() { State::Trusted } else { State::Pending };
        batch.push(name, state, earlier.zip(self.earlier).map(|(id, (listing, _))| (id, listing.item(id))));
    }

    fn look_up(&self, announced: Option<&HashSet<String>>) -> Batch {
        let (mut batch, mut known) =
            (Batch::default(), self.earlier.map(|(listing, folder)| Known::new(listing, folder)));
        for name in self.reach.names() {
            let path = join(&self.path, name);
            let stamp = Stamp::at(&path);
            let is_same =
                self.shared.scan.earlier.is_some_and(|(earlier, _)| earlier.anchors.get(&path) == Some(&stamp));
            self.shared.anchors.lock().expect("nothing panics under this lock").insert(path, stamp);
            self.push(
                &mut batch,
                &mut known,
                name,
                !is_same || stamp.is_none() || announced.is_some_and(|names| names.contains(name)),
            );
        }
        batch.examine(&Place::Path(Path::new(&self.path)), self.stamp_time());
        batch
    }

    /// One thread reads names while the others examine them.
    fn list(&self, announced: Option<&HashSet<String>>) -> io::Result<Vec<Batch>> {
        let folder = Dir::open(&self.path)?;
        (self.shared.scan.before_listing)(&self.path, Identity::of(&folder.self_metadata()?));
        let mut entries = folder.try_clone()?.read_dir(ReadDirBuffer::new())?;
        let mut known = self.earlier.map(|(listing, folder)| Known::new(listing, folder));
        let done = Mutex::new(vec![]);
        let examine = |index: usize, mut batch: Batch| {
            if !self.shared.scan.cancel.is_requested() {
                batch.examine(&Place::Open(&folder), self.stamp_time());
            }
            self.shared.scan.progress.add(batch.len() as u64);
            done.lock().expect("nothing panics under this lock").push((index, batch));
        };
        rayon::in_place_scope(|scope| {
            let (mut batch, mut index) = (Batch::default(), 0);
            while let Some(entry) = entries.next() {
                let entry = entry?;
                match entry.file_name().to_str() {
                    Some(name) => {
                        self.push(&mut batch, &mut known, name, announced.is_some_and(|names| names.contains(name)))
                    }
                    None => batch
                        .push_not_utf8(&entry.file_name().to_string_lossy(), folder.metadata(entry.file_name()).ok()),
                }
                if batch.len() == BATCH {
                    let (full, examine) = (std::mem::take(&mut batch), &examine);
                    scope.spawn(move |_| examine(index, full));
                    index += 1;
                    self.shared.entries.add(BATCH as u64);
                    if self.should_stop() {
                        break;
                    }
                }
            }
            self.shared.entries.add(batch.len() as u64);
            examine(index, batch);
            io::Result::Ok(())
        })?;
        let mut batches = done.into_inner().expect("the threads have ended");
        batches.sort_unstable_by_key(|&(index, _)| index);
        Ok(batches.into_iter().map(|(_, batch)| batch).collect())
    }
}
