//! The code's structure: imports point down the layers, and never form a circle, inside a module either.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use regex::Regex;

use crate::project_file;

/// A module imports only from those after it. `docs/architecture.md` has the same list.
const LAYERS: &[&str] = &[
    "ui/cli",
    "ui/tui",
    "ui/report",
    "answer/lake",
    "answer/analysis",
    "answer/tune",
    "answer/findings",
    "answer/small_files",
    "answer/job",
    "answer/explanation",
    "answer/stepping",
    "input/rows",
    "input",
    "input/stores",
    "spark/plan",
    "spark/settings",
    "spark/files",
    "spark/sql",
    "spark/cluster",
    "support",
];

/// Its files need each other: a call's arguments are calls, and some functions are defined by others.
const INTERPRETER: &str = "spark/sql/function";

/// A module's path from the crate's root, such as `["plan", "trace"]`.
type Module = Vec<String>;

/// The text of each module, without its comments and its tests.
struct Sources(BTreeMap<Module, String>);

impl Sources {
    fn of_the_crate() -> Self {
        let root = project_file("src");
        let mut files = vec![];
        for entry in walkdir::WalkDir::new(&root) {
            let path = entry.unwrap().into_path();
            if path.is_file() {
                let name = path.strip_prefix(&root).unwrap().display().to_string();
                files.push((name, fs::read_to_string(&path).unwrap()));
            }
        }
        Self::of(files)
    }

    fn of(files: Vec<(String, String)>) -> Self {
        let comment = Regex::new(r"(?m)^\s*//.*$").unwrap();
        let mut modules = BTreeMap::new();
        for (name, text) in files {
            let name = name.trim_end_matches(".rs").trim_end_matches("/mod");
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let module = name.split('/').map(str::to_owned).collect();
            modules.insert(module, comment.replace_all(code, "").into_owned());
        }
        Self(modules)
    }

    /// Each module, with the modules that define what it names.
    fn imports(&self) -> BTreeMap<&Module, BTreeSet<Module>> {
        let inline_path = Regex::new(r"\b\w+(::\w+)+").unwrap();
        let mut imports = BTreeMap::new();
        for (module, code) in &self.0 {
            let (mut paths, rest) = split_off_uses(code);
            let inline = inline_path.find_iter(&rest);
            paths.extend(inline.map(|path| path.as_str().to_owned()));
            let definers = paths.iter().filter_map(|path| self.definer(module, path));
            imports.insert(module, definers.collect());
        }
        imports
    }

    /// The module that defines what a path names, through any re-exports. `None` for another crate's.
    fn definer(&self, from: &Module, path: &str) -> Option<Module> {
        let mut at = from.clone();
        for (index, name) in path.split("::").enumerate() {
            let child = [at.clone(), vec![name.to_owned()]].concat();
            if name == "crate" {
                at.clear();
            } else if name == "super" {
                at.pop();
            } else if self.0.contains_key(&child) {
                at = child;
            } else if name != "self" {
                return (index > 0).then(|| self.follow_re_export(at, name));
            }
        }
        Some(at)
    }

    fn follow_re_export(&self, module: Module, name: &str) -> Module {
        let code = self.0.get(&module).map_or("", String::as_str);
        let (paths, _) = split_off_uses(code);
        let ending = format!("::{name}");
        let path = paths.iter().find(|path| path.ends_with(&ending));
        path.and_then(|path| self.definer(&module, path))
            .unwrap_or(module)
    }

    /// Some files or folders, side by side in one folder, that import each other in a circle.
    fn circle(&self) -> Option<Vec<String>> {
        let mut edges: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for (from, targets) in self.imports() {
            for to in targets.iter().filter(|to| *to != from) {
                let shared = from.iter().zip(to).take_while(|(a, b)| a == b).count();
                if from[..shared].join("/") == INTERPRETER {
                    continue;
                }
                let sibling = |module: &Module| match module.get(..=shared) {
                    Some(path) => path.join("/"),
                    None => format!("{}/mod.rs", module.join("/")),
                };
                edges.entry(sibling(from)).or_default().insert(sibling(to));
            }
        }
        let mut cleared = BTreeSet::new();
        let mut starts = edges.keys();
        starts.find_map(|start| find_circle(&edges, &mut vec![start.clone()], &mut cleared))
    }
}

fn find_circle(
    edges: &BTreeMap<String, BTreeSet<String>>,
    trail: &mut Vec<String>,
    cleared: &mut BTreeSet<String>,
) -> Option<Vec<String>> {
    let here = trail.last()?.clone();
    for next in edges.get(&here).into_iter().flatten() {
        if let Some(start) = trail.iter().position(|known| known == next) {
            return Some(trail[start..].to_vec());
        }
        if !cleared.contains(next) {
            trail.push(next.clone());
            if let Some(circle) = find_circle(edges, trail, cleared) {
                return Some(circle);
            }
            trail.pop();
        }
    }
    cleared.insert(here);
    None
}

/// Every path in the `use` statements, with braces multiplied out; and the code without them.
fn split_off_uses(code: &str) -> (Vec<String>, String) {
    static USE: std::sync::LazyLock<Regex> = std::sync::LazyLock::new(|| {
        Regex::new(r"(?m)^\s*(?:pub(?:\([^)]*\))? )?use ([^;]+);").unwrap()
    });
    let mut paths = vec![];
    for statement in USE.captures_iter(code) {
        let mut prefixes = vec![String::new()];
        for part in statement[1].split_inclusive(['{', '}', ',']) {
            let name = part.trim_end_matches(['{', '}', ',']).trim();
            let name = name.split(" as ").next().unwrap();
            let path = format!("{}{name}", prefixes.last().unwrap());
            if part.ends_with('{') {
                prefixes.push(path);
            } else if !name.is_empty() {
                paths.push(path);
            }
            if part.ends_with('}') {
                prefixes.pop();
            }
        }
    }
    (paths, USE.replace_all(code, "").into_owned())
}

#[test]
fn imports_point_down_the_layers() {
    // A folder that is not listed has the rank of the one above it.
    let rank = |module: &Module| {
        let mut folders = (1..=module.len()).rev().map(|end| module[..end].join("/"));
        folders.find_map(|folder| LAYERS.iter().position(|layer| *layer == folder))
    };
    let sources = Sources::of_the_crate();
    let mut checked = 0;
    for (from, targets) in sources.imports() {
        for to in targets {
            let from_rank = rank(from).unwrap_or_else(|| panic!("{from:?} is in no layer"));
            assert!(
                rank(&to).is_none_or(|to_rank| from_rank <= to_rank),
                "{from:?} imports {to:?}"
            );
            checked += 1;
        }
    }
    assert!(checked > 500);
}

#[test]
fn no_imports_form_a_circle() {
    assert_eq!(Sources::of_the_crate().circle(), None);
}

#[test]
fn a_circle_inside_a_module_is_seen_through_a_re_export() {
    let sources = |trace: &str| {
        let files = [
            ("plan/mod.rs", "pub use rule::{Limit, run};"),
            ("plan/rule.rs", "use crate::plan::trace::{self, Step};"),
            ("plan/trace.rs", trace),
        ];
        Sources::of(
            files
                .map(|(name, code)| (name.to_owned(), code.to_owned()))
                .to_vec(),
        )
    };
    let expected = vec!["plan/rule".to_owned(), "plan/trace".to_owned()];
    assert_eq!(
        sources("use super::Limit;").circle(),
        Some(expected.clone())
    );
    assert_eq!(
        sources("fn f() { crate::plan::run() }").circle(),
        Some(expected)
    );
    assert_eq!(sources("use std::fmt;").circle(), None);
}
