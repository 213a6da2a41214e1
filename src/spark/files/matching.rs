//! Finds what the paths match in a listing, in Hadoop's order. Mirrors Hadoop's `Globber.doGlob`.

use index_vec::{IndexVec, index_vec};

use super::entry::{EntryId, EntryKind, FolderId, TOP};
use super::order::{push_as_in_uri, sort_by_name};
use super::path_spec::Pattern;
use super::path_trie::{PathTrie, SegmentId};
use super::snapshot::Listing;

const MAX_MATCHES: usize = 20_000_000;

#[derive(Clone, Debug, PartialEq)]
pub enum MatchError {
    /// The glob is malformed.
    Illegal(String),
    /// Hadoop's glob code takes this name for a URI.
    Colon(String),
    /// The path leads through a folder whose contents are unknown.
    Unlisted(FolderId),
    TooMany,
}

/// What a plain path means where an object store has both a file and a folder of that name.
#[derive(Clone, Copy, PartialEq)]
pub enum OnNameClash {
    TakeFile,
    TakeFolder,
}

/// What one segment of the paths matched, and what was met on looking into those folders.
#[derive(Clone, Default)]
struct Reached {
    entries: Vec<EntryId>,
    has_folder: bool,
    unlisted_folder: Option<FolderId>,
    subfolder_with_colon: Option<EntryId>,
    file_with_colon: Option<EntryId>,
}

pub(super) struct Matches {
    by_segment: IndexVec<SegmentId, Reached>,
    count: usize,
}

impl Matches {
    /// Follows every path at once, past whatever would stop Hadoop on the way.
    pub fn find(listing: &Listing, trie: &PathTrie) -> Self {
        let mut matches = Self {
            by_segment: index_vec![Reached::default(); trie.segments.len()],
            count: 0,
        };
        let top = listing.folder(TOP).entry;
        matches.by_segment[PathTrie::TOP].entries.push(top);
        for segment in trie.segments.indices() {
            let entries = std::mem::take(&mut matches.by_segment[segment].entries);
            for folder in entries.iter().filter_map(|&id| listing.as_folder(id)) {
                matches.look_into(listing, trie, segment, folder);
            }
            matches.by_segment[segment].entries = entries;
        }
        matches
    }

    fn look_into(&mut self, listing: &Listing, trie: &PathTrie, at: SegmentId, folder: FolderId) {
        self.by_segment[at].has_folder = true;
        if listing.folder(folder).why_unlisted.is_some() {
            self.by_segment[at].unlisted_folder.get_or_insert(folder);
        }
        if !trie.has_next_glob(at) && trie.next_names(at).len() < listing.children(folder).len() {
            for name in trie.next_names(at) {
                for id in listing.children_named(folder, name) {
                    trie.follow(at, name, |next| self.add(listing, trie, next, id));
                }
            }
            return;
        }
        for id in listing.children(folder) {
            if self.count > MAX_MATCHES {
                return;
            }
            if listing.traits(id).has_colon() {
                self.note_colon(listing, at, id);
            }
            trie.follow(at, listing.name(id), |next| {
                self.add(listing, trie, next, id);
            });
        }
    }

    fn note_colon(&mut self, listing: &Listing, at: SegmentId, id: EntryId) {
        let reached = &mut self.by_segment[at];
        if listing.kind(id) == EntryKind::Folder {
            reached.subfolder_with_colon.get_or_insert(id);
        } else if listing.kind(id) == EntryKind::File {
            reached.file_with_colon.get_or_insert(id);
        }
    }

    fn add(&mut self, listing: &Listing, trie: &PathTrie, at: SegmentId, id: EntryId) {
        let kind = listing.kind(id);
        if kind == EntryKind::Folder || (kind == EntryKind::File && trie.is_end(at)) {
            self.by_segment[at].entries.push(id);
            self.count += 1;
        }
    }

    pub fn at(&self, segment: SegmentId) -> &[EntryId] {
        &self.by_segment[segment].entries
    }

    /// A pattern's matches in Hadoop's order, or the error that Hadoop raises.
    pub fn of(
        &self,
        listing: &Listing,
        trie: &PathTrie,
        pattern: &Pattern,
        on_clash: OnNameClash,
    ) -> Result<Vec<EntryId>, MatchError> {
        let ends = pattern.ends.clone().map_err(MatchError::Illegal)?;
        let mut found = vec![];
        for end in ends {
            self.check_route(listing, trie, end, pattern.is_globbed)?;
            if trie.is_glob(end) {
                found.extend_from_slice(self.at(end));
            } else {
                found.extend(one_for_each_path(listing, self.at(end), on_clash));
            }
            if self.count > MAX_MATCHES || found.len() > MAX_MATCHES {
                return Err(MatchError::TooMany);
            }
        }
        Ok(sorted_as_uris(listing, found))
    }

    fn check_route(
        &self,
        listing: &Listing,
        trie: &PathTrie,
        end: SegmentId,
        is_globbed: bool,
    ) -> Result<(), MatchError> {
        let route = trie.route_to(end);
        for pair in route.windows(2) {
            let reached = &self.by_segment[pair[0]];
            let next = pair[1];
            if let Some(folder) = reached.unlisted_folder {
                return Err(MatchError::Unlisted(folder));
            }
            if !is_globbed || !reached.has_folder {
                continue;
            }
            // A glob is tried on every subfolder, and the last one on every file too.
            let mut tried = reached.subfolder_with_colon;
            if next == end {
                tried = tried.or(reached.file_with_colon);
            }
            let own_name = trie.segments[next].name.as_deref();
            // On Windows a path starts with its drive, whose colon Hadoop allows.
            let is_drive = cfg!(windows) && pair[0] == route[0] && own_name.is_some();
            if is_drive {
                continue;
            }
            let name = own_name.or(tried.map(|id| listing.name(id)));
            if let Some(name) = name.filter(|name| name.contains(':')) {
                return Err(MatchError::Colon(name.to_owned()));
            }
        }
        Ok(())
    }
}

/// `named` all have one name, so two in one folder are a file and a folder.
fn one_for_each_path(
    listing: &Listing,
    named: &[EntryId],
    on_clash: OnNameClash,
) -> impl Iterator<Item = EntryId> {
    let wanted = match on_clash {
        OnNameClash::TakeFile => EntryKind::File,
        OnNameClash::TakeFolder => EntryKind::Folder,
    };
    named
        .chunk_by(|&a, &b| listing.parent(a) == listing.parent(b))
        .map(move |twins| {
            let preferred = twins.iter().find(|&&id| listing.kind(id) == wanted);
            *preferred.unwrap_or(&twins[0])
        })
}

/// Hadoop compares paths as URIs, so `a b` sorts as `a%20b`.
fn sorted_as_uris(listing: &Listing, found: Vec<EntryId>) -> Vec<EntryId> {
    if found.len() < 2 {
        return found;
    }
    let parents = found.iter().map(|&id| listing.parent(id));
    let base = listing.common_folder(parents).unwrap_or(TOP);
    // The keys lie end to end in one string, since there can be a million.
    let mut keys = String::new();
    let mut key_ends = vec![0];
    let mut uri = String::new();
    for &id in &found {
        uri.clear();
        push_as_in_uri(&listing.path_from(base, id), &mut uri);
        for c in uri.chars() {
            // Java compares UTF-16 units, in which these come after every larger character.
            if ('\u{e000}'..='\u{ffff}').contains(&c) {
                keys.push(char::MAX);
            }
            keys.push(c);
        }
        key_ends.push(keys.len());
    }
    let mut places: Vec<usize> = (0..found.len()).collect();
    sort_by_name(&mut places, |place| {
        &keys[key_ends[place]..key_ends[place + 1]]
    });
    places.into_iter().map(|place| found[place]).collect()
}
