//! Visits one folder, and then its subfolders in parallel.

use std::collections::HashSet;
use std::sync::{Mutex, MutexGuard, OnceLock};

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::assembler::{Assembler, Discovery, Subfolder};
use super::batch::Batch;
use super::context::{Earlier, Scan};
use super::earlier_names::EarlierFolder;
use super::folder_reader::FolderReader;
use super::paths::join;
use super::reach::Reach;
use super::scanned::Anchors;
use super::{examine, tables_above};
use crate::listing::{FolderId, TOP, Table, WhyUnlisted};
use crate::platform::{self, Identity};

/// Links to folders that another link has reached already. A few dozen can multiply into billions of paths.
const MAX_REPEATED_LINKS: usize = 10_000;

pub struct Visited<'a> {
    pub assembler: Assembler<'a>,
    pub anchors: Anchors,
    pub tables_above: Vec<Table>,
    pub has_silent_links: bool,
}

/// What the threads of one scan share.
struct Shared<'a> {
    scan: &'a Scan<'a>,
    /// Each folder joins it as soon as it is read, while other threads wait on the system.
    assembler: Mutex<Assembler<'a>>,
    anchors: Mutex<Anchors>,
    tables_above: Mutex<Vec<Table>>,
    links: Mutex<FolderLinks>,
}

#[derive(Default)]
struct FolderLinks {
    targets: HashSet<Identity>,
    repeats: usize,
    leads_to_any_file: bool,
}

struct Visit<'a, 'scan> {
    shared: &'a Shared<'scan>,
    parent: Option<&'a Visit<'a, 'scan>>,
    folder: FolderId,
    path: String,
    reach: Reach<'a>,
    earlier: Option<EarlierFolder<'a>>,
    discovery: Discovery,
    identity: OnceLock<Option<Identity>>,
}

pub fn from_top<'a>(scan: &'a Scan<'a>) -> Result<Visited<'a>> {
    let shared = Shared {
        scan,
        assembler: Mutex::new(Assembler::new(scan)),
        anchors: Mutex::default(),
        tables_above: Mutex::default(),
        links: Mutex::default(),
    };
    let discovery = match scan.earlier {
        Some(earlier) if !earlier.changes.everything => Discovery::Trusted,
        _ => Discovery::Examined,
    };
    let top = Visit {
        shared: &shared,
        parent: None,
        folder: TOP,
        path: "/".to_owned(),
        reach: Reach::of(scan.spec),
        earlier: scan.earlier.map(|earlier| EarlierFolder {
            listing: &earlier.scanned.listing,
            id: TOP,
        }),
        discovery,
        identity: OnceLock::new(),
    };
    top.run()?;
    let links = into_inner(shared.links);
    // What was trusted was not looked at, and may hold such links.
    let may_keep_links =
        |earlier: Earlier| earlier.scanned.has_silent_links && !earlier.changes.everything;
    let mut visited = Visited {
        has_silent_links: links.leads_to_any_file
            || links.repeats > 0
            || scan.earlier.is_some_and(may_keep_links),
        assembler: into_inner(shared.assembler),
        anchors: into_inner(shared.anchors),
        tables_above: into_inner(shared.tables_above),
    };
    tables_above::sort(&mut visited.tables_above);
    Ok(visited)
}

impl<'scan> Visit<'_, 'scan> {
    fn run(&self) -> Result<()> {
        let scan = self.shared.scan;
        ensure!(!scan.cancel.is_requested(), "the scan was cancelled");
        let is_trusted = self.discovery == Discovery::Trusted;
        let mut reader = FolderReader::new(scan, &self.path, self.earlier, is_trusted);
        let batches = match self.read(&mut reader) {
            Ok(batches) => batches,
            Err(why) => {
                lock(&self.shared.assembler).set_unlisted(self.folder, why);
                return Ok(());
            }
        };
        // A name that is looked up is an anchor, which is checked by itself.
        if self.reach.needs_listing() && batches.iter().any(|batch| batch.has_file_links) {
            lock(&self.shared.links).leads_to_any_file = true;
        }
        let mut has_entries = false;
        let mut subfolders = vec![];
        let mut assembler = lock(&self.shared.assembler);
        // Each batch is freed as it is copied.
        for batch in batches {
            batch.try_for_each(|found| {
                has_entries = true;
                assembler.add(self.folder, found, &mut subfolders)
            })?;
        }
        drop(assembler);
        if has_entries && !self.reach.is_whole {
            let tables = self.tables(reader.unchanged(), &subfolders);
            lock(&self.shared.tables_above).extend(tables);
        }
        drop(reader);
        let subfolders = subfolders.into_par_iter();
        subfolders.try_for_each(|subfolder| self.below(&subfolder).run())
    }

    fn below(&self, subfolder: &Subfolder) -> Visit<'_, 'scan> {
        let earlier = self.earlier.and_then(|EarlierFolder { listing, .. }| {
            let id = listing.as_folder(subfolder.earlier?)?;
            Some(EarlierFolder { listing, id })
        });
        Visit {
            shared: self.shared,
            parent: Some(self),
            folder: subfolder.id,
            path: join(&self.path, &subfolder.name),
            reach: self.reach.below(&subfolder.name),
            earlier,
            discovery: subfolder.discovery,
            identity: OnceLock::new(),
        }
    }

    fn read(&self, reader: &mut FolderReader) -> Result<Vec<Batch>, WhyUnlisted> {
        if let Some(why) = self.why_not_to_enter() {
            return Err(why);
        }
        let batches = if self.reach.needs_listing() {
            reader.list()
        } else {
            reader.look_up(self.reach.names(), &self.shared.anchors)
        };
        match batches {
            Ok(batches) => Ok(batches),
            // It has vanished since its parent was listed, and its files with it.
            Err(error) if examine::means_gone(&error) => Ok(vec![]),
            Err(error) => Err(WhyUnlisted::Unreadable(error.kind().to_string())),
        }
    }

    fn why_not_to_enter(&self) -> Option<WhyUnlisted> {
        if !self.reach.is_whole && !self.reach.has_routes() {
            return Some(WhyUnlisted::NotListed);
        }
        match self.discovery {
            Discovery::Trusted => {
                let earlier = self.earlier?;
                earlier.listing.folder(earlier.id).why_unlisted.clone()
            }
            Discovery::ThroughLink => self.why_not_to_follow_link(),
            Discovery::Examined => None,
        }
    }

    fn why_not_to_follow_link(&self) -> Option<WhyUnlisted> {
        let target = self.identity()?;
        let mut ancestors = std::iter::successors(self.parent, |visit| visit.parent);
        // A glob goes round a cycle only as often as it has levels.
        if !self.reach.has_routes() && ancestors.any(|visit| visit.identity() == Some(target)) {
            return Some(WhyUnlisted::LinkCycle);
        }
        let mut links = lock(&self.shared.links);
        if links.targets.insert(target) {
            return None;
        }
        links.repeats += 1;
        (links.repeats > MAX_REPEATED_LINKS).then_some(WhyUnlisted::TooManyLinks)
    }

    fn identity(&self) -> Option<Identity> {
        let ask = || platform::stamp(&self.path).map(|stamp| stamp.identity);
        *self.identity.get_or_init(ask)
    }

    /// The tables whose root is this folder, which lies above the matches.
    fn tables(&self, unchanged: Option<EarlierFolder>, subfolders: &[Subfolder]) -> Vec<Table> {
        // A folder that led to nothing was not searched.
        if let Some(earlier) = unchanged
            && earlier.listing.has_children(earlier.id)
        {
            return tables_above::found_earlier(&self.path, earlier);
        }
        let knows_subfolders = self.reach.needs_listing();
        tables_above::find(&self.path, |name| {
            !knows_subfolders || subfolders.iter().any(|subfolder| subfolder.name == name)
        })
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("nothing panics under this lock")
}

fn into_inner<T>(mutex: Mutex<T>) -> T {
    mutex.into_inner().expect("nothing panics under this lock")
}
