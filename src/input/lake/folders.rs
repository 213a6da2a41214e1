//! A lake in a folder or a bucket: reads the dataset that is at one place, and names the places below.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::{Context, Result};

use super::layout::{Layout, is_hidden};
use super::place::{Place, Visit, load};
use crate::input::remote::{RemoteSource, StoreOptions};
use crate::input::source::Source;
use crate::input::stores::Store;
use crate::input::tables::{StatisticsWanted, TableRequest, TableSource};
use crate::spark::files::{
    Builder, InputTree, ListingInfo, Location, LogUse, Metadata, Origin, PathSpec, TableKind,
    child_path,
};
use crate::spark::settings::Settings;

pub struct Folders {
    pub store: Arc<dyn Store>,
    pub root: Location,
    pub settings: Settings,
    pub options: StoreOptions,
    /// By path, the layouts that were found while telling it from a plain folder. Each is used once.
    pub known_layouts: Mutex<HashMap<String, Layout>>,
}

impl Folders {
    pub fn remember(&self, folder: String, layout: Layout) {
        self.known_layouts().insert(folder, layout);
    }

    fn known_layouts(&self) -> MutexGuard<'_, HashMap<String, Layout>> {
        self.known_layouts
            .lock()
            .expect("nothing panics under this lock")
    }

    /// It fails where the place's own folder cannot be listed.
    pub fn visit(&self, place: &Place) -> Result<Visit> {
        let known = self.known_layouts().remove(&place.folder);
        let layout = known.map_or_else(|| Layout::of(&*self.store, &place.folder), Ok);
        // It was deleted after its parent was listed.
        let is_gone = |error: &io::Error| {
            error.kind() == io::ErrorKind::NotFound && place.folder != self.root.path
        };
        if layout.as_ref().is_err_and(is_gone) {
            return Ok(Visit::default());
        }
        let mut visit = match layout.with_context(|| format!("cannot list {}", place.path))? {
            Layout::Table(kind) => self.visit_table(place, kind),
            Layout::Transactional => Visit::transactional(),
            Layout::Plain { .. } => self.walk(place),
            Layout::Parent { subfolders, files } => Visit {
                files: (files > 0).then(|| self.own_files(place)),
                below: subfolders
                    .iter()
                    .filter_map(|name| place.below(name))
                    .collect(),
                ..Visit::default()
            },
            Layout::NoData => Visit::default(),
        };
        visit.telling_folders.push(place.folder.clone());
        Ok(visit)
    }

    fn visit_table(&self, place: &Place, kind: TableKind) -> Visit {
        let visit = match kind.log_use() {
            LogUse::FileReaders => self.walk(place),
            LogUse::Refused => Visit::with_unread_log(kind),
            LogUse::Planned => {
                let root = self.location_of(place);
                let request = TableRequest {
                    settings: self.settings.clone(),
                    statistics: StatisticsWanted::ForTheClause,
                    log_file: None,
                };
                let table = TableSource::new(self.store.clone(), root, kind, request);
                Visit {
                    files: Some(load(Source::Table(Arc::new(table)))),
                    telling_folders: vec![child_path(&place.folder, kind.marker_folder())],
                    ..Visit::default()
                }
            }
        };
        Visit {
            table: Some(kind),
            ..visit
        }
    }

    /// A table can lie below what looked like partitions. It is then a place of its own.
    fn walk(&self, place: &Place) -> Visit {
        let files = load(self.source_of(place, self.options));
        let mut visit = Visit::default();
        if let Ok((_, tree)) = &files {
            let inside = child_path(&place.folder, "");
            let tables = tree.tables.all().iter();
            let names = tables.filter_map(|table| table.root.strip_prefix(&inside));
            let visible = names.filter(|name| !name.is_empty() && !name.split('/').any(is_hidden));
            visit.below = visible.filter_map(|name| place.below(name)).collect();
            let folders = tree
                .listing
                .folder_ids()
                .map(|id| tree.listing.folder_path(id));
            visit.telling_folders = folders.filter(|path| path.starts_with(&inside)).collect();
        }
        visit.files = Some(files);
        visit
    }

    /// The files directly in a folder, without what lies below it.
    fn own_files(&self, place: &Place) -> Result<(Source, InputTree)> {
        let entries = self.store.list(&place.folder, "");
        let entries = entries.with_context(|| format!("cannot list {}", place.path))?;
        let info = ListingInfo::new(Origin::at(&self.location_of(place)));
        let mut builder = Builder::new(info, Arc::default());
        let folder = builder.push_path(&place.folder)?;
        for entry in entries.iter().filter(|entry| !entry.is_folder) {
            let metadata = Metadata {
                size: entry.size,
                arrived: u32::try_from(entry.modified / 1000).unwrap_or(0),
                ..Metadata::default()
            };
            builder.push(folder, &entry.name, metadata)?;
        }
        let spec = PathSpec::exact(&place.folder);
        let tree = InputTree::new(Arc::new(builder.finish()), Arc::new(spec));
        Ok((self.source_of(place, self.options), tree))
    }

    fn location_of(&self, place: &Place) -> Location {
        Location {
            path: place.folder.clone(),
            ..self.root.clone()
        }
    }

    /// All the files at and below a place, through the lake's own connection.
    pub fn source_of(&self, place: &Place, options: StoreOptions) -> Source {
        let spec = PathSpec::exact(&place.folder);
        if !self.store.is_remote() {
            return Source::Folder(Arc::new(spec));
        }
        let remote = RemoteSource::new(
            self.store.clone(),
            &self.root,
            spec,
            &self.settings,
            &[],
            options,
        );
        Source::Remote(Arc::new(remote))
    }
}
