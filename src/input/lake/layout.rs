//! Tells from the names in a folder whether it is a table, a plain dataset, or a folder of datasets.

use std::io;

use crate::input::stores::{Glance, Store, StoreEntry};
use crate::spark::files::{TableKind, child_path};

#[derive(Clone, Debug, PartialEq)]
pub enum Layout {
    Table(TableKind),
    /// Hive's transactional table, in which only the metastore knows the live files.
    Transactional,
    /// All below it is one dataset. It is marked if it has partitions, or was written by a job.
    Plain {
        is_marked: bool,
    },
    /// Each subfolder is a dataset or holds some. Files beside them are a dataset too.
    Parent {
        subfolders: Vec<String>,
        files: usize,
    },
    /// It is empty, or a streaming job's checkpoint.
    NoData,
}

impl Layout {
    pub fn of(store: &dyn Store, folder: &str) -> io::Result<Self> {
        let glance = store.glance(folder)?;
        match table_in(store, folder, &glance)? {
            Some(kind) => Ok(Self::Table(kind)),
            None => Self::unless_table(store, folder, &glance),
        }
    }

    /// The layout of a folder that holds no log.
    pub fn unless_table(store: &dyn Store, folder: &str, glance: &Glance) -> io::Result<Self> {
        match Self::by_names(&glance.entries, glance.is_whole) {
            Self::Parent { .. } | Self::NoData if !glance.is_whole => {
                Ok(Self::by_names(&store.list(folder, "")?, true))
            }
            layout => Ok(layout),
        }
    }

    fn by_names(entries: &[StoreEntry], is_whole: bool) -> Self {
        let visible = entries.iter().filter(|entry| !is_hidden(&entry.name));
        let (folders, files): (Vec<&StoreEntry>, Vec<&StoreEntry>) =
            visible.partition(|entry| entry.is_folder);
        let has_folder = |name: &str| folders.iter().any(|folder| folder.name == name);
        let is_mostly = |test: fn(&str) -> bool| {
            let count = folders.iter().filter(|folder| test(&folder.name)).count();
            2 * count > folders.len()
        };
        if (folders.is_empty() && files.is_empty())
            || (has_folder("offsets") && has_folder("commits"))
        {
            Self::NoData
        } else if is_mostly(is_transaction) {
            Self::Transactional
        } else if is_mostly(is_partition) {
            Self::Plain { is_marked: true }
        } else if folders.is_empty() || (!is_whole && files.len() > folders.len()) {
            let is_marked = entries.iter().any(|entry| is_of_a_job(&entry.name));
            Self::Plain { is_marked }
        } else {
            Self::Parent {
                subfolders: folders.iter().map(|folder| folder.name.clone()).collect(),
                files: files.len(),
            }
        }
    }
}

/// The format whose log is in the folder, if any.
pub fn table_in(store: &dyn Store, folder: &str, glance: &Glance) -> io::Result<Option<TableKind>> {
    for kind in TableKind::all() {
        let marker = child_path(folder, kind.marker_folder());
        let is_marker = |entry: &StoreEntry| entry.is_folder && entry.name == kind.marker_folder();
        if !glance.entries.iter().any(is_marker)
            && (glance.is_whole || !store.has_folder(&marker)?)
        {
            continue;
        }
        if store.holds_log(&marker, kind)? {
            return Ok(Some(kind));
        }
    }
    Ok(None)
}

/// Spark passes over such a name, and `lost+found` is the file system's own.
pub fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || (name.starts_with('_') && !name.contains('=')) || name == "lost+found"
}

/// `day=2026-01-01`, a date or a part of one, or a branch of Hive's `UNION ALL`.
fn is_partition(name: &str) -> bool {
    let is_of_a_date = |c: char| c.is_ascii_digit() || "-_.:T".contains(c);
    let is_date = name.starts_with(|c: char| c.is_ascii_digit()) && name.chars().all(is_of_a_date);
    is_date || name.contains('=') || name.starts_with("HIVE_UNION_SUBDIR_")
}

/// `base_0000005` or `delta_0000006_0000006_0000`.
fn is_transaction(name: &str) -> bool {
    let prefixes = ["base_", "delta_", "delete_delta_"];
    let mut rests = prefixes
        .iter()
        .filter_map(|prefix| name.strip_prefix(prefix));
    rests.any(|rest| {
        rest.starts_with("00") && rest.bytes().take_while(u8::is_ascii_digit).count() >= 7
    })
}

/// The marker of a finished write, or a task's file such as `part-00000-UUID-c000.csv`.
fn is_of_a_job(name: &str) -> bool {
    let has_counter = name.contains("-c000") || name.contains(".c000");
    name == "_SUCCESS" || (name.starts_with("part-") && has_counter)
}
