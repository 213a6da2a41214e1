//! Finds the tables in and above a listing, and tells their metadata from their data.

use index_vec::{IndexVec, index_vec};

use super::entry::{EntryId, FolderId, TOP};
use super::snapshot::Listing;
use super::table_kind::{TableKind, TableRoot};

#[derive(Clone, Copy, Default)]
struct FolderRole {
    /// The innermost table that holds the folder, as an index into [`Tables::all`].
    table: Option<u32>,
    is_metadata: bool,
}

pub struct Tables {
    all: Vec<TableRoot>,
    /// Empty where there is no table.
    roles: IndexVec<FolderId, FolderRole>,
}

impl Tables {
    pub(super) fn find(listing: &Listing) -> Self {
        let mut tables = Self {
            all: vec![],
            roles: index_vec![FolderRole::default(); listing.folder_count()],
        };
        for folder in listing.folder_ids().skip(1) {
            if let Some(format) = format_logged_in(listing, folder) {
                tables.add(listing, listing.parent_folder(folder), format);
            }
        }
        for table in &listing.info.tables_above {
            if let Some(root) = listing.find_folder(&table.root) {
                tables.add(listing, root, table.format);
            }
        }
        tables.pass_roles_down(listing);
        for format in TableKind::all().filter(|format| format.0.marks_partitions) {
            tables.add_marked_partitions(listing, format);
        }
        if tables.all.is_empty() {
            tables.roles = IndexVec::new();
        }
        tables
    }

    /// A folder can have two logs, as when Delta writes Iceberg's metadata too. Their rank says which counts.
    fn add(&mut self, listing: &Listing, root: FolderId, format: TableKind) {
        for name in [format.marker_folder()]
            .iter()
            .chain(format.0.metadata_folders)
        {
            if let Some(folder) = listing.child_folder(root, name) {
                self.roles[folder].is_metadata = true;
            }
        }
        if let Some(index) = self.roles[root].table {
            let known = &mut self.all[index as usize].format;
            if format.rank() < known.rank() {
                *known = format;
            }
            return;
        }
        self.roles[root].table = Some(self.all.len() as u32);
        let root = listing.folder_path(root);
        self.all.push(TableRoot { format, root });
    }

    fn pass_roles_down(&mut self, listing: &Listing) {
        for folder in listing.folder_ids().skip(1) {
            let parent = self.roles[listing.parent_folder(folder)];
            let role = &mut self.roles[folder];
            role.is_metadata |= parent.is_metadata;
            // Hudi keeps a table of its own inside `.hoodie`, which is no table of the user's.
            if role.table.is_none() || parent.is_metadata {
                role.table = parent.table;
            }
        }
    }

    /// For a listing of partitions alone, which lacks the log.
    fn add_marked_partitions(&mut self, listing: &Listing, format: TableKind) {
        let mut table = None;
        for id in listing.entry_ids() {
            let is_marker =
                listing.traits(id).is_hidden() && (format.0.is_metadata_file)(listing.name(id));
            let folder = listing.parent(id);
            if !is_marker || self.roles[folder].table.is_some() {
                continue;
            }
            if table.is_none() {
                self.add(listing, folder, format);
                table = self.roles[folder].table;
            }
            self.roles[folder].table = table;
        }
    }

    pub fn all(&self) -> &[TableRoot] {
        &self.all
    }

    pub fn has(&self, format: TableKind) -> bool {
        self.all.iter().any(|table| table.format == format)
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// The table that an entry is, or lies in.
    pub fn table_of(&self, listing: &Listing, id: EntryId) -> Option<&TableRoot> {
        let index = self.role_of(listing, id)?.table?;
        Some(&self.all[index as usize])
    }

    /// Whether an entry is part of a table's log or other bookkeeping, which nobody may move or compact.
    pub fn is_metadata(&self, listing: &Listing, id: EntryId) -> bool {
        let Some(role) = self.role_of(listing, id) else {
            return false;
        };
        let Some(index) = role.table else {
            return false;
        };
        let format = self.all[index as usize].format;
        role.is_metadata || (format.0.is_metadata_file)(listing.name(id))
    }

    fn role_of(&self, listing: &Listing, id: EntryId) -> Option<FolderRole> {
        if self.all.is_empty() {
            return None;
        }
        Some(self.roles[listing.nearest_folder(id)])
    }
}

/// The format whose log a folder is.
fn format_logged_in(listing: &Listing, folder: FolderId) -> Option<TableKind> {
    debug_assert_ne!(folder, TOP);
    let name = listing.folder_name(folder);
    let format = TableKind::all().find(|format| format.marker_folder() == name)?;
    let root = listing.parent_folder(folder);
    format.has_log_in(listing, root).then_some(format)
}

impl TableKind {
    /// Whether a listed folder is the root of a table of this format.
    pub fn has_log_in(self, listing: &Listing, root: FolderId) -> bool {
        let log = listing.child_folder(root, self.marker_folder());
        log.is_some_and(|log| self.is_marker(listing.children(log).map(|id| listing.name(id))))
    }
}
