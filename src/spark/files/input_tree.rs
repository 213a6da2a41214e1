//! A listing together with the paths that select from it: all that any reader could be asked to read.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use index_vec::{IndexVec, index_vec};

use super::catalog_table::CatalogTable;
use super::entry::{EntryId, EntryKind, FolderId, TOP};
use super::file_format::{FileFormat, FormatSample};
use super::location::Location;
use super::matching::{MatchError, Matches, OnNameClash};
use super::names;
use super::order::Order;
use super::origin::Origin;
use super::path_spec::{PathSpec, Pattern};
use super::snapshot::Listing;
use super::table_kind::{LogUse, TableKind};
use super::table_log::ListedTable;
use super::tables::Tables;
use super::totals::FileTotals;

pub struct InputTree {
    pub listing: Arc<Listing>,
    pub spec: Arc<PathSpec>,
    matches: Matches,
    /// The folder that shown paths are relative to.
    pub base: FolderId,
    /// What the paths name for any reader, without entries that lie below another.
    roots: Vec<EntryId>,
    /// Everything at or below the roots but folders that have children, in the order listed.
    pub leaves: Arc<Vec<EntryId>>,
    pub tables: Tables,
    /// Where the listing was made from a table's log, and so holds only its live files.
    pub table: Option<Arc<ListedTable>>,
    /// The totals of [`Self::data_files`].
    pub data: FileTotals,
    /// Whether a folder that the paths name has a folder in it.
    pub has_subfolders: bool,
    /// Empty where the files cannot be opened.
    pub format_sample: FormatSample,
}

impl InputTree {
    pub fn new(listing: Arc<Listing>, spec: Arc<PathSpec>) -> Self {
        let matches = Matches::find(&listing, &spec.trie);
        let mut is_matched: IndexVec<EntryId, bool> = index_vec![false; listing.entry_count()];
        let mut roots = vec![];
        for (segment, details) in spec.trie.segments.iter_enumerated() {
            if !details.is_end {
                continue;
            }
            for &id in matches.at(segment) {
                if !is_matched[id] {
                    is_matched[id] = true;
                    roots.push(id);
                }
            }
        }
        let is_matched = |folder| is_matched[listing.folder(folder).entry];
        let lies_below_a_match = |id| {
            listing.as_folder(id) != Some(TOP)
                && listing.ancestors(listing.parent(id)).any(is_matched)
        };
        roots.retain(|&id| !lies_below_a_match(id));
        let mut subfolders = listing.folder_ids().skip(1);
        let has_subfolders = subfolders.any(|folder| is_matched(listing.parent_folder(folder)));

        let mut tree = Self {
            base: base_folder(&listing, &spec, &matches).unwrap_or(TOP),
            tables: Tables::find(&listing),
            table: listing.info.table.clone(),
            listing,
            spec,
            matches,
            roots,
            leaves: Arc::default(),
            data: FileTotals::default(),
            has_subfolders,
            format_sample: FormatSample::default(),
        };
        tree.leaves = Arc::new(tree.leaves_in(Order::AsListed));
        let mut data = FileTotals::default();
        for id in tree.data_files() {
            data.add(tree.listing.size(id));
        }
        tree.data = data;
        tree
    }

    /// The folders of the listing's catalog table. Paths are shown from the table's folder, or from the one that
    /// holds its partitions too.
    pub fn of_catalog_table(mut listing: Listing) -> Self {
        let table = listing.info.catalog_table.clone().unwrap_or_default();
        let paths = || {
            table
                .folders()
                .into_iter()
                .map(|folder| folder.path.as_str())
        };
        let spec = PathSpec::exactly(paths());
        let found = paths()
            .chain([&*table.location.path])
            .filter_map(|path| listing.find(path));
        let base = listing.common_folder(found.map(|id| listing.nearest_folder(id)));
        let base = base.unwrap_or(TOP);
        if let Some(root) = listing.info.origin.root().cloned() {
            let path = listing.folder_path(base);
            listing.info.origin.set_root(Location { path, ..root });
        }
        Self {
            base,
            ..Self::new(Arc::new(listing), Arc::new(spec))
        }
    }

    /// What one of the paths matches, in Hadoop's order, or the error that Hadoop raises.
    pub fn matches(
        &self,
        pattern: &Pattern,
        on_clash: OnNameClash,
    ) -> Result<Vec<EntryId>, MatchError> {
        self.matches
            .of(&self.listing, &self.spec.trie, pattern, on_clash)
    }

    pub fn leaves_in(&self, order: Order) -> Vec<EntryId> {
        let listing = &self.listing;
        // The files of a shallow clone lie outside its folder.
        let mut roots = match self.table {
            Some(_) => vec![listing.folder(TOP).entry],
            None => self.roots.clone(),
        };
        if order != Order::AsListed {
            roots.sort_by_cached_key(|&id| listing.absolute_path(id));
        }
        let mut leaves = vec![];
        for root in roots {
            let listed_folder = listing
                .as_folder(root)
                .filter(|&folder| listing.folder(folder).why_unlisted.is_none());
            let Some(folder) = listed_folder else {
                leaves.push(root);
                continue;
            };
            listing.walk(folder, order, |id| {
                let has_children = listing
                    .as_folder(id)
                    .is_some_and(|folder| listing.has_children(folder));
                // A table's listing has an empty folder only for its root.
                let is_tables_root = self.table.is_some() && listing.as_folder(id).is_some();
                if !has_children && !is_tables_root {
                    leaves.push(id);
                }
                has_children
            });
        }
        leaves
    }

    /// Whether an entry is a file, and neither a marker, a checksum nor a table's metadata.
    pub fn is_data_file(&self, id: EntryId) -> bool {
        let listing = &self.listing;
        if listing.kind(id) != EntryKind::File {
            return false;
        }
        if self.table.is_some() {
            return true;
        }
        let is_marker = listing.traits(id).is_hidden()
            && names::is_marker_or_checksum(listing.name(id), listing.size(id));
        !is_marker && !self.tables.is_metadata(listing, id)
    }

    pub fn data_files(&self) -> impl Iterator<Item = EntryId> {
        let leaves = self.leaves.iter().copied();
        leaves.filter(|&id| self.is_data_file(id))
    }

    /// Whether every reader skips this folder when it meets it below a path.
    pub fn is_skipped_folder(&self, folder: FolderId) -> bool {
        let name = self.listing.folder_name(folder);
        name.starts_with('.') || (name.starts_with('_') && !name.contains('='))
    }

    pub fn format_of(&self, file: EntryId) -> FileFormat {
        self.format_sample.format_of(&self.listing, file)
    }

    /// The table that was asked for by name, unless it has a log.
    pub fn catalog_table(&self) -> Option<&Arc<CatalogTable>> {
        self.listing.info.catalog_table.as_ref()
    }

    /// The format of the log that the files were taken from, if they were.
    pub fn logged_format(&self) -> Option<TableKind> {
        Some(self.table.as_ref()?.snapshot.format())
    }

    /// A format that is refused by name, if the paths lead into such a table, or most of the data files lie in one.
    pub fn unplanned_table(&self) -> Option<TableKind> {
        let listing = &self.listing;
        let is_meant = |&format: &TableKind| {
            let is_in_table = |&id: &EntryId| {
                let table = self.tables.table_of(listing, id);
                table.is_some_and(|table| table.format == format)
                    && !self.tables.is_metadata(listing, id)
            };
            self.roots.iter().any(is_in_table)
                || self.data_files().filter(is_in_table).count() as u64 > self.data.files / 2
        };
        let formats = TableKind::used_as(LogUse::Refused);
        formats
            .filter(|&format| self.tables.has(format))
            .find(is_meant)
    }

    pub fn roots(&self) -> &[EntryId] {
        &self.roots
    }

    /// Changes when any leaf comes, goes, moves or grows.
    pub fn fingerprint(&self) -> u64 {
        let listing = &self.listing;
        let mut hasher = DefaultHasher::new();
        for &id in self.leaves.iter() {
            listing.folder_name(listing.parent(id)).hash(&mut hasher);
            listing.name(id).hash(&mut hasher);
            listing.size(id).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// The path that people are shown.
    pub fn short_path(&self, id: EntryId) -> String {
        let listing = &self.listing;
        if listing.as_folder(id) == Some(self.base) {
            return ".".to_owned();
        }
        let mut above = listing.ancestors(listing.parent(id));
        if above.any(|folder| folder == self.base) {
            listing.path_from(self.base, id)
        } else {
            listing.absolute_path(id)
        }
    }

    /// The path that programs are given: absolute on this machine, a URL on a store, and as a listing spells it.
    pub fn full_path(&self, id: EntryId) -> String {
        match &self.listing.info.origin {
            Origin::ThisMachine => self.listing.absolute_path(id),
            Origin::Store { root } => root.prefix() + &self.listing.absolute_path(id),
            Origin::Imported { .. } => self.short_path(id),
        }
    }

    /// The folder that would be the base if the listing had no root.
    pub fn start_of_paths(listing: &Listing, spec: &PathSpec) -> FolderId {
        plain_start(listing, spec, &Matches::find(listing, &spec.trie)).unwrap_or(TOP)
    }
}

fn base_folder(listing: &Listing, spec: &PathSpec, matches: &Matches) -> Option<FolderId> {
    match listing.info.origin.root() {
        Some(root) => listing.find_folder(&root.absolute_path()),
        None => plain_start(listing, spec, matches),
    }
}

/// The deepest folder that holds the plain start of every path that matches.
fn plain_start(listing: &Listing, spec: &PathSpec, matches: &Matches) -> Option<FolderId> {
    let mut starts = vec![];
    for &end in spec.patterns().flat_map(Pattern::ends) {
        if matches.at(end).is_empty() {
            continue;
        }
        let route = spec.trie.route_to(end).into_iter();
        let last_plain = route.take_while(|&id| !spec.trie.is_glob(id)).last()?;
        starts.extend_from_slice(matches.at(last_plain));
    }
    listing.common_folder(starts.into_iter().map(|id| listing.nearest_folder(id)))
}
