//! Where the files come from, a folder, a store, a table, a catalog or a listing, and how to load them once or keep up with them.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::catalogs::NamedTable;
use super::first_bytes;
use super::listings::import::{self, HostNames, select_in};
use super::local;
use super::progress::Progress;
use super::remote::RemoteSource;
use super::tables::TableSource;
use super::watch::{self, Pace, Update};
use crate::input::stores::{LocalStore, Store};
use crate::spark::files::{InputTree, Listing, Location, PathSpec, TableKind};
use crate::spark::settings::Settings;
use crate::support::cancel::Cancel;
use crate::support::platform;

const DEMO: &[u8] = include_bytes!("../../assets/demo.json");

#[derive(Clone, Debug, PartialEq)]
pub enum ListingFile {
    Path(PathBuf),
    StandardInput,
    Demo,
}

impl ListingFile {
    fn read(&self, host_names: &HostNames, progress: &Progress) -> Result<Listing> {
        match self {
            Self::Demo => import::read(DEMO, host_names, progress),
            Self::StandardInput => import::read(io::stdin(), host_names, progress)
                .context("the listing on standard input"),
            Self::Path(path) => {
                let name = || format!("the listing {}", path.display());
                let file = File::open(path).with_context(name)?;
                import::read(file, host_names, progress).with_context(name)
            }
        }
    }

    pub(super) fn title(&self) -> String {
        match self {
            Self::Demo => "demo".to_owned(),
            Self::StandardInput => "piped listing".to_owned(),
            Self::Path(path) => path.display().to_string(),
        }
    }

    /// Only a regular file can be read a second time.
    fn path_to_follow(&self) -> Option<&Path> {
        match self {
            Self::Path(path) => path.is_file().then_some(path.as_path()),
            Self::StandardInput | Self::Demo => None,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Source {
    Folder(Arc<PathSpec>),
    Remote(Arc<RemoteSource>),
    Table(Arc<TableSource>),
    Named(Arc<NamedTable>),
    Listing {
        file: ListingFile,
        /// Paths or globs inside the listing.
        select: Vec<String>,
        host_names: HostNames,
    },
}

impl Source {
    /// The format of the log that it reads, if it reads one.
    pub(super) fn table_format(&self) -> Option<TableKind> {
        match self {
            Self::Table(table) => Some(table.format),
            Self::Folder(_) | Self::Remote(_) | Self::Named(_) | Self::Listing { .. } => None,
        }
    }

    /// The one path that was given, taken as it is written. Its path is absolute.
    pub(super) fn single_location(&self) -> Option<Location> {
        match self {
            Self::Folder(spec) => match &spec.literal[..] {
                [only] => Some(Location {
                    path: only.text.clone(),
                    ..Location::default()
                }),
                _ => None,
            },
            Self::Remote(remote) => remote.single_location(),
            Self::Table(_) | Self::Named(_) | Self::Listing { .. } => None,
        }
    }

    pub fn folders(paths: &[String]) -> Result<Self> {
        let paths = paths.iter().map(|path| platform::listing_path(path));
        let paths = paths.collect::<io::Result<Vec<String>>>()?;
        // The working folder may have been deleted, so it is looked up only if a path needs it.
        let is_absolute = |path: &String| path.starts_with('/') && !path.contains(',');
        let working_folder = if paths.iter().all(is_absolute) {
            PathBuf::from("/")
        } else {
            std::env::current_dir().context("cannot find the working folder")?
        };
        let working_folder = working_folder
            .to_str()
            .context("the working folder's name is not UTF-8, so Spark cannot read below it")?;
        let spec = PathSpec::local(&paths, &platform::listing_path(working_folder)?)?;
        Ok(Self::Folder(Arc::new(spec)))
    }

    /// The same table at the version that a logged job's settings choose. `None` unless a table's log has been read.
    pub fn at_past_version(&self, settings: &Settings) -> Option<Self> {
        let table = match self {
            Self::Table(table) => table.clone(),
            Self::Named(named) => named.last_log()?,
            Self::Folder(_) | Self::Remote(_) | Self::Listing { .. } => return None,
        };
        Some(Self::Table(Arc::new(table.at_past_version(settings))))
    }

    /// The way to the files' contents. A listing has none.
    pub fn store(&self) -> Option<Arc<dyn Store>> {
        match self {
            Self::Folder(_) => Some(Arc::new(LocalStore)),
            Self::Remote(remote) => Some(remote.store()),
            Self::Table(table) => Some(table.store()),
            Self::Named(table) => Some(table.store()),
            Self::Listing { .. } => None,
        }
    }

    /// See [`RemoteSource::want_replicas`]. Any other source has them already, or never.
    pub fn want_replicas(&self) {
        match self {
            Self::Remote(remote) => remote.want_replicas(),
            Self::Folder(_) | Self::Table(_) | Self::Named(_) | Self::Listing { .. } => {}
        }
    }

    pub fn is_remote(&self) -> bool {
        self.store().is_some_and(|store| store.is_remote())
    }

    /// How many were sent to a store so far.
    pub fn requests(&self) -> Option<u64> {
        self.store()?.requests()
    }

    /// A sentence on why requests to a store are being tried again, while they are.
    pub fn waiting(&self) -> Option<String> {
        match self {
            Self::Named(table) => table.waiting(),
            _ => self.store()?.waiting(),
        }
    }

    pub fn load(&self, progress: &Progress) -> Result<InputTree> {
        match self {
            Self::Folder(spec) => {
                let tree = InputTree::new(local::walk_once(spec, progress)?, spec.clone());
                Ok(first_bytes::sampled(tree, &LocalStore))
            }
            Self::Remote(remote) => remote.load(progress),
            Self::Table(table) => table.load(progress),
            Self::Named(table) => table.load(progress),
            Self::Listing {
                file,
                select,
                host_names,
            } => select_in(file.read(host_names, progress)?, select),
        }
    }

    /// Loads the files, and again after each change, until `stop` is requested or no change can come.
    pub fn follow(
        &self,
        pace: Pace,
        progress: &Progress,
        stop: &Cancel,
        deliver: impl FnMut(Update),
    ) {
        match self {
            Self::Folder(spec) => watch::follow_folder(spec, pace, progress, stop, deliver),
            Self::Remote(remote) => remote.follow(pace, progress, stop, deliver),
            Self::Table(table) => table.follow(pace, progress, stop, deliver),
            Self::Named(table) => table.follow(pace, progress, stop, deliver),
            Self::Listing { file, .. } => {
                let load = || self.load(progress);
                watch::follow_listing(file.path_to_follow(), pace, stop, load, deliver);
            }
        }
    }
}
