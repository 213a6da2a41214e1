//! The PATH arguments, read in each of the ways that Spark's readers read them.

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::file_system::FileSystem;
use super::glob::{escape_glob, expand_braces, has_glob_syntax};
use super::info::SavedPaths;
use super::location::{Location, names_in, normalize};
use super::path_trie::{PathTrie, SegmentId, TrieBuilder};

const MAX_BRACE_PATHS: usize = 1_000;
/// A name that ends so is more likely a file's than a table's.
const FILE_SUFFIXES: [&str; 14] = [
    "avro", "bz2", "csv", "gz", "json", "jsonl", "log", "orc", "parquet", "seq", "tsv", "txt",
    "xml", "zst",
];

/// One absolute path or glob.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub text: String,
    /// The last segment of each path that its braces expand to, or the error that Spark raises for this text.
    pub(super) ends: Result<Vec<SegmentId>, String>,
    /// Whether it goes through Hadoop's glob code, which trips over colons.
    pub is_globbed: bool,
}

impl Pattern {
    fn plain(text: String, trie: &mut TrieBuilder) -> Self {
        Self {
            ends: Ok(vec![trie.add_plain(&text)]),
            text,
            is_globbed: false,
        }
    }

    fn glob(text: String, trie: &mut TrieBuilder) -> Result<Self> {
        let paths = expand_braces(&text, MAX_BRACE_PATHS).with_context(|| {
            format!("the braces in this glob expand to more than {MAX_BRACE_PATHS} paths, which is the limit")
        })?;
        let ends = paths.iter().map(|path| trie.add_glob(&normalize(path)));
        Ok(Self {
            ends: ends.collect(),
            text,
            is_globbed: true,
        })
    }

    fn of_stray_comma(text: &str) -> Self {
        let error = "Can not create a Path from an empty string (look for a stray comma)";
        Self {
            text: text.to_owned(),
            ends: Err(error.to_owned()),
            is_globbed: true,
        }
    }

    fn without_its_store(text: &str) -> Self {
        let error = format!(
            "the path {text} follows a comma and is no URL, so Spark looks for it on its default file system"
        );
        Self {
            text: text.to_owned(),
            ends: Err(error),
            is_globbed: true,
        }
    }

    pub(super) fn ends(&self) -> &[SegmentId] {
        self.ends.as_deref().unwrap_or_default()
    }
}

#[derive(Debug)]
pub struct PathSpec {
    /// For RDD readers, which get the paths joined by commas and split them at every comma.
    pub rdd: Vec<Pattern>,
    /// For DataFrame readers, which take each path whole.
    pub dataframe: Vec<Pattern>,
    /// Each path with no character special: what the user may have meant.
    pub literal: Vec<Pattern>,
    pub trie: PathTrie,
    working_folder: String,
}

impl PathSpec {
    /// Paths on this machine. `working_folder` is absolute.
    pub fn local(paths: &[String], working_folder: &str) -> Result<Self> {
        Self::parse(paths, paths, working_folder, |path| {
            let location = Location::parse(path);
            match location.scheme.as_deref() {
                None => Ok(join(working_folder, path)),
                Some("file") if location.host().is_none() => Ok(normalize(&location.path)),
                Some("file") => bail!("{path}: a file URI takes no host; write file:///path"),
                Some(_) => bail!(
                    "{location} is on a store and other paths are on this machine; plan them apart"
                ),
            }
        })
    }

    /// URLs, which must all be on the store whose top is given.
    pub fn on_store(urls: &[String], top: &Location) -> Result<Self> {
        // An RDD reader splits a URL at a comma in a name too.
        let parts = urls.iter().flat_map(|url| split_at_commas(url));
        let (whole, bare): (Vec<&str>, Vec<&str>) =
            parts.partition(|part| part.is_empty() || Location::parse(part).scheme.is_some());
        let mut spec = Self::parse(&[whole.join(",")], urls, "/", |url| {
            let location = Location::parse(url);
            ensure!(
                location.prefix() == top.prefix(),
                "{location} is not on {}, as another path is; plan them apart",
                top.prefix()
            );
            Ok(normalize(&location.path))
        })?;
        spec.rdd
            .extend(bare.into_iter().map(Pattern::without_its_store));
        Ok(spec)
    }

    /// Paths inside a listing: relative to its root, or spelled in full.
    pub fn inside(paths: &[String], root: &Location) -> Result<Self> {
        let top = escape_glob(&root.absolute_path());
        let has_relative_root = !root.path.is_empty() && !root.path.starts_with('/');
        Self::parse(paths, paths, &top, |path| {
            let location = Location::parse(path);
            let absolute = if location.scheme.is_some() {
                location.absolute_path()
            } else if has_relative_root && is_within(path, &root.path) {
                normalize(path)
            } else {
                join(&top, path)
            };
            ensure!(
                is_within(&absolute, &top) && !is_on_another_store(&location, root),
                "{path} is outside the listing, which shows {root}"
            );
            Ok(absolute)
        })
    }

    /// Exactly this absolute path, for every reader.
    pub fn exact(path: &str) -> Self {
        Self::exactly([path])
    }

    /// Exactly these absolute paths, of which there can be none.
    pub fn exactly<'a>(paths: impl IntoIterator<Item = &'a str>) -> Self {
        let mut trie = TrieBuilder::new();
        let plain = |path| Pattern::plain(normalize(path), &mut trie);
        let literal: Vec<Pattern> = paths.into_iter().map(plain).collect();
        let escaped = |is_globbed| {
            let escape = |literal: &Pattern| Pattern {
                text: escape_glob(&literal.text),
                ends: literal.ends.clone(),
                is_globbed,
            };
            literal.iter().map(escape).collect()
        };
        Self {
            rdd: escaped(true),
            dataframe: escaped(false),
            working_folder: literal.first().map_or("/", |first| &first.text).to_owned(),
            literal,
            trie: trie.finish().expect("a plain path has no glob to fail"),
        }
    }

    pub fn from_saved(saved: &SavedPaths) -> Result<Self> {
        let rdd = std::slice::from_ref(&saved.rdd);
        Self::parse(rdd, &saved.dataframe, "/", |path| Ok(normalize(path)))
    }

    fn parse(
        rdd_paths: &[String],
        dataframe_paths: &[String],
        working_folder: &str,
        make_absolute: impl Fn(&str) -> Result<String>,
    ) -> Result<Self> {
        ensure!(
            !dataframe_paths.is_empty() && !dataframe_paths.contains(&String::new()),
            "the path is empty"
        );
        let mut trie = TrieBuilder::new();
        let mut rdd = vec![];
        for path in rdd_paths {
            for part in split_at_commas(path) {
                if part.is_empty() {
                    rdd.push(Pattern::of_stray_comma(path));
                } else {
                    rdd.push(Pattern::glob(make_absolute(part)?, &mut trie)?);
                }
            }
        }
        let mut dataframe = vec![];
        let mut literal = vec![];
        for path in dataframe_paths {
            let plain = Pattern::plain(make_absolute(path)?, &mut trie);
            if has_glob_syntax(&plain.text) {
                dataframe.push(Pattern::glob(plain.text.clone(), &mut trie)?);
            } else {
                dataframe.push(plain.clone());
            }
            literal.push(plain);
        }
        Ok(Self {
            rdd,
            dataframe,
            literal,
            trie: trie.finish().map_err(|error| anyhow!(error))?,
            working_folder: working_folder.to_owned(),
        })
    }

    /// Another path given beside these, made absolute.
    pub fn resolve(&self, path: &str) -> String {
        let location = Location::parse(path);
        if location.scheme.is_some() {
            location.absolute_path()
        } else {
            join(&self.working_folder, path)
        }
    }

    /// The patterns of every way to read the paths.
    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.rdd.iter().chain(&self.dataframe).chain(&self.literal)
    }

    /// The path that a DataFrame reader gets, if it gets one alone and no glob. Only then does it look for a
    /// streaming job's log. Mirrors `FileStreamSink.hasMetadata`.
    pub fn single_plain_path(&self) -> Option<&str> {
        match (&self.dataframe[..], &self.literal[..]) {
            ([pattern], [literal]) if !pattern.is_globbed => Some(&literal.text),
            _ => None,
        }
    }

    /// For a path that does not exist: a sentence on `--table`, if it could be meant as `database.table`.
    pub fn table_name_hint(&self) -> Option<String> {
        let below = self
            .single_plain_path()?
            .strip_prefix(&self.working_folder)?;
        let name = below.strip_prefix('/').unwrap_or(below);
        let is_plain = |part: &str| {
            !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        let (_, last) = name.rsplit_once('.')?;
        let is_name = name.split('.').all(is_plain) && !FILE_SUFFIXES.contains(&last);
        is_name.then(|| format!("For a table of that name, write --table {name}"))
    }

    /// Whether a pattern can match more than one path.
    pub fn has_wildcard(&self, pattern: &Pattern) -> bool {
        let mut segments = pattern
            .ends()
            .iter()
            .flat_map(|&end| self.trie.route_to(end));
        pattern.ends().len() > 1 || segments.any(|segment| self.trie.is_glob(segment))
    }

    /// Whether every reader takes the paths for this one absolute path.
    pub fn is_exactly(&self, path: &str) -> bool {
        let end =
            names_in(path).try_fold(PathTrie::TOP, |at, name| self.trie.next_by_name(at, name));
        match (&self.rdd[..], end) {
            ([pattern], Some(end)) => pattern.ends() == [end],
            _ => false,
        }
    }

    /// The RDD readers' absolute paths, safe to join with commas. A comma inside one came from the working folder.
    pub fn guarded_rdd_paths(&self) -> Vec<String> {
        let guard = |pattern: &Pattern| split_at_commas(&pattern.text).join(&escape_glob(","));
        self.rdd.iter().map(guard).collect()
    }

    pub fn to_saved(&self) -> SavedPaths {
        let dataframe = self.dataframe.iter().map(|pattern| pattern.text.clone());
        SavedPaths {
            rdd: self.guarded_rdd_paths().join(","),
            dataframe: dataframe.collect(),
        }
    }
}

fn is_within(path: &str, folder: &str) -> bool {
    match path.strip_prefix(folder) {
        Some(rest) => folder == "/" || rest.is_empty() || rest.starts_with('/'),
        None => false,
    }
}

/// Only what both spell out can differ: `/data` may well be `hdfs://namenode/data`.
fn is_on_another_store(location: &Location, root: &Location) -> bool {
    let (Some(scheme), Some(root_scheme)) = (&location.scheme, &root.scheme) else {
        return false;
    };
    let both_name_a_host = location.host().is_some() && root.host().is_some();
    FileSystem::of_scheme(scheme) != FileSystem::of_scheme(root_scheme)
        || (both_name_a_host && location.authority != root.authority)
}

/// A comma inside braces belongs to the glob. Mirrors `FileInputFormat.getPathStrings`.
fn split_at_commas(text: &str) -> Vec<&str> {
    let mut parts = vec![];
    let mut start = 0;
    let mut depth = 0_i64;
    let mut is_in_braces = false;
    for (at, c) in text.char_indices() {
        match c {
            '{' => {
                depth += 1;
                is_in_braces = true;
            }
            '}' => {
                depth -= 1;
                if depth == 0 {
                    is_in_braces = false;
                }
            }
            ',' if !is_in_braces => {
                parts.push(&text[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    parts.push(&text[start..]);
    parts
}

fn join(folder: &str, path: &str) -> String {
    if path.starts_with('/') {
        normalize(path)
    } else {
        normalize(&format!("{folder}/{path}"))
    }
}
