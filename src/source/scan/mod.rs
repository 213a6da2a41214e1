//! Reads from disk the part of the tree that a path can reach, in the order that the system lists it.
//!
//! Given an earlier listing and what has changed since, it opens only the folders that changed, and examines only the
//! names that did.

mod batch;
mod changes;
mod examine;
mod known;
mod reach;
mod read;
mod visit;

use std::collections::{HashMap, HashSet};
use std::sync::atomic::AtomicUsize;
use std::sync::{Arc, LazyLock, Mutex};

use anyhow::{Result, ensure};
use rayon::{ThreadPool, ThreadPoolBuilder};

pub use changes::Changes;
pub use examine::{Identity, Stamp};

use super::{Progress, commit_log};
use crate::cancel::Cancel;
use crate::listing::{Builder, Listing, ListingInfo, PathSpec};

/// More threads than this only contend in the kernel.
const MAX_THREADS: usize = 8;

/// Work on more than this leaves memory behind that is worth handing back.
const MANY_ENTRIES: usize = 250_000;

static POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
    let threads = std::thread::available_parallelism()
        .map_or(1, usize::from)
        .clamp(2, MAX_THREADS);
    // A visit recurses once for each level of folders.
    ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(64 << 20)
        .build()
        .expect("the system can start threads")
});

/// The paths that were looked up by name, and what was there. No watch covers them.
pub type Anchors = HashMap<String, Option<Stamp>>;

pub struct Scanned {
    pub listing: Arc<Listing>,
    pub anchors: Anchors,
}

type Observer<'a> = dyn Fn(&str, Identity) + Sync + 'a;

pub struct Scan<'a> {
    pub spec: &'a PathSpec,
    pub earlier: Option<(&'a Scanned, &'a Changes)>,
    /// Called for each folder just before it is listed.
    pub before_listing: Option<&'a Observer<'a>>,
    pub progress: &'a Progress,
    pub cancel: &'a Cancel,
}

/// What the threads of one scan share.
struct Shared<'a> {
    scan: &'a Scan<'a>,
    now: u32,
    anchors: Mutex<Anchors>,
    link_targets: Mutex<HashSet<Identity>>,
    repeated_links: AtomicUsize,
    /// Each folder joins it as soon as it is read, while other threads wait on the system.
    builder: Mutex<Builder>,
}

impl Scan<'_> {
    pub fn run(&self) -> Result<Scanned> {
        let now = crate::clock::now();
        let (anchors, link_targets, repeated_links) = Default::default();
        let builder = Mutex::new(Builder::new(ListingInfo::scanned(), Arc::default()));
        let shared = Shared {
            scan: self,
            now,
            anchors,
            link_targets,
            repeated_links,
            builder,
        };
        POOL.install(|| visit::top(&shared))?;
        ensure!(!self.cancel.is_requested(), "the scan was cancelled");
        let mut listing = shared
            .builder
            .into_inner()
            .expect("the threads have ended")
            .finish();
        if listing.entry_count() > MANY_ENTRIES {
            crate::allocator::release_unused();
        }
        listing.info.commit_log = commit_log::read(&listing, self.spec).map(Arc::new);
        Ok(Scanned {
            listing: Arc::new(listing),
            anchors: shared.anchors.into_inner().expect("the threads have ended"),
        })
    }
}

pub fn once(spec: &PathSpec, progress: &Progress) -> Result<Arc<Listing>> {
    Ok(Scan {
        spec,
        earlier: None,
        before_listing: None,
        progress,
        cancel: &Cancel::default(),
    }
    .run()?
    .listing)
}
