//! What a lake takes in: a folder or a bucket, or a catalog's database.

use std::sync::Mutex;

use anyhow::Result;

use super::folders::Folders;
use super::place::{Place, Visit, load};
use crate::input::catalogs::{self, RefusedTable};
use crate::input::named::{Input, OpenInput, SourceRequest};
use crate::input::progress::Progress;
use crate::input::remote::StoreOptions;
use crate::input::source::Source;
use crate::input::tables::StatisticsWanted;
use crate::spark::files::catalog_table::CatalogTableKind;
use crate::spark::settings::Settings;

pub struct Lake(Scope);

enum Scope {
    Folders(Folders),
    Database(Database),
}

struct Database {
    name: String,
    settings: Settings,
    options: StoreOptions,
    /// Those of the tables that were opened, each of which has its own connection.
    requests: Progress,
}

impl Lake {
    /// `None` unless the source is one folder that splitscope can look into.
    pub fn in_folder(files: &Source, settings: &Settings, options: StoreOptions) -> Option<Self> {
        Some(Self(Scope::Folders(Folders {
            store: files.store()?,
            root: files.single_location()?,
            settings: settings.clone(),
            options,
            known_layouts: Mutex::default(),
        })))
    }

    pub fn in_database(name: &str, settings: &Settings, options: StoreOptions) -> Self {
        Self(Scope::Database(Database {
            name: name.to_owned(),
            settings: settings.clone(),
            options,
            requests: Progress::default(),
        }))
    }

    /// Whether a few glances show several datasets in it.
    pub fn holds_many_datasets(&self) -> bool {
        match &self.0 {
            Scope::Folders(folders) => folders.hold_many_datasets(),
            Scope::Database(_) => true,
        }
    }

    pub fn is_remote(&self) -> bool {
        self.requests().is_some()
    }

    /// How many were sent to stores and catalogs so far.
    pub fn requests(&self) -> Option<u64> {
        match &self.0 {
            Scope::Folders(folders) => folders.store.requests(),
            Scope::Database(database) => Some(database.requests.get()),
        }
    }

    /// A sentence on why requests are being tried again, while they are.
    pub fn waiting(&self) -> Option<String> {
        match &self.0 {
            Scope::Folders(folders) => folders.store.waiting(),
            Scope::Database(_) => None,
        }
    }

    /// One dataset, as if the user had named it.
    pub fn open(
        &self,
        place: &Place,
        request: &SourceRequest,
        options: StoreOptions,
    ) -> Result<OpenInput> {
        match &self.0 {
            Scope::Folders(folders) => Ok(OpenInput::of_files(
                folders.source_of(place, options),
                request,
            )),
            Scope::Database(_) => Input::Table(place.path.clone()).open(request, options),
        }
    }

    /// The lake's own place.
    pub fn top(&self) -> Place {
        match &self.0 {
            Scope::Folders(folders) => Place::top(&folders.root),
            Scope::Database(database) => Place::in_catalog(database.name.clone()),
        }
    }

    /// It fails where the place cannot be listed or opened.
    pub(super) fn visit(&self, place: &Place) -> Result<Visit> {
        match &self.0 {
            Scope::Folders(folders) => folders.visit(place),
            Scope::Database(database) if place.name == database.name => database.list(),
            Scope::Database(database) => database.visit_table(place),
        }
    }
}

impl Database {
    fn list(&self) -> Result<Visit> {
        self.requests.add(1);
        let names = catalogs::tables_in(&self.name, &self.settings, self.options)?;
        Ok(Visit {
            below: names.into_iter().map(Place::in_catalog).collect(),
            ..Visit::default()
        })
    }

    fn visit_table(&self, place: &Place) -> Result<Visit> {
        let request = SourceRequest {
            settings: &self.settings,
            readers: &[],
            statistics: StatisticsWanted::ForTheClause,
        };
        let source = match Input::Table(place.path.clone()).open(&request, self.options) {
            Ok(input) => input.resolve()?,
            Err(error) => return visit_of_refused(&error).ok_or(error),
        };
        let files = load(source.clone());
        self.requests.add(source.requests().unwrap_or(0));
        let (source, tree) = files?;
        if tree.catalog_table().is_some() {
            let other_log = tree
                .tables
                .all()
                .iter()
                .find(|own| !own.format.is_stream_output());
            if let Some(other) = other_log {
                return Ok(Visit::with_unread_log(other.format));
            }
        }
        Ok(Visit {
            table: tree.logged_format(),
            files: Some(Ok((source, tree))),
            ..Visit::default()
        })
    }
}

/// A view is no dataset, and a transactional table is one that is not counted. Any other refusal stays an error.
fn visit_of_refused(error: &anyhow::Error) -> Option<Visit> {
    let RefusedTable { table, .. } = error.downcast_ref()?;
    if table.kind == CatalogTableKind::View {
        return Some(Visit::default());
    }
    let transactional = table.properties.get("transactional")?;
    transactional
        .eq_ignore_ascii_case("true")
        .then(Visit::transactional)
}
