//! URLs on one store, and how to load their files once or keep up with them.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use anyhow::Result;

use super::found::Found;
use super::lister::Lister;
use super::walk::Target;
use crate::cancel::Cancel;
use crate::listing::{InputTree, Location, PathSpec};
use crate::settings::Settings;
use crate::source::progress::Progress;
use crate::source::watch::{Pace, PollCost, Poller, Update};
use crate::store::{self, Access, Store};

/// The flags that say how a store is reached.
#[derive(Clone, Copy, Debug, Default)]
pub struct StoreOptions {
    pub asks_instance: bool,
    pub is_anonymous: bool,
    pub uses_fsck: bool,
}

impl StoreOptions {
    pub fn access(self, settings: &Settings) -> Access {
        Access {
            asks_instance: self.asks_instance,
            is_anonymous: self.is_anonymous,
            ..Access::new(settings)
        }
    }
}

/// Says whether the readers that will be planned on a tree need to know where its blocks lie.
type NeedsReplicas = dyn Fn(&InputTree) -> bool + Send + Sync;

pub struct RemoteSource {
    target: Target,
    needs_replicas: OnceLock<Box<NeedsReplicas>>,
    /// Once they are wanted they stay so, since each file's are asked for only once.
    wants_replicas: AtomicBool,
    /// Ends the wait for the next poll.
    hurry: AtomicBool,
}

impl fmt::Debug for RemoteSource {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "files on {}", self.target.top)
    }
}

impl RemoteSource {
    /// `None` if the paths are on this machine.
    pub fn open(
        paths: &[String],
        settings: &Settings,
        options: StoreOptions,
    ) -> Result<Option<Self>> {
        let locations: Vec<Location> = paths.iter().map(|path| Location::parse(path)).collect();
        let Some(first) = locations.iter().find(|location| is_remote(location)) else {
            return Ok(None);
        };
        let top = Location {
            path: "/".to_owned(),
            ..first.clone()
        };
        let spec = Arc::new(PathSpec::on_store(paths, &top)?);
        let store = store::connect(first, &options.access(settings))?;
        Ok(Some(Self {
            target: Target {
                store,
                top,
                spec,
                uses_fsck: options.uses_fsck,
                requests: Progress::default(),
                has_odd_order: AtomicBool::new(false),
            },
            needs_replicas: OnceLock::new(),
            wants_replicas: AtomicBool::new(false),
            hurry: AtomicBool::new(false),
        }))
    }

    /// Replicas cost a request for each file. Without this, they are always asked for.
    pub fn ask_for_replicas_if(
        &self,
        is_needed: impl Fn(&InputTree) -> bool + Send + Sync + 'static,
    ) {
        self.needs_replicas.get_or_init(|| Box::new(is_needed));
    }

    /// For a reader that was chosen later. A follower gets them with its next update, which comes at once.
    pub fn want_replicas(&self) {
        if self.has_replicas() && !self.wants_replicas.swap(true, Ordering::Relaxed) {
            self.hurry.store(true, Ordering::Relaxed);
        }
    }

    fn has_replicas(&self) -> bool {
        self.target.store.keys().is_none()
    }

    pub fn store(&self) -> Arc<dyn Store> {
        self.target.store.clone()
    }

    /// The one path that was given, unless it is a glob.
    pub fn single_location(&self) -> Option<Location> {
        let spec = &self.target.spec;
        let path = spec.single_plain_path()?.to_owned();
        let is_list_of_urls = spec.rdd.len() > 1 && path.contains(':');
        (!is_list_of_urls).then(|| Location {
            path,
            ..self.target.top.clone()
        })
    }

    pub fn load(&self, progress: &Progress) -> Result<InputTree> {
        let cancel = Cancel::default();
        let found = self.target.walk(progress, &cancel)?;
        self.tree_of(found, &mut Lister::new(&self.target, &cancel))
    }

    pub fn follow(
        &self,
        pace: Pace,
        progress: &Progress,
        stop: &Cancel,
        deliver: impl FnMut(Update),
    ) {
        let poller = Poller {
            store: &*self.target.store,
            cost: PollCost::WholeListing {
                requests: &self.target.requests,
                hurry: &self.hurry,
            },
            pace,
            stop,
        };
        let mut lister = Lister::new(&self.target, stop);
        let mut delivered = None;
        let load = || {
            let found = self.target.walk(progress, stop)?;
            let fingerprint = found.fingerprint();
            let wants_replicas = self.wants_replicas.load(Ordering::Relaxed);
            if delivered == Some((fingerprint, wants_replicas)) {
                return Ok(None);
            }
            let tree = self.tree_of(found, &mut lister)?;
            // A log that could not be read is worth another try.
            let log = tree.listing.info.commit_log.as_deref();
            let is_whole = !log.is_some_and(Result::is_err);
            delivered = is_whole.then_some((fingerprint, lister.has_located()));
            Ok(Some(tree))
        };
        poller.run(load, deliver);
    }

    fn tree_of(&self, mut found: Found, lister: &mut Lister) -> Result<InputTree> {
        if !self.wants_replicas.load(Ordering::Relaxed) {
            let tree = lister.tree_of(&found)?;
            let is_needed = |needs_replicas: &NeedsReplicas| needs_replicas(&tree);
            if !self.has_replicas()
                || !self
                    .needs_replicas
                    .get()
                    .map(Box::as_ref)
                    .is_none_or(is_needed)
            {
                return Ok(tree);
            }
            self.wants_replicas.store(true, Ordering::Relaxed);
        }
        lister.locate(&mut found)?;
        lister.tree_of(&found)
    }
}

fn is_remote(location: &Location) -> bool {
    !matches!(location.scheme.as_deref(), None | Some("file"))
}
