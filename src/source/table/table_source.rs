//! Tells whether a path is a table, and loads it once or keeps up with its commits.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::folder::TableFolder;
use super::log_reader::{LogReader, StatisticsWanted, TableRequest};
use super::{delta, iceberg, live_files};
use crate::cancel::Cancel;
use crate::listing::table_log::TableSnapshot;
use crate::listing::{InputTree, ListingInfo, Location, PathSpec, TableFormat};
use crate::settings::{Key, Settings};
use crate::source::progress::Progress;
use crate::source::watch::{Pace, PollCost, Poller, Update};
use crate::store::Store;

pub struct TableSource {
    folder: TableFolder,
    pub format: TableFormat,
    /// The Iceberg metadata file that was named in place of the folder.
    metadata_file: Option<String>,
    request: TableRequest,
}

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
        formats: &[TableFormat],
        settings: &Settings,
        statistics: StatisticsWanted,
    ) -> Result<Option<Self>> {
        let mut metadata_file = None;
        let (parent, name) = root.path.rsplit_once('/').unwrap_or_default();
        if formats.contains(&TableFormat::Iceberg) && name.contains(".metadata.json") {
            let table = parent.rsplit_once('/').unwrap_or_default().0.to_owned();
            metadata_file = Some(std::mem::replace(&mut root.path, table));
        }
        let folder = TableFolder { store, root };
        let format = match metadata_file {
            Some(_) => Some(TableFormat::Iceberg),
            None => format_of(&folder, formats)?,
        };
        Ok(format.map(|format| Self {
            folder,
            format,
            metadata_file,
            request: TableRequest {
                settings: settings.clone(),
                statistics,
            },
        }))
    }

    pub fn store(&self) -> Arc<dyn Store> {
        self.folder.store.clone()
    }

    fn reader(&self) -> Result<Box<dyn LogReader>> {
        let folder = self.folder.clone();
        let request = self.request.clone();
        if self.format == TableFormat::Delta {
            delta::open(folder, request)
        } else {
            iceberg::open(folder, self.metadata_file.clone(), request)
        }
    }

    pub fn load(&self, progress: &Progress) -> Result<InputTree> {
        let snapshot = self.reader()?.read(progress, &Cancel::default())?;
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
            store: &*self.folder.store,
            cost: PollCost::OnlyNews,
            pace,
            stop,
        };
        let mut kept_reader = None;
        let load = || {
            let reader = match &mut kept_reader {
                Some(reader) => reader,
                None => kept_reader.insert(self.reader()?),
            };
            let Some(snapshot) = reader.read(progress, stop)? else {
                return Ok(None);
            };
            let tree = self.tree_of(snapshot);
            // The reader would take this state for delivered, and report no change from it.
            if tree.is_err() {
                kept_reader = None;
            }
            tree.map(Some)
        };
        poller.run(load, deliver);
    }

    fn tree_of(&self, snapshot: TableSnapshot) -> Result<InputTree> {
        let root = &self.folder.root;
        let info = match root.scheme {
            Some(_) => ListingInfo::on_store(root.clone()),
            None => ListingInfo::scanned(),
        };
        let mut travel = BTreeMap::new();
        for key in Key::TIME_TRAVEL {
            if let Some(text) = self.request.settings.text(key) {
                travel.insert(key.full_name(), text.to_owned());
            }
        }
        let listing = live_files::of(snapshot, info, &root.path, travel)?;
        Ok(InputTree::new(
            Arc::new(listing),
            Arc::new(PathSpec::exact(&root.path)),
        ))
    }
}

fn format_of(folder: &TableFolder, formats: &[TableFormat]) -> Result<Option<TableFormat>> {
    for &format in formats {
        let marker = format.marker_folder();
        if !folder.has_subfolder(marker)? {
            continue;
        }
        // Only Iceberg's marker has so plain a name that its contents must tell.
        if format == TableFormat::Delta {
            return Ok(Some(format));
        }
        let names = folder.list(marker, "")?.into_iter().map(|entry| entry.name);
        if format.is_marker(names) {
            return Ok(Some(format));
        }
    }
    Ok(None)
}
