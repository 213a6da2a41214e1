//! A table that a catalog knows, and how to load its files once or keep up with them.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, bail, ensure};

use super::catalog::{Catalog, only_kept};
use super::choice::{self, ResolvedName};
use super::entry::{Entry, LoggedTable, RefusedTable};
use super::file_io::{self, Granted};
use super::folders::{FoldersToList, note_forgotten_folders};
use super::name::joined;
use crate::input::progress::Progress;
use crate::input::remote::{RemoteSource, StoreOptions};
use crate::input::stores::{Access, Store};
use crate::input::tables::{KeptReader, StatisticsWanted, TableRequest, TableSource};
use crate::input::watch::{Pace, PollCost, Poller, Update};
use crate::input::{first_bytes, local};
use crate::spark::files::catalog_table::{CatalogTable, Narrowed, Partitions};
use crate::spark::files::{InputTree, Listing, Location, PathSpec, TableKind};
use crate::spark::plan::{partitions_kept, why_table_is_refused};
use crate::spark::settings::{Reader, Settings};
use crate::support::cancel::Cancel;

pub struct NamedTable {
    name: ResolvedName,
    catalog: Catalog,
    access: Access,
    options: StoreOptions,
    readers: Vec<Reader>,
    statistics: StatisticsWanted,
    /// What the catalog said when the table was opened, until the first load takes it.
    first_entry: Mutex<Option<Entry>>,
    had_log_at_first: bool,
    last_log: Mutex<Option<Arc<TableSource>>>,
    /// It changes when the table moves, or when its credentials run out.
    connection: Mutex<Connection>,
}

#[derive(Clone)]
struct Connection {
    /// Any location on the store.
    location: Location,
    granted: Granted,
    store: Arc<dyn Store>,
}

/// What one look leaves for the next.
#[derive(Default)]
enum LastLook {
    #[default]
    None,
    Logged {
        format: TableKind,
        location: Location,
        reader: KeptReader,
    },
    Folders {
        table: Box<CatalogTable>,
        files: LastFiles,
    },
}

#[derive(Default)]
struct LastFiles {
    /// Of the files on a store.
    fingerprint: Option<u64>,
    /// On this machine.
    listing: Option<Arc<Listing>>,
}

/// One look at the catalog and the files.
struct Look<'a> {
    progress: &'a Progress,
    cancel: &'a Cancel,
    /// It rises with each request for a listing.
    requests: &'a Progress,
}

impl fmt::Debug for NamedTable {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "the table {}", joined(&self.name.parts))
    }
}

impl NamedTable {
    /// It asks the catalog, since only that knows the way to the files.
    pub fn open(
        name: &str,
        settings: &Settings,
        readers: &[Reader],
        statistics: StatisticsWanted,
        options: StoreOptions,
    ) -> Result<Self> {
        let name = ResolvedName::of_table(name, settings)?;
        let access = options.access(settings);
        let catalog = choice::connect(&name.catalog, &access)?;
        let entry = entry_of(&name, &catalog, settings)?;
        let (location, granted) = match &entry {
            Entry::Folders(table) => (table.location.clone(), Granted::new()),
            Entry::Logged(table) => (table.location.clone(), table.granted.clone()),
        };
        let connection = Connection::new(location, granted, &catalog, &access)?;
        Ok(Self {
            name,
            catalog,
            access,
            options,
            readers: readers.to_vec(),
            statistics,
            had_log_at_first: matches!(entry, Entry::Logged(_)),
            last_log: Mutex::default(),
            first_entry: Mutex::new(Some(entry)),
            connection: Mutex::new(connection),
        })
    }

    pub fn store(&self) -> Arc<dyn Store> {
        lock(&self.connection).store.clone()
    }

    /// Where the last look found its log, if it has one.
    pub fn last_log(&self) -> Option<Arc<TableSource>> {
        lock(&self.last_log).clone()
    }

    /// To the catalog and to the store.
    fn requests(&self) -> u64 {
        self.catalog.requests() + self.store().requests().unwrap_or(0)
    }

    pub fn waiting(&self) -> Option<String> {
        self.access.waits.describe()
    }

    pub fn load(&self, progress: &Progress) -> Result<InputTree> {
        let look = Look {
            progress,
            cancel: &Cancel::default(),
            requests: &Progress::default(),
        };
        let tree = self.changes(&mut LastLook::None, &look)?;
        tree.context("the table's log is empty")
    }

    /// Each look asks the catalog again, so it also follows a table that moves, or is made anew in another format.
    pub fn follow(
        &self,
        pace: Pace,
        progress: &Progress,
        stop: &Cancel,
        deliver: impl FnMut(Update),
    ) {
        let look = Look {
            progress,
            cancel: stop,
            requests: &Progress::default(),
        };
        let whole_listing = PollCost::WholeListing {
            requests: look.requests,
            is_due_early: &|| false,
        };
        let poller = Poller {
            requests_sent: &|| Some(self.requests()),
            cost: if self.had_log_at_first {
                PollCost::OnlyNews
            } else {
                whole_listing
            },
            pace,
            stop,
        };
        let mut last = LastLook::None;
        poller.run(|| self.changes(&mut last, &look), deliver);
    }

    /// `None` if all is as at the last look.
    fn changes(&self, last: &mut LastLook, look: &Look) -> Result<Option<InputTree>> {
        let first_entry = lock(&self.first_entry).take();
        let entry = match first_entry {
            Some(entry) => entry,
            None => entry_of(&self.name, &self.catalog, &self.access.settings)?,
        };
        match entry {
            Entry::Logged(table) => self.changes_in_log(&table, last, look),
            Entry::Folders(mut table) => {
                self.fetch_partitions(&mut table, look)?;
                let mut files = match std::mem::take(last) {
                    LastLook::Folders {
                        table: known,
                        files,
                    } if known == table => files,
                    _ => LastFiles::default(),
                };
                let tree = self.changes_in_folders(&table, &mut files, look)?;
                *last = LastLook::Folders { table, files };
                Ok(tree)
            }
        }
    }

    fn store_of(&self, location: &Location, granted: &Granted) -> Result<Arc<dyn Store>> {
        let known = lock(&self.connection).location.prefix();
        if known != location.prefix() {
            self.connect_again(location, granted)?;
        }
        Ok(self.store())
    }

    fn connect_again(&self, location: &Location, granted: &Granted) -> Result<()> {
        let new = Connection::new(
            location.clone(),
            granted.clone(),
            &self.catalog,
            &self.access,
        )?;
        *lock(&self.connection) = new;
        Ok(())
    }

    fn changes_in_log(
        &self,
        table: &LoggedTable,
        last: &mut LastLook,
        look: &Look,
    ) -> Result<Option<InputTree>> {
        let mut reader = match std::mem::take(last) {
            LastLook::Logged {
                format,
                location,
                reader,
            } if format == table.format && location == table.location => reader,
            _ => KeptReader::default(),
        };
        let read = |reader: &mut KeptReader| {
            let request = TableRequest {
                settings: self.access.settings.clone(),
                statistics: self.statistics,
                log_file: table.log_file.as_ref().map(|file| file.path.clone()),
            };
            let store = self.store_of(&table.location, &table.granted)?;
            let name = self.name.whole(&self.access.settings);
            let source =
                TableSource::named(name, store, table.location.clone(), table.format, request);
            let source = lock(&self.last_log).insert(Arc::new(source)).clone();
            source.changes(reader, look.progress, look.cancel)
        };
        let mut changes = read(&mut reader);
        // The credentials that the catalog granted earlier may have run out.
        if changes.is_err() && lock(&self.connection).granted != table.granted {
            self.connect_again(&table.location, &table.granted)?;
            reader = KeptReader::default();
            changes = read(&mut reader);
        }
        *last = LastLook::Logged {
            format: table.format,
            location: table.location.clone(),
            reader,
        };
        changes
    }

    fn fetch_partitions(&self, table: &mut CatalogTable, look: &Look) -> Result<()> {
        let (Some(metastore), Some(_)) = (&self.catalog.session, table.tracked_partitions()) else {
            return Ok(());
        };
        let settings = &self.access.settings;
        let is_for_one_clause = self.statistics != StatisticsWanted::All;
        let clause = settings.clause.as_ref().filter(|_| is_for_one_clause);
        let requests_before = metastore.requests();
        let fetched = metastore.partitions(table, clause.map(|_| settings), look.cancel)?;
        look.requests.add(metastore.requests() - requests_before);

        let partitions = fetched.list.into_iter();
        let partitions = partitions.map(|partition| partition.restored(table, settings));
        let mut list = partitions.collect::<Result<Vec<_>>>()?;
        let fetched_count = list.len();
        // A catalog can give more than the clause keeps, and those need no listing.
        let values = list.iter().map(|partition| &partition.values[..]);
        if let Some(Ok(kept)) = clause.map(|_| partitions_kept(table, values, settings)) {
            list = only_kept(list, kept);
        }
        let has_all = fetched.has_all && list.len() == fetched_count;
        if let Partitions::Tracked(tracked) = &mut table.partitions {
            tracked.list = list;
            tracked.narrowed = clause.filter(|_| !has_all).map(|clause| Narrowed {
                clause: clause.text().to_owned(),
                total: fetched.total,
            });
        }
        Ok(())
    }

    fn changes_in_folders(
        &self,
        table: &CatalogTable,
        last: &mut LastFiles,
        look: &Look,
    ) -> Result<Option<InputTree>> {
        let folders = FoldersToList::of(table)?;
        let store = self.store_of(&folders.store, &Granted::new())?;
        let spec = PathSpec::exactly(folders.paths.iter().map(String::as_str));
        let tree_of = |mut listing: Listing| {
            let mut table = table.clone();
            if folders.has_location {
                note_forgotten_folders(&mut table, &listing);
            }
            listing.info.catalog_table = Some(Arc::new(table));
            InputTree::of_catalog_table(listing)
        };
        if store.is_remote() {
            let source = RemoteSource::new(
                store,
                &folders.store,
                spec,
                &self.access.settings,
                &self.readers,
                self.options,
            );
            let tree = source.changes(&mut last.fingerprint, look.progress, look.cancel, &tree_of);
            look.requests.add(source.listing_requests());
            return tree;
        }
        let listing = Arc::into_inner(local::walk_once(&spec, look.progress)?);
        let tree = tree_of(listing.expect("nothing else holds a single walk's listing"));
        let known = last.listing.replace(tree.listing.clone());
        if known.is_some_and(|known| known.same_files(&tree.listing)) {
            return Ok(None);
        }
        Ok(Some(first_bytes::sampled(tree, &*store)))
    }
}

impl Connection {
    fn new(
        location: Location,
        granted: Granted,
        catalog: &Catalog,
        access: &Access,
    ) -> Result<Self> {
        Ok(Self {
            store: file_io::connect(&location, &catalog.properties, &granted, access)?,
            location,
            granted,
        })
    }
}

/// What cannot be planned is refused here, before any of its partitions or files is asked for.
fn entry_of(name: &ResolvedName, catalog: &Catalog, settings: &Settings) -> Result<Entry> {
    let mut entry = catalog.entry(&name.parts, settings)?;
    let location = match &mut entry {
        Entry::Logged(table) => &table.location,
        Entry::Folders(table) => {
            let stored = ResolvedName {
                catalog: name.catalog.clone(),
                parts: std::mem::take(&mut table.name),
            };
            table.name = stored.whole(settings);
            if let Some(why) = why_table_is_refused(table) {
                let table = std::mem::take(table);
                bail!(RefusedTable { table, why });
            }
            &table.location
        }
    };
    ensure!(
        !location.path.is_empty(),
        "the catalog gives no location for {}",
        joined(&name.parts)
    );
    Ok(entry)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
