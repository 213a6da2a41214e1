//! A listing together with the path that selects from it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::{Component, EntryId, FolderId, Kind, Listing, Order, PathSpec, TOP, names, root_path};
use crate::text::{counted, size};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub files: u64,
    pub bytes: u64,
}

impl std::fmt::Display for Tally {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            formatter,
            "{} ({})",
            counted(self.files, "file"),
            size(self.bytes)
        )
    }
}

impl Tally {
    pub fn add(&mut self, size: u64) {
        self.files += 1;
        self.bytes = self.bytes.saturating_add(size);
    }
}

pub struct Dataset {
    pub listing: Arc<Listing>,
    pub spec: Arc<PathSpec>,
    /// The folder that shown paths are relative to.
    pub base: FolderId,
    /// What the path names for any reader, without entries that lie below another.
    roots: Vec<EntryId>,
    /// Everything at or below the roots but folders that have children, in the order listed.
    pub leaves: Arc<Vec<EntryId>>,
    /// The files among the leaves, markers and checksums aside.
    pub data: Tally,
    pub has_subfolders: bool,
}

impl Dataset {
    pub fn new(listing: Arc<Listing>, spec: Arc<PathSpec>) -> Self {
        let (mut roots, mut bases) = (vec![], vec![]);
        for route in spec.patterns().flat_map(|pattern| pattern.routes()) {
            let found = listing.follow(route, drop);
            let fixed = route
                .iter()
                .take_while(|component| matches!(component, Component::Name(_)))
                .count();
            if !found.is_empty() {
                let start = listing.follow(&route[..fixed], drop);
                bases.extend(
                    start
                        .iter()
                        .map(|&id| listing.as_folder(id).unwrap_or(listing.parent(id))),
                );
            }
            roots.extend(found);
        }
        let base = match &listing.facts.root {
            Some(root) => listing
                .find(&root_path(root))
                .and_then(|root| listing.as_folder(root)),
            None => listing.common_folder(bases.into_iter()),
        };
        let mut is_root = vec![false; listing.entry_count()];
        roots.retain(|&id| !std::mem::replace(&mut is_root[id as usize], true));
        let is_root = |folder| is_root[listing.folder(folder).entry as usize];
        roots.retain(|&id| {
            listing.as_folder(id) == Some(TOP)
                || !listing.ancestors(listing.parent(id)).any(is_root)
        });
        let has_subfolders = listing.folders()[1..]
            .iter()
            .any(|folder| is_root(listing.parent(folder.entry)));
        let (base, leaves, data) = (base.unwrap_or(TOP), Arc::default(), Tally::default());
        let mut dataset = Self {
            listing,
            spec,
            base,
            roots,
            leaves,
            data,
            has_subfolders,
        };
        dataset.leaves = Arc::new(dataset.leaves_in(Order::AsListed));
        let mut data = Tally::default();
        dataset
            .data_files()
            .for_each(|id| data.add(dataset.listing.size(id)));
        Self { data, ..dataset }
    }

    pub fn leaves_in(&self, order: Order) -> Vec<EntryId> {
        let listing = &self.listing;
        let mut roots = self.roots.clone();
        if order == Order::ByName {
            roots.sort_by_cached_key(|&id| listing.absolute_path(id));
        }
        let mut leaves = vec![];
        for root in roots {
            match listing.as_folder(root) {
                Some(folder) if listing.folder(folder).fault.is_none() => {
                    listing.walk(folder, order, |id| {
                        if listing
                            .as_folder(id)
                            .is_none_or(|folder| listing.children(folder).is_empty())
                        {
                            leaves.push(id);
                        }
                        true
                    })
                }
                _ => leaves.push(root),
            }
        }
        leaves
    }

    pub fn is_data_file(&self, id: EntryId) -> bool {
        let listing = &self.listing;
        listing.kind(id) == Kind::File
            && !(listing.traits(id).is_hidden()
                && names::is_routine(listing.name(id), listing.size(id)))
    }

    pub fn data_files(&self) -> impl Iterator<Item = EntryId> {
        self.leaves
            .iter()
            .copied()
            .filter(|&id| self.is_data_file(id))
    }

    pub fn roots(&self) -> &[EntryId] {
        &self.roots
    }

    /// Changes when any leaf comes, goes, moves or grows.
    pub fn fingerprint(&self) -> u64 {
        let (listing, mut hasher) = (&self.listing, DefaultHasher::new());
        for &id in self.leaves.iter() {
            (
                listing.folder_name(listing.parent(id)),
                listing.name(id),
                listing.size(id),
            )
                .hash(&mut hasher);
        }
        hasher.finish()
    }

    /// The path that people are shown.
    pub fn short_path(&self, id: EntryId) -> String {
        let is_below_base = self
            .listing
            .ancestors(self.listing.parent(id))
            .any(|folder| folder == self.base);
        match self.listing.as_folder(id) {
            Some(folder) if folder == self.base => ".".to_owned(),
            _ if is_below_base => self.listing.path_from(self.base, id),
            _ => self.listing.absolute_path(id),
        }
    }

    /// The path that programs are given: absolute for a folder on this machine, and as a listing spells it.
    pub fn full_path(&self, id: EntryId) -> String {
        if self.listing.facts.is_scanned() {
            self.listing.absolute_path(id)
        } else {
            self.short_path(id)
        }
    }
}
