//! Finds what a pattern matches in a listing, in Hadoop's order.

use std::fmt::Write;

use super::{Component, EntryId, FolderId, Kind, Listing, Pattern, TOP, names};

const MAX_MATCHES: usize = 20_000_000;

#[derive(Clone, Debug, PartialEq)]
pub enum MatchError {
    Illegal(String),
    /// Hadoop's glob code takes this name for a URI.
    Colon(String),
    Unknown(FolderId),
    TooMany,
}

impl Listing {
    /// The matches in Hadoop's order, or the error that it raises.
    pub fn matches(&self, pattern: &Pattern) -> Result<Vec<EntryId>, MatchError> {
        let (mut found, mut error) = (vec![], None);
        for route in pattern
            .routes
            .as_ref()
            .map_err(|error| MatchError::Illegal(error.clone()))?
        {
            found.extend(self.follow(route, |met| {
                if pattern.globbed || !matches!(met, MatchError::Colon(_)) {
                    error.get_or_insert(met);
                }
            }));
            if found.len() > MAX_MATCHES {
                return Err(MatchError::TooMany);
            }
        }
        error.map_or(Ok(()), Err)?;
        if found.len() > 1 {
            self.sort_as_uris(&mut found);
        }
        Ok(found)
    }

    /// What lies at the end of a route, whatever would stop Hadoop on the way.
    pub(super) fn follow(
        &self,
        route: &[Component],
        mut meet: impl FnMut(MatchError),
    ) -> Vec<EntryId> {
        let mut reached = vec![self.folder(TOP).entry];
        for (depth, component) in route.iter().enumerate() {
            let is_last = depth + 1 == route.len();
            let is_candidate = |&id: &EntryId| {
                self.kind(id) == Kind::Folder || (is_last && self.kind(id) == Kind::File)
            };
            let mut next = vec![];
            for folder in reached.iter().filter_map(|&id| self.as_folder(id)) {
                if self.folder(folder).fault.is_some() {
                    meet(MatchError::Unknown(folder));
                }
                let mut check_colon = |name: &str| {
                    if name.contains(':') {
                        meet(MatchError::Colon(name.to_owned()));
                    }
                };
                match component {
                    Component::Name(name) => {
                        check_colon(name);
                        next.extend(self.child_by_search(folder, name).filter(is_candidate));
                    }
                    Component::Glob(glob) => {
                        let candidates = self
                            .children(folder)
                            .filter(is_candidate)
                            .inspect(|&id| check_colon(self.name(id)));
                        next.extend(candidates.filter(|&id| glob.matches(self.name(id))));
                    }
                }
            }
            reached = next;
        }
        reached
    }

    /// Hadoop compares paths as URIs, so `a b` sorts as `a%20b`.
    fn sort_as_uris(&self, found: &mut Vec<EntryId>) {
        let base = self
            .common_folder(found.iter().map(|&id| self.parent(id)))
            .unwrap_or(TOP);
        let (mut keys, mut ends) = (String::new(), vec![0]);
        for &id in found.iter() {
            self.path_from(base, id)
                .chars()
                .for_each(|c| push_uri_key(c, &mut keys));
            ends.push(keys.len());
        }
        let mut places = Vec::from_iter(0..found.len() as u32);
        names::sort_by_name(&mut places, |place| {
            &keys[ends[place as usize]..ends[place as usize + 1]]
        });
        *found = places.iter().map(|&place| found[place as usize]).collect();
    }

    /// The deepest folder that is, or lies above, each of these.
    pub(super) fn common_folder(
        &self,
        folders: impl Iterator<Item = FolderId>,
    ) -> Option<FolderId> {
        folders.reduce(|mut a, mut b| {
            // A folder's id is greater than its parent's.
            while a != b {
                (a, b) = (a.min(b), self.parent(self.folder(a.max(b)).entry));
            }
            a
        })
    }
}

fn push_uri_key(c: char, key: &mut String) {
    match c {
        _ if c.is_control() || c.is_whitespace() || "\"#%<>?[\\]^`{|}".contains(c) => {
            for byte in c.encode_utf8(&mut [0; 4]).bytes() {
                let _ = write!(key, "%{byte:02X}");
            }
        }
        // Java compares UTF-16 units, where these come after the surrogates of every larger character.
        '\u{e000}'..='\u{ffff}' => key.extend([char::MAX, c]),
        _ => key.push(c),
    }
}
