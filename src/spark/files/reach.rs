//! How far into a folder the paths can reach, which decides how much of it is read.

use std::collections::BTreeSet;

use super::path_spec::PathSpec;
use super::path_trie::{PathTrie, SegmentId};

pub struct Reach<'a> {
    trie: &'a PathTrie,
    /// The segments of the paths that match this folder.
    segments: Vec<SegmentId>,
    /// The folder is at or below a match, so everything in it counts.
    pub is_whole: bool,
}

impl<'a> Reach<'a> {
    pub fn of(spec: &'a PathSpec) -> Self {
        Self {
            trie: &spec.trie,
            segments: vec![PathTrie::TOP],
            is_whole: spec.trie.is_end(PathTrie::TOP),
        }
    }

    #[must_use]
    pub fn below(&self, name: &str) -> Self {
        let mut segments = vec![];
        for &segment in &self.segments {
            self.trie.follow(segment, name, |next| segments.push(next));
        }
        let is_match = segments.iter().any(|&segment| self.trie.is_end(segment));
        Self {
            trie: self.trie,
            segments,
            is_whole: self.is_whole || is_match,
        }
    }

    /// Whether a path goes on below this folder.
    pub fn has_routes(&self) -> bool {
        let has_name = |&segment: &SegmentId| self.trie.next_names(segment).len() > 0;
        self.has_glob() || self.segments.iter().any(has_name)
    }

    fn has_glob(&self) -> bool {
        let mut segments = self.segments.iter();
        segments.any(|&segment| self.trie.has_next_glob(segment))
    }

    /// Otherwise looking up [`Self::names`] is enough.
    pub fn needs_listing(&self) -> bool {
        self.is_whole || self.has_glob()
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        let mut names = BTreeSet::new();
        for &segment in &self.segments {
            names.extend(self.trie.next_names(segment));
        }
        names.into_iter()
    }
}
