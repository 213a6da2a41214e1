//! Runs a scan on a pool of threads.

use std::sync::{Arc, LazyLock};

use anyhow::{Result, ensure};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::assembler::Assembled;
use super::context::Scan;
use super::renames::Rename;
use super::scanned::Scanned;
use super::visit;
use crate::cancel::Cancel;
use crate::listing::{Listing, PathSpec};
use crate::platform::allocator;
use crate::source::commit_log;
use crate::source::progress::Progress;

/// More threads than this only contend in the kernel.
const MAX_THREADS: usize = 8;

/// A visit recurses once for each level of folders.
const STACK_SIZE: usize = 64 << 20;

/// Work on more than this leaves memory behind that is worth returning to the system.
const MANY_ENTRIES: usize = 250_000;

static POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    ThreadPoolBuilder::new()
        .num_threads(cores.clamp(2, MAX_THREADS))
        .stack_size(STACK_SIZE)
        .build()
        .expect("the system can start threads")
});

pub struct ScanResult {
    pub scanned: Scanned,
    /// Since the earlier scan.
    pub renames: Vec<Rename>,
}

pub fn run(scan: &Scan) -> Result<ScanResult> {
    let visited = POOL.install(|| visit::from_top(scan))?;
    ensure!(!scan.cancel.is_requested(), "the scan was cancelled");
    let Assembled {
        mut listing,
        renames,
        has_rewrites,
    } = visited.assembler.finish()?;
    if listing.entry_count() > MANY_ENTRIES {
        allocator::release_unused();
    }
    listing.info.tables_above = visited.tables_above;
    listing.info.commit_log = commit_log::read(&listing, scan.spec).map(Arc::new);
    let scanned = Scanned {
        listing: Arc::new(listing),
        anchors: visited.anchors,
        has_silent_links: visited.has_silent_links,
        has_rewrites,
    };
    Ok(ScanResult { scanned, renames })
}

pub fn once(spec: &PathSpec, progress: &Progress) -> Result<Arc<Listing>> {
    let scan = Scan {
        spec,
        earlier: None,
        watch_folder: None,
        progress,
        cancel: &Cancel::default(),
    };
    Ok(run(&scan)?.scanned.listing)
}
