//! All the paths and globs that were given, merged where they start alike, so that each folder is searched once.

use std::collections::HashMap;

use index_vec::{IndexVec, define_index_type, index_vec};
use indexmap::IndexMap;

use super::glob::{GlobSet, NameGlob, as_plain_name};
use super::location::names_in;

define_index_type! {
    /// One name or glob of a path. Its id is greater than that of the segment before it.
    pub struct SegmentId = u32;
}

#[derive(Debug, Default)]
pub(super) struct Segment {
    pub parent: Option<SegmentId>,
    /// `None` for a glob.
    pub name: Option<String>,
    /// Whether a path ends here.
    pub is_end: bool,
    next_by_name: IndexMap<String, SegmentId>,
    /// In the order of the globs in `glob_set`.
    next_by_glob: IndexMap<String, SegmentId>,
    glob_set: Option<GlobSet>,
}

#[derive(Debug)]
pub struct PathTrie {
    pub(super) segments: IndexVec<SegmentId, Segment>,
}

impl PathTrie {
    /// The segment for `/`.
    pub const TOP: SegmentId = SegmentId::from_raw_unchecked(0);

    /// Whether a path ends at this segment, so that everything below what it matches counts.
    pub fn is_end(&self, id: SegmentId) -> bool {
        self.segments[id].is_end
    }

    /// Whether a glob follows, so that a folder must be listed and not just asked for some names.
    pub fn has_next_glob(&self, id: SegmentId) -> bool {
        self.segments[id].glob_set.is_some()
    }

    /// The plain names that follow.
    pub fn next_names(&self, id: SegmentId) -> impl ExactSizeIterator<Item = &str> {
        self.segments[id].next_by_name.keys().map(String::as_str)
    }

    pub(super) fn next_by_name(&self, id: SegmentId, name: &str) -> Option<SegmentId> {
        self.segments[id].next_by_name.get(name).copied()
    }

    /// Calls `on_match` with each following segment that matches a name.
    pub fn follow(&self, id: SegmentId, name: &str, mut on_match: impl FnMut(SegmentId)) {
        let segment = &self.segments[id];
        if let Some(next) = self.next_by_name(id, name) {
            on_match(next);
        }
        if let Some(globs) = &segment.glob_set {
            globs.find(name, |index| on_match(segment.next_by_glob[index]));
        }
    }

    /// The segments from the top down to this one.
    pub(super) fn route_to(&self, id: SegmentId) -> Vec<SegmentId> {
        let upwards = std::iter::successors(Some(id), |&id| self.segments[id].parent);
        let mut route: Vec<SegmentId> = upwards.collect();
        route.reverse();
        route
    }

    pub(super) fn is_glob(&self, id: SegmentId) -> bool {
        id != Self::TOP && self.segments[id].name.is_none()
    }
}

pub(super) struct TrieBuilder {
    segments: IndexVec<SegmentId, Segment>,
    /// The globs that follow each segment.
    globs: HashMap<SegmentId, Vec<NameGlob>>,
}

impl TrieBuilder {
    pub fn new() -> Self {
        Self {
            segments: index_vec![Segment::default()],
            globs: HashMap::new(),
        }
    }

    /// Adds a path in which no character is special, and returns its last segment.
    pub fn add_plain(&mut self, path: &str) -> SegmentId {
        let mut at = PathTrie::TOP;
        for name in names_in(path) {
            at = self.step_by_name(at, name.to_owned());
        }
        self.segments[at].is_end = true;
        at
    }

    /// Adds a glob with no slash inside braces. The error is the one that Hadoop raises for it.
    pub fn add_glob(&mut self, path: &str) -> Result<SegmentId, String> {
        let mut at = PathTrie::TOP;
        for text in names_in(path) {
            at = match as_plain_name(text) {
                Some(name) => self.step_by_name(at, name),
                None => self.step_by_glob(at, text)?,
            };
        }
        self.segments[at].is_end = true;
        Ok(at)
    }

    fn step_by_name(&mut self, from: SegmentId, name: String) -> SegmentId {
        if let Some(&known) = self.segments[from].next_by_name.get(&name) {
            return known;
        }
        let new = self.push(from, Some(name.clone()));
        self.segments[from].next_by_name.insert(name, new);
        new
    }

    fn step_by_glob(&mut self, from: SegmentId, text: &str) -> Result<SegmentId, String> {
        if let Some(&known) = self.segments[from].next_by_glob.get(text) {
            return Ok(known);
        }
        let glob = NameGlob::new(text)?;
        self.globs.entry(from).or_default().push(glob);
        let new = self.push(from, None);
        self.segments[from]
            .next_by_glob
            .insert(text.to_owned(), new);
        Ok(new)
    }

    fn push(&mut self, parent: SegmentId, name: Option<String>) -> SegmentId {
        self.segments.push(Segment {
            parent: Some(parent),
            name,
            ..Segment::default()
        })
    }

    pub fn finish(mut self) -> Result<PathTrie, String> {
        for (id, globs) in self.globs {
            self.segments[id].glob_set = Some(GlobSet::new(&globs)?);
        }
        Ok(PathTrie {
            segments: self.segments,
        })
    }
}
