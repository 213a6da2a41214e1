//! Where a scan's files lie, as far as the log says.

use crate::input::event_log::LoggedConf;
use crate::spark::files::Location;

/// What Hadoop reads as part of a glob.
const GLOB_CHARACTERS: [char; 7] = ['\\', '*', '?', '[', ']', '{', '}'];

#[derive(Debug, Default, PartialEq)]
pub struct LoggedPaths {
    /// With no password, and no scheme for a local file.
    pub named: Vec<String>,
    /// How many more the scan read, which the plan leaves out.
    pub unnamed: usize,
    /// Whether they are globs and comma lists, as the job gave them. A plan names what those matched.
    are_patterns: bool,
    /// A table's name, or a relative path, where that is all there is.
    pub name: Option<String>,
}

impl LoggedPaths {
    /// From `InMemoryFileIndex(3 paths)[file:/a, file:/b, ...]`. Mirrors `Utils.buildLocationMetadata`.
    pub(super) fn of_location(location: &str) -> Self {
        let Some((head, list)) = location.split_once('[') else {
            return Self::default();
        };
        let digits = head.split(['(', ' ']).nth(1);
        let count = digits.and_then(|digits| digits.parse::<usize>().ok());
        let mut named: Vec<String> = vec![];
        let list = list
            .split_once("], PartitionFilters")
            .map_or(list, |(own, _)| own);
        for part in list.strip_suffix(']').unwrap_or(list).split(", ") {
            match named.last_mut() {
                // Each path has a scheme, so this comma is part of a name.
                Some(earlier) if !part.contains(":/") && part != "..." => {
                    earlier.extend([", ", part]);
                }
                _ => named.push(part.to_owned()),
            }
        }
        named.retain(|path| !path.is_empty() && !path.ends_with("..."));
        Self {
            unnamed: count.unwrap_or(0).saturating_sub(named.len()),
            named: named.iter().map(|path| cleaned(path)).collect(),
            ..Self::default()
        }
    }

    /// A path with no scheme lies on the job's default file system.
    pub(super) fn of_rdd(given: &str, conf: &LoggedConf) -> Self {
        let mut parts = vec![];
        let mut open_braces = 0;
        for part in given.split(',') {
            if open_braces > 0 {
                parts.push(part.to_owned());
            } else if let Some(path) = qualified(part, conf) {
                parts.push(path);
            } else {
                return Self::only_named(&cleaned(part));
            }
            open_braces += part.matches('{').count() as isize - part.matches('}').count() as isize;
        }
        Self {
            named: vec![parts.join(",")],
            are_patterns: true,
            ..Self::default()
        }
    }

    /// A table's name gives a path only if the job loaded one, or in a Hadoop catalog.
    pub(super) fn of_table(table: &str, conf: &LoggedConf) -> Self {
        let folder = if table.contains('/') {
            Some(table.to_owned())
        } else {
            in_warehouse(table, conf)
        };
        match folder.and_then(|folder| qualified(&folder, conf)) {
            Some(folder) => Self {
                named: vec![folder],
                ..Self::default()
            },
            None => Self::only_named(&cleaned(table)),
        }
    }

    fn only_named(name: &str) -> Self {
        Self {
            name: Some(name.to_owned()),
            ..Self::default()
        }
    }

    /// `/data/a`, `/data/a and 2 more`, or a table's name.
    pub fn title(&self) -> String {
        let others = (self.named.len() + self.unnamed).saturating_sub(1);
        match (self.named.first(), others) {
            (None, _) => self.name.as_deref().unwrap_or("unknown").to_owned(),
            (Some(only), 0) => only.clone(),
            (Some(first), _) => format!("{first} and {others} more"),
        }
    }

    /// Whether listing them could contact another machine.
    pub fn are_remote(&self) -> bool {
        let mut parts = self.named.iter().flat_map(|path| path.split(','));
        parts.any(|part| {
            let part = part.trim_start();
            part.starts_with("//") || part.starts_with("\\\\") || part.contains(":/")
        })
    }

    /// The paths to give splitscope, if the log has them all.
    pub(super) fn whole(&self) -> Option<Vec<String>> {
        let is_whole = !self.named.is_empty() && self.unnamed == 0;
        is_whole.then(|| {
            self.named
                .iter()
                .map(|path| self.as_pattern(path))
                .collect()
        })
    }

    /// What the job may have been given, where the log has only the first paths: the folder above the `key=value`
    /// folders that a catalog chose, or a glob.
    pub(super) fn guesses(&self) -> Vec<String> {
        let Some(first) = self.named.first() else {
            return vec![];
        };
        let mut guesses =
            Vec::from_iter(self.root().filter(|root| *root != self.as_pattern(first)));
        if self.unnamed > 0 {
            guesses.extend(self.globs_like(first));
        }
        // The root of a store is too much to list on a guess.
        guesses.retain(|guess| Location::parse(guess).path.trim_matches(['/', '*']).len() > 1);
        guesses
    }

    /// The folder above the `key=value` folders of the first path, as a path to give splitscope.
    pub(super) fn root(&self) -> Option<String> {
        let mut top = self.named.first()?.as_str();
        while let Some((parent, name)) = top.rsplit_once('/')
            && name.contains('=')
        {
            top = parent;
        }
        Some(self.as_pattern(top))
    }

    fn globs_like(&self, first: &str) -> Vec<String> {
        let (parent, name) = first.rsplit_once('/').unwrap_or_default();
        let parent = self.as_pattern(parent);
        let mut globs = vec![format!("{parent}/*")];
        if let Some((_, suffix)) = name.rsplit_once('.') {
            globs.push(format!("{parent}/*.{}", self.as_pattern(suffix)));
        }
        globs
    }

    fn as_pattern(&self, path: &str) -> String {
        let mut pattern = String::new();
        for character in path.chars() {
            if !self.are_patterns && GLOB_CHARACTERS.contains(&character) {
                pattern.push('\\');
            }
            pattern.push(character);
        }
        pattern
    }

    /// Why they cannot be listed, where [`Self::whole`] has none and no guess fits.
    pub fn why_incomplete(&self) -> String {
        match &self.name {
            Some(name) => format!("The log does not say where {name} lies."),
            None if self.named.is_empty() => "The log does not hold the scan's path.".to_owned(),
            None => format!(
                "The log names only {} of the scan's {} paths.",
                self.named.len(),
                self.named.len() + self.unnamed
            ),
        }
    }
}

fn in_warehouse(table: &str, conf: &LoggedConf) -> Option<String> {
    let (catalog, name) = table.split_once('.')?;
    let warehouse = conf.hadoop_warehouse(catalog)?.trim_end_matches('/');
    Some(format!("{warehouse}/{}", name.replace('.', "/")))
}

/// `None` for a relative path, whose working folder is not ours.
fn qualified(path: &str, conf: &LoggedConf) -> Option<String> {
    let mut location = Location::parse(path);
    if location.scheme.is_none() {
        let default = Location::parse(conf.default_file_system().unwrap_or("file:"));
        location.scheme = default.scheme;
        location.authority = default.authority;
    }
    location
        .path
        .starts_with('/')
        .then(|| cleaned(&location.to_string()))
}

fn cleaned(path: &str) -> String {
    let location = Location::parse(path);
    if location.scheme.as_deref() == Some("file") && location.host().is_none() {
        return location.path;
    }
    location.to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_location_gives_only_the_paths_that_it_holds_in_full() {
        for (location, title, is_whole) in [
            ("InMemoryFileIndex(1 paths)[file:/a/b]", "/a/b", true),
            ("InMemoryFileIndex(1 paths)[file:/a, b]", "/a, b", true),
            (
                "X(2 paths)[s3a://k:s@b/a, s3a://b/c]",
                "s3a://b/a and 1 more",
                true,
            ),
            ("X(9 paths)[file:/a/d=1, ...]", "/a/d=1 and 8 more", false),
            ("X(1 paths)[file:/a/long-na...", "unknown", false),
            ("X(0 paths)[]", "unknown", false),
        ] {
            let paths = LoggedPaths::of_location(location);
            assert_eq!(paths.title(), title);
            assert_eq!(paths.whole().is_some(), is_whole, "{location}");
        }
    }

    #[test]
    fn one_remote_part_makes_a_comma_list_remote() {
        let of = |given| LoggedPaths::of_rdd(given, &LoggedConf::default());
        assert!(!of("/a/{x,y},file:///b").are_remote());
        assert!(of("/a,s3a://lake/b").are_remote());
        assert!(of("file://server/share").are_remote());
        assert_eq!(of("data/a").whole(), None);
    }
}
