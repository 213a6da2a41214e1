//! What the user named, and the source that it is now. A path can become a table, or stop being one, at any time.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::catalogs::NamedTable;
use super::listings::import::HostNames;
use super::progress::Progress;
use super::remote::{RemoteSource, StoreOptions};
use super::source::{ListingFile, Source};
use super::tables::{StatisticsWanted, TableSource};
use super::watch::{Pace, Update};
use crate::input::stores::Store;
use crate::spark::files::{InputTree, Location, LogUse, TableKind};
use crate::spark::settings::{Reader, Settings};
use crate::support::cancel::Cancel;

/// What the user named. Nothing has been opened yet.
#[derive(Clone, PartialEq)]
pub enum Input {
    /// Local paths or URLs, of files, folders, globs or a table.
    Paths(Vec<String>),
    /// A table's name in a catalog.
    Table(String),
    Listing {
        file: ListingFile,
        /// Paths or globs inside the listing.
        select: Vec<String>,
        /// The file that gives host names for the listing's addresses.
        hosts: Option<PathBuf>,
    },
}

/// What the files are wanted for.
pub struct SourceRequest<'a> {
    pub settings: &'a Settings,
    /// Empty where the files are to choose the reader.
    pub readers: &'a [Reader],
    pub statistics: StatisticsWanted,
}

impl SourceRequest<'_> {
    /// The formats whose log is read in place of the folder. Any other reader lists the folder, as it does in Spark.
    fn table_formats(&self) -> Vec<TableKind> {
        let mut formats: Vec<TableKind> = TableKind::used_as(LogUse::Planned).collect();
        match self.readers {
            [] => {}
            [only] => formats.retain(|&format| only.table_format() == Some(format)),
            _ => formats.clear(),
        }
        formats
    }
}

impl Input {
    /// It sets up the way to the files, which for a name means asking its catalog. It does not look at them yet.
    pub fn open(&self, request: &SourceRequest, options: StoreOptions) -> Result<OpenInput> {
        match self {
            Self::Paths(paths) => OpenInput::of_paths(paths, request, options),
            Self::Table(name) => {
                let SourceRequest {
                    settings,
                    readers,
                    statistics,
                } = *request;
                let table = NamedTable::open(name, settings, readers, statistics, options)?;
                Ok(OpenInput::fixed(Source::Named(Arc::new(table))))
            }
            Self::Listing {
                file,
                select,
                hosts,
            } => {
                let host_names = hosts.as_deref().map(HostNames::read).transpose()?;
                Ok(OpenInput::fixed(Source::Listing {
                    file: file.clone(),
                    select: select.clone(),
                    host_names: host_names.unwrap_or_default(),
                }))
            }
        }
    }

    /// `logs`, `demo`, or `logs in cluster.txt`.
    pub fn title(&self) -> String {
        match self {
            Self::Paths(paths) => title_of(paths),
            Self::Table(name) => name.clone(),
            Self::Listing { file, select, .. } if select.is_empty() => file.title(),
            Self::Listing { file, select, .. } => {
                format!("{} in {}", title_of(select), file.title())
            }
        }
    }
}

fn title_of(paths: &[String]) -> String {
    // A shell makes thousands of paths of an unquoted glob.
    match paths {
        [first, _, _, _, ..] => format!("{first} and {} more", paths.len() - 1),
        few => few.join(" "),
    }
}

/// An input that can be resolved to its source, at any time and as often as needed.
#[derive(Clone)]
pub struct OpenInput {
    files: Source,
    /// Given for one path, which is a table for as long as it holds a log.
    table_search: Option<Arc<TableSearch>>,
}

impl OpenInput {
    /// One that always resolves to this source.
    pub fn fixed(source: Source) -> Self {
        Self {
            files: source,
            table_search: None,
        }
    }

    fn of_paths(paths: &[String], request: &SourceRequest, options: StoreOptions) -> Result<Self> {
        let files = match RemoteSource::open(paths, request.settings, request.readers, options)? {
            Some(remote) => Source::Remote(Arc::new(remote)),
            None => Source::folders(paths)?,
        };
        Ok(Self::of_files(files, request))
    }

    pub(super) fn of_files(files: Source, request: &SourceRequest) -> Self {
        let formats = request.table_formats();
        let (Some(store), Some(root), false) =
            (files.store(), files.single_location(), formats.is_empty())
        else {
            return Self::fixed(files);
        };
        let search = Arc::new(TableSearch {
            store,
            root,
            formats,
            settings: request.settings.clone(),
            statistics: request.statistics,
        });
        Self {
            files,
            table_search: Some(search),
        }
    }

    /// The source while there is no table. A table is read through the same store.
    pub fn files(&self) -> &Source {
        &self.files
    }

    /// A table, if one is there now, and otherwise the files.
    pub fn resolve(&self) -> Result<Source> {
        let table = match &self.table_search {
            None => None,
            Some(search) => search.find(&search.formats)?,
        };
        Ok(table.unwrap_or_else(|| self.files.clone()))
    }

    /// Follows `source`, which [`Self::resolve`] gave, and then each source that takes its place.
    pub fn follow(
        &self,
        mut source: Source,
        pace: Pace,
        progress: &Progress,
        stop: &Cancel,
        mut deliver: impl FnMut(Update),
    ) {
        loop {
            let stop_this_source = stop.child();
            let mut successor = None;
            source.follow(pace, progress, &stop_this_source, |update| {
                match self.successor_of(&source, &update) {
                    Ok(None) => deliver(update),
                    Ok(Some(next)) => {
                        successor = Some(next);
                        stop_this_source.request();
                    }
                    // The files may be a table's, so their count must not pass for the answer.
                    Err(error) => deliver(Update {
                        tree: update.tree.and(Err(format!("{error:#}"))),
                        ..update
                    }),
                }
            });
            match successor {
                Some(next) => source = next,
                None => return,
            }
        }
    }

    /// The source that has taken the place of `source`, if any. The store is asked only where the update hints at one.
    fn successor_of(&self, source: &Source, update: &Update) -> Result<Option<Source>> {
        let Some(search) = &self.table_search else {
            return Ok(None);
        };
        match (source.table_format(), &update.tree) {
            (None, Ok(tree)) if search.shows_a_log(tree) => search.find(&search.formats),
            (None, _) => Ok(None),
            // A table that is converted in place keeps its old log, which still reads well.
            (Some(format), Ok(_)) => search.find(search.formats_before(format)),
            (Some(format), Err(_)) => {
                let now = self.resolve()?;
                Ok((now.table_format() != Some(format)).then_some(now))
            }
        }
    }
}

impl Source {
    /// What the paths are now, for a command that reads them once.
    pub fn open(paths: &[String], request: &SourceRequest, options: StoreOptions) -> Result<Self> {
        OpenInput::of_paths(paths, request, options)?.resolve()
    }
}

/// Where to look for a table, and how to read one.
struct TableSearch {
    store: Arc<dyn Store>,
    root: Location,
    /// Of two logs in one folder, the one whose format comes first counts.
    formats: Vec<TableKind>,
    settings: Settings,
    statistics: StatisticsWanted,
}

impl TableSearch {
    fn find(&self, formats: &[TableKind]) -> Result<Option<Source>> {
        let find = |formats: &[TableKind]| {
            let table = TableSource::find(
                self.store.clone(),
                self.root.clone(),
                formats,
                &self.settings,
                self.statistics,
            )?;
            Ok(table.map(|table| Source::Table(Arc::new(table))))
        };
        if !self.store.is_remote() || formats.len() < 2 {
            return find(formats);
        }
        // Each answer of a store takes a while, so both formats are asked about at once.
        let (first, others) = formats.split_at(1);
        std::thread::scope(|scope| {
            let other_table = scope.spawn(|| find(others));
            match find(first)? {
                Some(table) => Ok(Some(table)),
                None => other_table.join().expect("a search does not panic"),
            }
        })
    }

    fn formats_before(&self, format: TableKind) -> &[TableKind] {
        let place = self.formats.iter().position(|&known| known == format);
        &self.formats[..place.unwrap_or(0)]
    }

    /// Whether a listing of the folder holds a log that is searched for. This costs no request.
    fn shows_a_log(&self, tree: &InputTree) -> bool {
        let listing = &tree.listing;
        let mut folders = tree.roots().iter().filter_map(|&id| listing.as_folder(id));
        !tree.tables.is_empty()
            && folders.any(|folder| {
                let mut formats = self.formats.iter();
                formats.any(|format| format.has_log_in(listing, folder))
            })
    }
}
