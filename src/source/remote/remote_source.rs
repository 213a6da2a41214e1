//! URLs on one store, and how to load their files once or keep up with them.

use std::fmt;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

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
}

impl StoreOptions {
    pub fn access(self, settings: &Settings) -> Access {
        Access {
            settings: settings.clone(),
            asks_instance: self.asks_instance,
            cancel: Cancel::default(),
        }
    }
}

pub struct RemoteSource {
    store: Arc<dyn Store>,
    /// The top of the store.
    top: Location,
    spec: Arc<PathSpec>,
}

impl fmt::Debug for RemoteSource {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "files on {}", self.top)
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
        for location in &locations {
            ensure!(
                location.prefix() == first.prefix(),
                "{first} and {location} are not on one store; plan them one at a time"
            );
        }
        let top = Location {
            path: "/".to_owned(),
            ..first.clone()
        };
        Ok(Some(Self {
            spec: Arc::new(PathSpec::inside(paths, &top)?),
            store: store::connect(first, &options.access(settings))?,
            top,
        }))
    }

    pub fn store(&self) -> Arc<dyn Store> {
        self.store.clone()
    }

    /// The one path that was given, taken as it is written.
    pub fn single_location(&self) -> Option<Location> {
        let path = self.spec.single_plain_path()?.to_owned();
        Some(Location {
            path,
            ..self.top.clone()
        })
    }

    pub fn load(&self, _progress: &Progress) -> Result<InputTree> {
        bail!("{} cannot be listed", self.top)
    }

    pub fn follow(
        &self,
        pace: Pace,
        progress: &Progress,
        stop: &Cancel,
        deliver: impl FnMut(Update),
    ) {
        let poller = Poller {
            store: &*self.store,
            cost: PollCost::WholeListing {
                requests: &Progress::default(),
            },
            pace,
            stop,
        };
        poller.run(|| self.load(progress).map(Some), deliver);
    }
}

fn is_remote(location: &Location) -> bool {
    !matches!(location.scheme.as_deref(), None | Some("file"))
}
