//! A path or a URL, taken apart once. Mirrors the constructor of Hadoop's `Path`, which unescapes nothing.

use std::fmt;

use super::file_system::FileSystem;
use super::glob::has_glob_syntax;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Location {
    /// In lower case.
    pub scheme: Option<String>,
    /// What stands between `//` and the path: a bucket, a host and port, or `container@account`. Never a password.
    pub authority: Option<String>,
    /// As it was written: it can be relative, empty or a glob.
    pub path: String,
}

impl Location {
    pub fn parse(text: &str) -> Self {
        let Some((scheme, rest)) = split_scheme(text) else {
            return Self {
                path: text.to_owned(),
                ..Self::default()
            };
        };
        let mut authority = None;
        let mut path = rest;
        if let Some(after_slashes) = rest.strip_prefix("//") {
            let after_slashes = without_keys(after_slashes);
            let path_start = after_slashes.find('/').unwrap_or(after_slashes.len());
            authority = Some(after_slashes[..path_start].to_owned());
            path = &after_slashes[path_start..];
        }
        Self {
            scheme: Some(scheme.to_ascii_lowercase()),
            authority,
            path: path.to_owned(),
        }
    }

    /// What stands before the path: `s3a://lake`, `file:` or nothing.
    pub fn prefix(&self) -> String {
        match (&self.scheme, &self.authority) {
            (Some(scheme), Some(authority)) => format!("{scheme}://{authority}"),
            (Some(scheme), None) => format!("{scheme}:"),
            (None, _) => String::new(),
        }
    }

    /// The bucket, the account's host or the server, if the location names one.
    pub fn host(&self) -> Option<&str> {
        let authority = self.authority.as_deref()?;
        let host = authority.rsplit('@').next()?;
        (!host.is_empty()).then_some(host)
    }

    /// Without a scheme it is on this machine, and without a host on any server of its kind.
    pub fn is_on_store_of(&self, other: &Self) -> bool {
        let file_system =
            |location: &Self| FileSystem::of_scheme(location.scheme.as_deref().unwrap_or("file"));
        let is_s3 =
            |location: &Self| matches!(location.scheme.as_deref(), Some("s3" | "s3a" | "s3n"));
        let is_same_kind = file_system(self) == file_system(other) || (is_s3(self) && is_s3(other));
        let is_same_host = self.host().is_none() || self.authority == other.authority;
        is_same_kind && is_same_host
    }

    /// Where it stands in a listing: below `/`, even if the path is relative.
    pub fn absolute_path(&self) -> String {
        let names: Vec<&str> = names_in(&self.path)
            .filter(|name| !matches!(*name, "." | ".."))
            .collect();
        format!("/{}", names.join("/"))
    }

    /// The names of the path up to its first wildcard, with no slash before them.
    pub fn start_without_wildcards(&self) -> String {
        let absolute = self.absolute_path();
        let names = absolute.split('/').skip(1);
        let plain_names: Vec<&str> = names.take_while(|name| !has_glob_syntax(name)).collect();
        plain_names.join("/")
    }
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}{}", self.prefix(), self.path)
    }
}

/// Old S3 URLs hold the keys, as in `s3a://id:secret@bucket`. A secret can hold slashes.
fn without_keys(after_slashes: &str) -> &str {
    let first_name = after_slashes.split('/').next().unwrap_or_default();
    if let Some((user, _)) = first_name.rsplit_once('@') {
        // Azure's `container@account` has no colon.
        return if user.contains(':') {
            &after_slashes[user.len() + 1..]
        } else {
            after_slashes
        };
    }
    let starts_with_keys = first_name
        .split_once(':')
        .is_some_and(|(host, port)| !host.starts_with('[') && port.parse::<u16>().is_err());
    match after_slashes.split_once('@') {
        Some((_, rest)) if starts_with_keys => rest,
        _ => after_slashes,
    }
}

/// A colon ends a scheme only if a slash follows, so `10:30.txt` and `a:b` are plain names.
fn split_scheme(text: &str) -> Option<(&str, &str)> {
    let (scheme, rest) = text.split_once(':')?;
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "+-.".contains(c);
    let is_scheme =
        scheme.starts_with(|c: char| c.is_ascii_alphabetic()) && scheme.chars().all(is_allowed);
    (is_scheme && rest.starts_with('/')).then_some((scheme, rest))
}

/// The names between a path's slashes.
pub(super) fn names_in(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|name| !name.is_empty())
}

/// An absolute path with `.` and `..` resolved. Hadoop does that in the text, without asking the file system.
pub(super) fn normalize(path: &str) -> String {
    let mut kept = vec![];
    for name in names_in(path) {
        if name == ".." {
            kept.pop();
        } else if name != "." {
            kept.push(name);
        }
    }
    format!("/{}", kept.join("/"))
}

/// `folder` is absolute.
pub fn child_path(folder: &str, name: &str) -> String {
    [folder.trim_end_matches('/'), name].join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_is_taken_apart_and_spelled_as_it_was() {
        for (text, host, path) in [
            ("abfss://c@a.example.org/d/", Some("a.example.org"), "/d"),
            ("s3a://lake", Some("lake"), "/"),
            ("hdfs:///d/e", None, "/d/e"),
            ("file:/d", None, "/d"),
            ("logs/10:30", None, "/logs/10:30"),
        ] {
            let location = Location::parse(text);
            assert_eq!(location.host(), host);
            assert_eq!(location.absolute_path(), path);
            assert_eq!(location.to_string(), text);
        }
    }

    #[test]
    fn keys_in_a_url_are_dropped() {
        for text in ["s3a://id:secret@lake/d", "s3a://id:se/cr/et@lake/d"] {
            assert_eq!(Location::parse(text).to_string(), "s3a://lake/d");
        }
        let with_port = "hdfs://host:8020/mail/a@b";
        assert_eq!(Location::parse(with_port).to_string(), with_port);
    }
}
