//! Tells whether a path is a table, and loads it once or keeps up with its commits.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};

use super::folder::TableFolder;
use super::format::format_of;
use super::live_files;
use super::log_reader::{LogReader, StatisticsWanted, TableRequest};
use crate::input::progress::Progress;
use crate::input::stores::Store;
use crate::input::watch::{Pace, PollCost, Poller, Update};
use crate::spark::files::table_log::TableSnapshot;
use crate::spark::files::{InputTree, ListingInfo, Location, Origin, PathSpec, TableKind};
use crate::spark::settings::{Key, Settings};
use crate::support::cancel::Cancel;

pub struct TableSource {
    folder: TableFolder,
    pub format: TableKind,
    request: TableRequest,
    /// Its name in a catalog, if it was asked for by that.
    name: Option<Vec<String>>,
    /// Whether it came from [`Self::at_past_version`].
    is_past: bool,
    /// Shared by all the past versions of one source. It is opened for the first.
    past_reader: Arc<Mutex<KeptReader>>,
}

/// The reader of an earlier look at a table, with which the next reads only what is new.
#[derive(Default)]
pub struct KeptReader(Option<Box<dyn LogReader>>);

impl fmt::Debug for TableSource {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(
            formatter,
            "{} table {}",
            self.format.name(),
            self.folder.root
        )
    }
}

impl TableSource {
    /// The table at a location whose path is absolute, if it is one of these formats.
    pub fn find(
        store: Arc<dyn Store>,
        mut root: Location,
        formats: &[TableKind],
        settings: &Settings,
        statistics: StatisticsWanted,
    ) -> Result<Option<Self>> {
        let mut by_log_file = formats.iter().filter_map(|&kind| {
            let folder = format_of(kind).folder_of_log_file(&root.path)?;
            Some((kind, folder.to_owned()))
        });
        let (named_format, table_path) = by_log_file.next().unzip();
        let log_file = table_path.map(|path| std::mem::replace(&mut root.path, path));
        let folder = TableFolder { store, root };
        let format = match named_format {
            Some(format) => Some(format),
            None => first_logged_in(&folder, formats)?,
        };
        let request = TableRequest {
            settings: settings.clone(),
            statistics,
            log_file,
        };
        Ok(format.map(|format| Self::new(folder.store, folder.root, format, request)))
    }

    /// A table whose format is known.
    pub fn new(
        store: Arc<dyn Store>,
        root: Location,
        format: TableKind,
        request: TableRequest,
    ) -> Self {
        Self {
            folder: TableFolder { store, root },
            format,
            request,
            name: None,
            is_past: false,
            past_reader: Arc::default(),
        }
    }

    /// The same table at the version that a logged job's settings choose.
    #[must_use]
    pub fn at_past_version(&self, settings: &Settings) -> Self {
        let mut request = self.request.clone();
        request.settings = settings.clone();
        request
            .settings
            .clause
            .clone_from(&self.request.settings.clause);
        Self {
            folder: self.folder.clone(),
            format: self.format,
            request,
            name: self.name.clone(),
            is_past: true,
            past_reader: self.past_reader.clone(),
        }
    }

    /// The table that a catalog has under a name.
    pub fn named(
        name: Vec<String>,
        store: Arc<dyn Store>,
        root: Location,
        format: TableKind,
        request: TableRequest,
    ) -> Self {
        Self {
            name: Some(name),
            ..Self::new(store, root, format, request)
        }
    }

    pub fn store(&self) -> Arc<dyn Store> {
        self.folder.store.clone()
    }

    fn reader(&self) -> Result<Box<dyn LogReader>> {
        let format = format_of(self.format);
        if let Some(option) = self.travel_options().keys().next() {
            ensure!(
                format.has_time_travel(),
                "splitscope reads only the newest version of {}, so leave out {option}",
                self.format.a_table()
            );
        }
        format.open(self.folder.clone(), self.request.clone())
    }

    /// Those that are given, by name.
    fn travel_options(&self) -> BTreeMap<String, String> {
        let settings = &self.request.settings;
        let given = |key: Key| Some((key.full_name(), settings.text(key)?.to_owned()));
        Key::TIME_TRAVEL.into_iter().filter_map(given).collect()
    }

    pub fn load(&self, progress: &Progress) -> Result<InputTree> {
        if self.is_past {
            let mut kept = self.past_reader.lock().expect("a panic ends the program");
            let reader = match &mut kept.0 {
                Some(reader) => reader,
                none => none.insert(self.reader()?),
            };
            return self.tree_of(reader.read_past(&self.request.settings, progress)?);
        }
        let mut reader = self.reader()?;
        let snapshot = reader.read(progress, &Cancel::default())?;
        // Freeing a large table's state takes as long as listing its files, so it happens beside that.
        rayon::spawn(move || drop(reader));
        let snapshot = snapshot.context("the table's log is empty")?;
        self.tree_of(snapshot)
    }

    /// Polls the log, and reads only what is new in it.
    pub fn follow(
        &self,
        pace: Pace,
        progress: &Progress,
        stop: &Cancel,
        deliver: impl FnMut(Update),
    ) {
        let poller = Poller {
            requests_sent: &|| self.folder.store.requests(),
            cost: PollCost::OnlyNews,
            pace,
            stop,
        };
        let mut kept = KeptReader::default();
        poller.run(|| self.changes(&mut kept, progress, stop), deliver);
    }

    /// `None` if the table is as the kept reader last saw it.
    pub fn changes(
        &self,
        KeptReader(kept): &mut KeptReader,
        progress: &Progress,
        cancel: &Cancel,
    ) -> Result<Option<InputTree>> {
        let reader = match kept {
            Some(reader) => reader,
            None => kept.insert(self.reader()?),
        };
        if let Some(log_file) = &self.request.log_file {
            reader.move_to(log_file);
        }
        let Some(snapshot) = reader.read(progress, cancel)? else {
            return Ok(None);
        };
        let tree = self.tree_of(snapshot);
        // The reader would take this state for delivered, and report no change from it.
        if tree.is_err() {
            *kept = None;
        }
        tree.map(Some)
    }

    fn tree_of(&self, snapshot: TableSnapshot) -> Result<InputTree> {
        let root = &self.folder.root;
        let mut info = ListingInfo::new(Origin::at(root));
        info.table_name.clone_from(&self.name);
        let listing = live_files::of(snapshot, info, &root.path, self.travel_options())?;
        Ok(InputTree::new(
            Arc::new(listing),
            Arc::new(PathSpec::exact(&root.path)),
        ))
    }
}

fn first_logged_in(folder: &TableFolder, formats: &[TableKind]) -> Result<Option<TableKind>> {
    for &format in formats {
        if folder.has_log_of(format)? {
            return Ok(Some(format));
        }
    }
    Ok(None)
}
