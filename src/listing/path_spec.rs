//! The path argument, read in each of the ways that Spark's readers read it.

use anyhow::{Context, Result, bail, ensure};

use super::glob::{NameGlob, as_plain_name, escape_glob, expand_braces, has_glob_syntax};
use super::{SavedPath, root_path};

const MAX_BRACE_PATHS: usize = 1_000;

#[derive(Clone, Debug)]
pub enum Component {
    Name(String),
    Glob(NameGlob),
}

impl Component {
    pub fn matches(&self, name: &str) -> bool {
        match self {
            Self::Name(own) => own == name,
            Self::Glob(glob) => glob.matches(name),
        }
    }
}

/// One absolute path or glob.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub text: String,
    /// Each way down from the top, or the error that Spark raises for this text.
    pub routes: Result<Vec<Vec<Component>>, String>,
    /// Whether it goes through Hadoop's glob code, which trips over colons.
    pub globbed: bool,
}

impl Pattern {
    fn plain(text: String) -> Self {
        let route = names(&text)
            .map(|name| Component::Name(name.to_owned()))
            .collect();
        Self {
            text,
            routes: Ok(vec![route]),
            globbed: false,
        }
    }

    fn glob(text: String) -> Result<Self> {
        let expanded = expand_braces(&text, MAX_BRACE_PATHS).with_context(|| {
            format!("the braces in this glob expand to more than {MAX_BRACE_PATHS} paths, which is the limit")
        })?;
        let component = |name| {
            as_plain_name(name).map_or_else(
                || NameGlob::new(name).map(Component::Glob),
                |name| Ok(Component::Name(name)),
            )
        };
        let expanded: Vec<String> = expanded.iter().map(|path| normalize(path)).collect();
        let routes = expanded
            .iter()
            .map(|path| names(path).map(component).collect())
            .collect();
        Ok(Self {
            text,
            routes,
            globbed: true,
        })
    }

    fn failing(text: &str, error: &str) -> Self {
        Self {
            text: text.to_owned(),
            routes: Err(error.to_owned()),
            globbed: true,
        }
    }

    pub fn routes(&self) -> &[Vec<Component>] {
        self.routes.as_deref().unwrap_or_default()
    }

    pub fn has_wildcard(&self) -> bool {
        self.routes().len() > 1
            || self
                .routes()
                .iter()
                .flatten()
                .any(|component| matches!(component, Component::Glob(_)))
    }
}

#[derive(Clone, Debug)]
pub struct PathSpec {
    /// For RDD readers, which split at commas.
    pub parts: Vec<Pattern>,
    /// For DataFrame readers, which do not.
    pub whole: Pattern,
    /// With no character special: what the user may have meant.
    pub literal: Pattern,
    working_folder: String,
}

impl PathSpec {
    /// A path on this machine. `working_folder` is absolute.
    pub fn local(text: &str, working_folder: &str) -> Result<Self> {
        Self::parse(text, working_folder, |part| match scheme(part) {
            None => Ok(join(working_folder, part)),
            Some(("file", rest)) if !rest.starts_with("//") || rest.starts_with("///") => {
                Ok(normalize(rest))
            }
            Some(("file", _)) => bail!("{part}: a file URI takes no host; write file:///path"),
            Some((scheme, _)) => {
                let lister = match scheme {
                    "s3" | "s3a" | "s3n" => {
                        format!(
                            "aws s3 ls --recursive s3{}/",
                            part[scheme.len()..].trim_end_matches('/')
                        )
                    }
                    _ => format!("hdfs dfs -ls -R {part}"),
                };
                bail!(
                    "{scheme}:// is not read directly. Give a listing instead:  {lister} | splitscope --listing -"
                )
            }
        })
    }

    /// A path inside a listing: relative to its root, or spelled in full.
    pub fn inside(text: &str, root: &str) -> Result<Self> {
        let top = escape_glob(&root_path(root));
        let is_within = |path: &str, folder: &str| {
            folder == "/"
                || path
                    .strip_prefix(folder)
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        Self::parse(text, &top, |part| {
            let path = match scheme(part) {
                Some(_) => root_path(part),
                None if !root.is_empty() && !root.starts_with('/') && is_within(part, root) => {
                    normalize(part)
                }
                None => join(&top, part),
            };
            ensure!(
                is_within(&path, &top),
                "{part} is outside the listing, which shows {root}"
            );
            Ok(path)
        })
    }

    /// Exactly this absolute path, for every reader.
    pub fn exact(path: &str) -> Self {
        let plain = Pattern::plain(normalize(path));
        let escaped = Pattern {
            text: escape_glob(&plain.text),
            ..plain.clone()
        };
        Self {
            parts: vec![Pattern {
                globbed: true,
                ..escaped.clone()
            }],
            whole: escaped,
            working_folder: plain.text.clone(),
            literal: plain,
        }
    }

    fn parse(
        text: &str,
        working_folder: &str,
        absolute: impl Fn(&str) -> Result<String>,
    ) -> Result<Self> {
        ensure!(!text.is_empty(), "the path is empty");
        let part = |part: &str| match part {
            "" => Ok(Pattern::failing(
                text,
                "Can not create a Path from an empty string (look for a stray comma)",
            )),
            _ => Pattern::glob(absolute(part)?),
        };
        let parts = split_at_commas(text)
            .into_iter()
            .map(part)
            .collect::<Result<_>>()?;
        let literal = Pattern::plain(absolute(text)?);
        let whole = if has_glob_syntax(&literal.text) {
            Pattern::glob(literal.text.clone())?
        } else {
            literal.clone()
        };
        Ok(Self {
            parts,
            whole,
            literal,
            working_folder: working_folder.to_owned(),
        })
    }

    /// Another path given beside this one, made absolute.
    pub fn resolve(&self, path: &str) -> String {
        if scheme(path).is_some() {
            root_path(path)
        } else {
            join(&self.working_folder, path)
        }
    }

    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.parts.iter().chain([&self.whole, &self.literal])
    }

    /// Whether every reader takes it for this one absolute path.
    pub fn is_exactly(&self, path: &str) -> bool {
        let leads_there = |route: &Vec<Component>| {
            route.len() == names(path).count()
                && route
                    .iter()
                    .zip(names(path))
                    .all(|(step, name)| matches!(step, Component::Name(own) if own == name))
        };
        matches!(&self.parts[..], [part] if matches!(part.routes(), [route] if leads_there(route)))
    }

    /// The absolute parts, safe to join with commas: a comma inside one came from the working folder.
    pub fn guarded_parts(&self) -> Vec<String> {
        self.parts
            .iter()
            .map(|part| split_at_commas(&part.text).join(&escape_glob(",")))
            .collect()
    }

    pub fn to_saved(&self) -> SavedPath {
        SavedPath {
            rdd: self.guarded_parts().join(","),
            dataframe: self.whole.text.clone(),
        }
    }

    pub fn from_saved(saved: &SavedPath) -> Result<Self> {
        Ok(Self {
            parts: Self::local(&saved.rdd, "/")?.parts,
            ..Self::local(&saved.dataframe, "/")?
        })
    }
}

fn scheme(path: &str) -> Option<(&str, &str)> {
    let (scheme, rest) = path.split_once(':')?;
    let is_scheme = scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c));
    (is_scheme && rest.starts_with('/')).then_some((scheme, rest))
}

fn split_at_commas(text: &str) -> Vec<&str> {
    let (mut depth, mut in_braces) = (0, false);
    let is_separator = |c| {
        depth += i64::from(c == '{') - i64::from(c == '}');
        in_braces = c == '{' || (in_braces && !(c == '}' && depth == 0));
        c == ',' && !in_braces
    };
    text.split(is_separator).collect()
}

fn names(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|name| !name.is_empty())
}

fn join(folder: &str, path: &str) -> String {
    if path.starts_with('/') {
        normalize(path)
    } else {
        normalize(&format!("{folder}/{path}"))
    }
}

/// Hadoop resolves `..` in the text, without asking the file system.
fn normalize(path: &str) -> String {
    let mut kept = vec![];
    for name in names(path) {
        match name {
            "." => {}
            ".." => drop(kept.pop()),
            _ => kept.push(name),
        }
    }
    format!("/{}", kept.join("/"))
}
