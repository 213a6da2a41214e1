//! The list that `dbutils.fs.ls` returns, as Python or Scala prints it. It can be one line of any length.

use std::io::Read;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use regex::bytes::{Captures, Regex};

use super::file_table::{add_entry, path_before_name};
use super::objects::Objects;
use crate::input::listings::import::draft::Draft;
use crate::input::listings::import::harmless;
use crate::input::listings::import::lines::Lines;
use crate::spark::files::{Listing, ListingFormat};

const CUT_OFF: &str = "the list is cut off or damaged, as a notebook cuts long output; \
                       write str(dbutils.fs.ls(PATH)) to a file instead";

/// What stands before a list's first entry: `[`, `Out[2]: [` or `res0: Seq[…] = WrappedArray(`.
static START: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r"^(?<opening>(Out ?\[\d+\]:\s*)?\[|(\w+: Seq\[[\w.]+\] =\s*)?\w+\(|)\s*FileInfo\(";
    Regex::new(pattern).expect("the pattern is valid")
});

static ENTRY: LazyLock<Regex> = LazyLock::new(|| {
    let quoted = r#"(?:'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*")"#;
    let python = format!(r"path=(?<path>{quoted}),\s+name=(?<name>{quoted})");
    let scala = r"(?<path_and_name>\w+:/.*?, [^/\n]+?/?)";
    let numbers = r",\s+(?:size=)?(?<size>\d+)(?:,\s+(?:modificationTime=)?(?<time>\d+))?";
    let pattern = format!(r"^FileInfo\((?:{python}|{scala}){numbers}\),?");
    Regex::new(&pattern).expect("the pattern is valid")
});

pub fn is_at_file_info(ahead: &[u8]) -> bool {
    START.is_match(ahead)
}

/// Several lists count as one, and so do entries that a loop printed.
pub fn read_file_info(mut lines: Lines<impl Read>, mut draft: Draft) -> Result<Listing> {
    let mut objects = Objects::new(ListingFormat::Dbutils);
    let result = read_lists(&mut lines, &mut objects, &mut draft);
    result.with_context(|| format!("line {}", draft.line))?;
    objects.finish(draft)
}

fn read_lists(
    lines: &mut Lines<impl Read>,
    objects: &mut Objects,
    draft: &mut Draft,
) -> Result<()> {
    let mut is_in_list = false;
    loop {
        draft.line = lines.skip_space()?;
        let ahead = lines.ahead()?;
        let length = if let Some(entry) = ENTRY.captures(ahead) {
            // Only a list has commas, so its start is lost.
            ensure!(is_in_list || !entry[0].ends_with(b","), CUT_OFF);
            add_file_info(&entry, objects, draft)?;
            entry[0].len()
        } else if is_in_list {
            ensure!(matches!(ahead.first(), Some(b']' | b')')), CUT_OFF);
            is_in_list = false;
            1
        } else if let Some(start) = START.captures(ahead) {
            ensure!(!start["opening"].is_empty(), CUT_OFF);
            is_in_list = true;
            start["opening"].len()
        } else if let Some(line) = lines.read_line()? {
            harmless::check(&line.text)?;
            continue;
        } else {
            return Ok(());
        };
        lines.pass(length)?;
    }
}

fn add_file_info(entry: &Captures, objects: &mut Objects, draft: &mut Draft) -> Result<()> {
    let field = |name: &str| {
        let bytes = entry.name(name).map_or(&[][..], |found| found.as_bytes());
        str::from_utf8(bytes).unwrap_or_default()
    };
    let url = if field("path").is_empty() {
        path_before_name(field("path_and_name"), ", ").context(CUT_OFF)?
    } else {
        let mut url = unquoted(field("path"))?;
        if unquoted(field("name"))?.ends_with('/') && !url.ends_with('/') {
            url.push('/');
        }
        url
    };
    add_entry(&url, field("size"), field("time"), objects, draft)
}

/// The text of a Python string.
fn unquoted(literal: &str) -> Result<String> {
    let mut text = String::new();
    let mut letters = literal[1..literal.len() - 1].chars();
    while let Some(letter) = letters.next() {
        if letter != '\\' {
            text.push(letter);
        } else if let Some(escaped @ ('\\' | '\'')) = letters.next() {
            text.push(escaped);
        } else {
            bail!(
                "this name has a character that Python does not print; list it with another tool"
            );
        }
    }
    Ok(text)
}
