//! The rows of pane 1: the files, sorted and filtered, and one row for all that is only bookkeeping.

use std::cmp::Reverse;
use std::sync::Arc;

use super::choices::{ListOptions, Sort};
use crate::spark::files::{EntryId, EntryKind, InputTree, NameGlob, Order};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileRow {
    Entry(EntryId),
    /// It stands for the [`Folded`] files.
    Fold,
}

/// Checksums, markers and the metadata of tables.
#[derive(Default)]
pub struct Folded {
    pub files: Vec<EntryId>,
    pub bytes: u64,
    pub has_table_metadata: bool,
}

/// First the entries, then the fold if there is one, and then its files if it is open.
pub struct FileList {
    order: Order,
    pub options: ListOptions,
    entries: Arc<Vec<EntryId>>,
    pub folded: Folded,
}

impl FileList {
    /// `order` is the one in which Spark gets a folder's entries.
    pub fn new(tree: &InputTree, order: Order, options: ListOptions) -> Self {
        let mut entries = sorted_and_filtered(tree, order, &options);
        let mut folded = Folded::default();
        // A name that matches the filter must not be hidden in the fold.
        if options.filter.is_empty() && tree.data.files < tree.leaves.len() as u64 {
            folded = take_bookkeeping(tree, &mut entries);
        }
        Self {
            order,
            options,
            entries,
            folded,
        }
    }

    pub fn is_for(&self, order: Order, options: &ListOptions) -> bool {
        self.order == order && self.options == *options
    }

    pub fn count(&self) -> usize {
        let has_fold = !self.folded.files.is_empty();
        self.entries.len() + usize::from(has_fold) + self.unfolded().len()
    }

    fn unfolded(&self) -> &[EntryId] {
        if self.options.is_unfolded {
            &self.folded.files
        } else {
            &[]
        }
    }

    pub fn row(&self, index: usize) -> Option<FileRow> {
        if index >= self.count() {
            return None;
        }
        Some(match index.checked_sub(self.entries.len()) {
            None => FileRow::Entry(self.entries[index]),
            Some(0) => FileRow::Fold,
            Some(after_fold) => FileRow::Entry(self.folded.files[after_fold - 1]),
        })
    }

    pub fn entry(&self, index: usize) -> Option<EntryId> {
        match self.row(index)? {
            FileRow::Entry(id) => Some(id),
            FileRow::Fold => None,
        }
    }

    pub fn index_of_fold(&self) -> Option<usize> {
        (!self.folded.files.is_empty()).then_some(self.entries.len())
    }

    pub fn index_of(&self, file: EntryId) -> Option<usize> {
        let find = |ids: &[EntryId]| ids.iter().position(|&id| id == file);
        if let Some(index) = find(&self.entries) {
            return Some(index);
        }
        Some(self.entries.len() + 1 + find(self.unfolded())?)
    }
}

fn sorted_and_filtered(tree: &InputTree, order: Order, options: &ListOptions) -> Arc<Vec<EntryId>> {
    let is_as_listed = order == Order::AsListed && options.sort == Sort::AsSparkLists;
    if is_as_listed && options.filter.is_empty() {
        return tree.leaves.clone();
    }
    let mut ids = if options.sort == Sort::Name {
        tree.leaves_in(Order::Bytes)
    } else {
        tree.leaves_in(order)
    };
    if !options.filter.is_empty() {
        keep_matching(tree, &options.filter, &mut ids);
    }
    let listing = &tree.listing;
    match options.sort {
        Sort::AsSparkLists | Sort::Name => {}
        Sort::Largest => ids.sort_by_cached_key(|&id| Reverse(listing.size(id))),
        Sort::Smallest => ids.sort_by_cached_key(|&id| listing.size(id)),
        Sort::Newest => ids.sort_by_cached_key(|&id| Reverse(listing.metadata(id).arrived)),
    }
    Arc::new(ids)
}

/// A filter with a wildcard is a glob. Any other is text to look for, in either letter case.
fn keep_matching(tree: &InputTree, filter: &str, ids: &mut Vec<EntryId>) {
    if filter.contains(['*', '?'])
        && let Ok(glob) = NameGlob::new(filter)
    {
        ids.retain(|&id| glob.matches(tree.listing.name(id)) || glob.matches(&tree.short_path(id)));
    } else {
        let text = filter.to_lowercase();
        ids.retain(|&id| tree.short_path(id).to_lowercase().contains(&text));
    }
}

fn take_bookkeeping(tree: &InputTree, entries: &mut Arc<Vec<EntryId>>) -> Folded {
    let listing = &tree.listing;
    let is_bookkeeping = |id| listing.kind(id) == EntryKind::File && !tree.is_data_file(id);
    let mut folded = Folded::default();
    for &id in entries.iter() {
        if is_bookkeeping(id) {
            folded.files.push(id);
            folded.bytes = folded.bytes.saturating_add(listing.size(id));
            folded.has_table_metadata |= tree.tables.is_metadata(listing, id);
        }
    }
    // Folding a single file would hide its name and save no row.
    if folded.files.len() < 2 {
        return Folded::default();
    }
    Arc::make_mut(entries).retain(|&id| !is_bookkeeping(id));
    folded
}
