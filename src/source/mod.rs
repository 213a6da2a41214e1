//! Everything that reads from outside: folders, listings, and the contents of files.

mod commit_log;
mod decode;
pub mod export;
pub mod import;
mod json_format;
mod progress;
pub mod properties;
pub mod records;
mod scan;
mod watch;

use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};

pub use import::HostNames;
pub use progress::Progress;
pub use watch::{Liveness, Pace, Update};

use crate::cancel::Cancel;
use crate::listing::{InputTree, Listing, PathSpec};

const DEMO: &[u8] = include_bytes!("../../assets/demo.json");

#[derive(Clone, Debug)]
pub enum ListingFile {
    Path(PathBuf),
    StandardInput,
    Demo,
}

#[derive(Clone, Debug)]
pub enum Source {
    Folder(Arc<PathSpec>),
    Listing {
        file: ListingFile,
        select: Vec<String>,
        host_names: HostNames,
    },
}

impl Source {
    pub fn folders(paths: &[String]) -> Result<Self> {
        let working_folder = if paths
            .iter()
            .all(|path| path.starts_with('/') && !path.contains(','))
        {
            PathBuf::from("/")
        } else {
            std::env::current_dir().context("cannot find the working folder")?
        };
        let working_folder = working_folder
            .to_str()
            .context("the working folder's name is not UTF-8, so Spark cannot read below it")?;
        Ok(Self::Folder(Arc::new(PathSpec::local(
            paths,
            working_folder,
        )?)))
    }

    pub fn load(&self, progress: &Progress) -> Result<InputTree> {
        match self {
            Self::Folder(spec) => Ok(InputTree::new(scan::once(spec, progress)?, spec.clone())),
            Self::Listing {
                file,
                select,
                host_names,
            } => {
                let listing = match file {
                    ListingFile::Demo => import::read(DEMO, host_names, progress),
                    ListingFile::StandardInput => {
                        import::read(std::io::stdin(), host_names, progress)
                            .context("the listing on standard input")
                    }
                    ListingFile::Path(path) => File::open(path)
                        .map_err(anyhow::Error::from)
                        .and_then(|file| import::read(file, host_names, progress))
                        .with_context(|| format!("the listing {}", path.display())),
                };
                select_in(listing?, select)
            }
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
            Self::Listing { file, .. } => {
                let path = if let ListingFile::Path(path) = file {
                    Some(path.as_path()).filter(|path| path.is_file())
                } else {
                    None
                };
                watch::follow_listing(path, pace, stop, || self.load(progress), deliver);
            }
        }
    }
}

/// What a path selects in an imported listing; by default, what the listing was made for.
pub fn select_in(mut listing: Listing, paths: &[String]) -> Result<InputTree> {
    for path in paths {
        listing.info.widen_root_to(path);
    }
    let root = listing.info.root.clone().unwrap_or_default();
    let spec = match (paths, &listing.info.select) {
        ([], Some(select)) => PathSpec::from_saved(select)?,
        ([], None) => PathSpec::exact(&root.absolute_path()),
        _ => PathSpec::inside(paths, &root)?,
    };
    Ok(InputTree::new(Arc::new(listing), Arc::new(spec)))
}
