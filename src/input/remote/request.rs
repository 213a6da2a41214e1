//! The questions that a walk puts to a store, and their answers.

use std::io;

use super::key_range::KeyRange;
use super::order_check::Probe;
use crate::input::stores::{KeyPage, PageQuery, Store, StoreEntry};
use crate::spark::files::{TableRoot, child_path};

pub enum Question {
    /// What lies at a path.
    Entry(String),
    /// What lies in a folder, on a store that has folders.
    Children(String),
    /// The next page of keys below a folder.
    KeyPage { folder: String, range: KeyRange },
    /// Whether the store lists in the order that ranges of keys need.
    Probe(Probe),
    /// Whether this table's log exists.
    Table(TableRoot),
}

pub enum Answer {
    Entry {
        path: String,
        entry: io::Result<Option<StoreEntry>>,
    },
    Children {
        folder: String,
        entries: io::Result<Vec<StoreEntry>>,
    },
    KeyPage {
        folder: String,
        range: KeyRange,
        page: io::Result<KeyPage>,
    },
    Probe {
        probe: Probe,
        page: io::Result<KeyPage>,
    },
    Table(Option<TableRoot>),
}

impl Question {
    pub fn send(self, store: &dyn Store) -> Answer {
        match self {
            Self::Entry(path) => Answer::Entry {
                entry: store.quick_entry(&path),
                path,
            },
            Self::Children(folder) => Answer::Children {
                entries: store.list(&folder, ""),
                folder,
            },
            Self::KeyPage { folder, range } => Answer::KeyPage {
                page: page_of(store, &range.query),
                folder,
                range,
            },
            Self::Probe(probe) => Answer::Probe {
                page: page_of(store, &probe.query),
                probe,
            },
            // It lies outside the paths, where the user may well have no right to look.
            Self::Table(table) => {
                Answer::Table(has_log(store, &table).unwrap_or(false).then_some(table))
            }
        }
    }
}

fn page_of(store: &dyn Store, query: &PageQuery) -> io::Result<KeyPage> {
    let keys = store.keys();
    keys.expect("only a store of keys is asked for pages")
        .page(query)
}

fn has_log(store: &dyn Store, table: &TableRoot) -> io::Result<bool> {
    let log = child_path(&table.root, table.format.marker_folder());
    Ok(store.has_folder(&log)? && store.holds_log(&log, table.format)?)
}
