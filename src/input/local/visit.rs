//! Runs a walk on a pool of threads. It visits one folder, and then its subfolders in parallel.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock};

use anyhow::{Result, ensure};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::assembler::{Assembled, Assembler, Discovery, Subfolder};
use super::batch::{Batch, means_gone};
use super::earlier_names::EarlierFolder;
use super::folder_reader::FolderReader;
use super::renames::Rename;
use super::tables_above;
use super::walk::{Anchors, Earlier, FolderWalk, Walked};
use crate::input::commit_log;
use crate::input::progress::Progress;
use crate::spark::files::{
    FolderId, Listing, PathSpec, Reach, TOP, TableRoot, WhyUnlisted, child_path,
};
use crate::support::cancel::Cancel;
use crate::support::platform::{self, Identity, allocator};

/// More threads than this only contend in the kernel.
const MAX_THREADS: usize = 8;
/// A visit recurses once for each level of folders.
const STACK_SIZE: usize = 64 << 20;
/// Work on more than this leaves memory behind that is worth returning to the system.
const MANY_ENTRIES: usize = 250_000;
/// Links to folders that another link has reached already. A few dozen can multiply into billions of paths.
const MAX_REPEATED_LINKS: usize = 10_000;

static POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    ThreadPoolBuilder::new()
        .num_threads(cores.clamp(2, MAX_THREADS))
        .stack_size(STACK_SIZE)
        .build()
        .expect("the system can start threads")
});

pub struct WalkResult {
    pub walked: Walked,
    /// Since the earlier walk.
    pub renames: Vec<Rename>,
}

pub fn run_walk(walk: &FolderWalk) -> Result<WalkResult> {
    let visited = POOL.install(|| visit_from_top(walk))?;
    ensure!(!walk.cancel.is_requested(), "the walk was cancelled");
    let Assembled {
        mut listing,
        renames,
        has_rewrites,
    } = visited.assembler.finish()?;
    if listing.entry_count() > MANY_ENTRIES {
        allocator::release_unused();
    }
    listing.info.tables_above = visited.tables_above;
    listing.info.commit_log = commit_log::read(&listing, walk.spec).map(Arc::new);
    let walked = Walked {
        listing: Arc::new(listing),
        anchors: visited.anchors,
        has_silent_links: visited.has_silent_links,
        has_rewrites,
    };
    Ok(WalkResult { walked, renames })
}

pub fn walk_once(spec: &PathSpec, progress: &Progress) -> Result<Arc<Listing>> {
    let walk = FolderWalk {
        spec,
        earlier: None,
        watch_folder: None,
        progress,
        cancel: &Cancel::default(),
    };
    Ok(run_walk(&walk)?.walked.listing)
}

struct Visited<'a> {
    assembler: Assembler<'a>,
    anchors: Anchors,
    tables_above: Vec<TableRoot>,
    has_silent_links: bool,
}

/// What the threads of one walk share.
struct Shared<'a> {
    walk: &'a FolderWalk<'a>,
    /// Each folder joins it as soon as it is read, while other threads wait on the system.
    assembler: Mutex<Assembler<'a>>,
    anchors: Mutex<Anchors>,
    tables_above: Mutex<Vec<TableRoot>>,
    links: Mutex<FolderLinks>,
}

#[derive(Default)]
struct FolderLinks {
    targets: HashSet<Identity>,
    repeats: usize,
    leads_to_any_file: bool,
}

struct Visit<'a, 'walk> {
    shared: &'a Shared<'walk>,
    parent: Option<&'a Visit<'a, 'walk>>,
    folder: FolderId,
    path: String,
    reach: Reach<'a>,
    earlier: Option<EarlierFolder<'a>>,
    discovery: Discovery,
    identity: OnceLock<Option<Identity>>,
}

fn visit_from_top<'a>(walk: &'a FolderWalk<'a>) -> Result<Visited<'a>> {
    let shared = Shared {
        walk,
        assembler: Mutex::new(Assembler::new(walk)),
        anchors: Mutex::default(),
        tables_above: Mutex::default(),
        links: Mutex::default(),
    };
    let discovery = match walk.earlier {
        Some(earlier) if !earlier.changes.everything => Discovery::Trusted,
        _ => Discovery::Examined,
    };
    let top = Visit {
        shared: &shared,
        parent: None,
        folder: TOP,
        path: "/".to_owned(),
        reach: Reach::of(walk.spec),
        earlier: walk.earlier.map(|earlier| EarlierFolder {
            listing: &earlier.walked.listing,
            id: TOP,
        }),
        discovery,
        identity: OnceLock::new(),
    };
    top.run()?;
    let links = into_inner(shared.links);
    // What was trusted was not looked at, and may hold such links.
    let may_keep_links =
        |earlier: Earlier| earlier.walked.has_silent_links && !earlier.changes.everything;
    let mut visited = Visited {
        has_silent_links: links.leads_to_any_file
            || links.repeats > 0
            || walk.earlier.is_some_and(may_keep_links),
        assembler: into_inner(shared.assembler),
        anchors: into_inner(shared.anchors),
        tables_above: into_inner(shared.tables_above),
    };
    tables_above::sort(&mut visited.tables_above);
    Ok(visited)
}

impl<'walk> Visit<'_, 'walk> {
    fn run(&self) -> Result<()> {
        let walk = self.shared.walk;
        ensure!(!walk.cancel.is_requested(), "the walk was cancelled");
        let is_trusted = self.discovery == Discovery::Trusted;
        let mut reader = FolderReader::new(walk, &self.path, self.earlier, is_trusted);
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

    fn below(&self, subfolder: &Subfolder) -> Visit<'_, 'walk> {
        let earlier = self.earlier.and_then(|EarlierFolder { listing, .. }| {
            let id = listing.as_folder(subfolder.earlier?)?;
            Some(EarlierFolder { listing, id })
        });
        Visit {
            shared: self.shared,
            parent: Some(self),
            folder: subfolder.id,
            path: child_path(&self.path, &subfolder.name),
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
            Err(error) if means_gone(&error) => Ok(vec![]),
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
    fn tables(&self, unchanged: Option<EarlierFolder>, subfolders: &[Subfolder]) -> Vec<TableRoot> {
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
