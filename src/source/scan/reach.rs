//! How far into a folder the path can reach, which decides how much of it is read.

use std::collections::BTreeMap;

use crate::listing::{Component, PathSpec};

type Route<'a> = &'a [Component];

#[derive(Default)]
pub struct Reach<'a> {
    /// The folder is at or below a match, so everything in it counts.
    pub is_whole: bool,
    by_name: BTreeMap<&'a str, Vec<Route<'a>>>,
    by_glob: Vec<Route<'a>>,
}

impl<'a> Reach<'a> {
    pub fn of(spec: &'a PathSpec) -> Self {
        Self::new(
            false,
            spec.patterns()
                .flat_map(|pattern| pattern.routes())
                .map(Vec::as_slice),
        )
    }

    fn new(is_whole: bool, routes: impl Iterator<Item = Route<'a>>) -> Self {
        let mut reach = Self {
            is_whole,
            ..Self::default()
        };
        for route in routes {
            match route.first() {
                None => reach.is_whole = true,
                Some(Component::Name(name)) => reach.by_name.entry(name).or_default().push(route),
                Some(Component::Glob(_)) => reach.by_glob.push(route),
            }
        }
        reach
    }

    pub fn below(&self, name: &str) -> Self {
        let routes = self
            .by_name
            .get(name)
            .into_iter()
            .flatten()
            .chain(self.by_glob.iter().filter(|route| route[0].matches(name)));
        Self::new(self.is_whole, routes.map(|route| &route[1..]))
    }

    /// Whether a pattern goes on below this folder.
    pub fn has_routes(&self) -> bool {
        !self.by_name.is_empty() || !self.by_glob.is_empty()
    }

    /// Otherwise looking up [`Self::names`] is enough.
    pub fn needs_listing(&self) -> bool {
        self.is_whole || !self.by_glob.is_empty()
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.by_name.keys().copied()
    }
}
