//! URLs on one store, and how to load their files once or keep up with them.

use std::cell::Cell;
use std::fmt;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex};

use anyhow::Result;

use super::found::Found;
use super::lister::Lister;
use super::walk::Target;
use crate::input::first_bytes;
use crate::input::progress::Progress;
use crate::input::stores::{self, Access, Store};
use crate::input::watch::{Pace, PollCost, Poller, Update};
use crate::spark::files::{InputTree, Listing, Location, PathSpec};
use crate::spark::settings::{Reader, Settings};
use crate::support::cancel::Cancel;

/// How a store is reached, and what it is asked for.
#[derive(Clone, Copy, Debug, Default)]
pub struct StoreOptions {
    pub asks_instance: bool,
    pub is_anonymous: bool,
    pub uses_fsck: bool,
    pub replicas: ReplicasWanted,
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

/// When to ask where the blocks lie, which costs a request for each file.
#[derive(Clone, Copy, Debug, Default)]
pub enum ReplicasWanted {
    #[default]
    Always,
    /// It is given the readers that were asked for. Where there are none, the files choose them.
    If(fn(&[Reader], &InputTree, &Settings) -> bool),
}

pub struct RemoteSource {
    target: Target,
    readers: Vec<Reader>,
    settings: Settings,
    replicas: ReplicasWanted,
    /// Takes [`Self::want_replicas`] to the thread that follows the files.
    wish_sender: SyncSender<()>,
    wishes: Mutex<Receiver<()>>,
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
        readers: &[Reader],
        options: StoreOptions,
    ) -> Result<Option<Self>> {
        let locations: Vec<Location> = paths.iter().map(|path| Location::parse(path)).collect();
        let Some(first) = locations.iter().find(|location| is_remote(location)) else {
            return Ok(None);
        };
        let spec = PathSpec::on_store(paths, first)?;
        let store = stores::connect(first, &options.access(settings))?;
        Ok(Some(Self::new(
            store, first, spec, settings, readers, options,
        )))
    }

    /// `on_store` is any location on that store.
    pub fn new(
        store: Arc<dyn Store>,
        on_store: &Location,
        spec: PathSpec,
        settings: &Settings,
        readers: &[Reader],
        options: StoreOptions,
    ) -> Self {
        let (wish_sender, wishes) = mpsc::sync_channel(1);
        Self {
            target: Target {
                store,
                top: Location {
                    path: "/".to_owned(),
                    ..on_store.clone()
                },
                spec: Arc::new(spec),
                uses_fsck: options.uses_fsck,
                requests: Progress::default(),
                has_odd_order: AtomicBool::new(false),
            },
            readers: readers.to_vec(),
            settings: settings.clone(),
            replicas: options.replicas,
            wish_sender,
            wishes: Mutex::new(wishes),
        }
    }

    /// For a reader that was chosen later. A follower gets them with its next update, which comes at once.
    pub fn want_replicas(&self) {
        if self.has_replicas() {
            // A full channel holds the same wish already.
            let _ = self.wish_sender.try_send(());
        }
    }

    fn needs_replicas(&self, tree: &InputTree) -> bool {
        self.has_replicas()
            && match self.replicas {
                ReplicasWanted::Always => true,
                ReplicasWanted::If(is_needed) => is_needed(&self.readers, tree, &self.settings),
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
        let mut lister = Lister::new(&self.target, &cancel);
        self.tree_of(found, &mut lister, &Cell::new(false), &|listing| {
            self.select(listing)
        })
    }

    /// One look, for a caller that makes the tree itself. `None` if the files still have the `known` fingerprint.
    pub fn changes(
        &self,
        known: &mut Option<u64>,
        progress: &Progress,
        cancel: &Cancel,
        select: &dyn Fn(Listing) -> InputTree,
    ) -> Result<Option<InputTree>> {
        let found = self.target.walk(progress, cancel)?;
        let fingerprint = found.fingerprint();
        if *known == Some(fingerprint) {
            return Ok(None);
        }
        let mut lister = Lister::new(&self.target, cancel);
        let tree = self.tree_of(found, &mut lister, &Cell::new(false), select)?;
        *known = Some(fingerprint);
        Ok(Some(tree))
    }

    /// How many requests its walks have made.
    pub fn listing_requests(&self) -> u64 {
        self.target.requests.get()
    }

    fn select(&self, listing: Listing) -> InputTree {
        InputTree::new(Arc::new(listing), self.target.spec.clone())
    }

    pub fn follow(
        &self,
        pace: Pace,
        progress: &Progress,
        stop: &Cancel,
        deliver: impl FnMut(Update),
    ) {
        let wishes = self.wishes.lock().expect("a panic ends the program");
        let wants_replicas = Cell::new(false);
        let take_new_wish = || wishes.try_recv().is_ok() && !wants_replicas.replace(true);
        let poller = Poller {
            requests_sent: &|| self.target.store.requests(),
            cost: PollCost::WholeListing {
                requests: &self.target.requests,
                is_due_early: &take_new_wish,
            },
            pace,
            stop,
        };
        let mut lister = Lister::new(&self.target, stop);
        let mut delivered = None;
        let load = || {
            let found = self.target.walk(progress, stop)?;
            let fingerprint = found.fingerprint();
            take_new_wish();
            if delivered == Some((fingerprint, wants_replicas.get())) {
                return Ok(None);
            }
            let tree = self.tree_of(found, &mut lister, &wants_replicas, &|listing| {
                self.select(listing)
            })?;
            // A log that could not be read is worth another try.
            let log = tree.listing.info.commit_log.as_deref();
            let is_whole = !log.is_some_and(Result::is_err);
            delivered = is_whole.then_some((fingerprint, lister.has_located()));
            Ok(Some(tree))
        };
        poller.run(load, deliver);
    }

    /// Once replicas are wanted they stay so, since each file's are asked for only once.
    fn tree_of(
        &self,
        mut found: Found,
        lister: &mut Lister,
        wants_replicas: &Cell<bool>,
        select: &dyn Fn(Listing) -> InputTree,
    ) -> Result<InputTree> {
        let sampled = |listing| first_bytes::sampled(select(listing), &*self.target.store);
        if !wants_replicas.get() {
            let tree = sampled(lister.listing_of(&found)?);
            if !self.needs_replicas(&tree) {
                return Ok(tree);
            }
            wants_replicas.set(true);
        }
        lister.locate(&mut found)?;
        Ok(sampled(lister.listing_of(&found)?))
    }
}

fn is_remote(location: &Location) -> bool {
    !matches!(location.scheme.as_deref(), None | Some("file"))
}
