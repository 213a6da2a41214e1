//! The paths in a Delta log, which are URIs: which of them name the same file, and where they lead.

use std::sync::Arc;

use anyhow::{Result, ensure};
use percent_encoding::percent_decode_str;

use crate::input::tables::folder::{LoggedPath, TableFolder};
use crate::spark::files::{Location, push_as_in_uri};

const MAX_PATH_BYTES: usize = 8 << 10;

/// The bytes that a URI must escape. A chain of comparisons takes several times as long on random names.
static IS_ILLEGAL: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte <= b'}' {
        table[byte as usize] = matches!(
            byte,
            0..=b' ' | b'"' | b'<' | b'>' | b'\\' | b'^' | b'`' | b'{' | b'|' | b'}'
        );
        byte += 1;
    }
    table
};

/// The spelling by which a remove finds its add. `default_store` goes before an absolute path that has no scheme.
///
/// Escapes stay as they are, and a relative path never equals an absolute one. Mirrors `DeltaLog.CanonicalPathFunction`.
pub fn canonical(path: &Arc<str>, default_store: &str) -> Result<Arc<str>> {
    ensure!(
        path.len() <= MAX_PATH_BYTES,
        "a path is longer than 8 KiB, which is the limit"
    );
    let names_a_file = !matches!(path.rsplit('/').next(), Some("" | "." | ".."));
    ensure!(
        names_a_file && !path.bytes().any(|byte| IS_ILLEGAL[usize::from(byte)]),
        "\"{path}\" is not the URI of a file"
    );
    if path.starts_with('/') {
        // Hadoop makes a new URI of such a path, with its own escapes.
        let mut uri = default_store.to_owned();
        let unescaped = percent_decode_str(path).decode_utf8_lossy();
        push_as_in_uri(&normalized(&unescaped), &mut uri);
        return Ok(uri.into());
    }
    if !path.split('/').any(|name| matches!(name, "" | "." | "..")) {
        return Ok(path.clone());
    }
    let own_path = Location::parse(path).path;
    let store = &path[..path.len() - own_path.len()];
    Ok(format!("{store}{}", normalized(&own_path)).into())
}

/// With no `.`, no `//`, and no `..` but at the start. Mirrors `URI.normalize`.
fn normalized(path: &str) -> String {
    let mut names = vec![];
    for name in path.split('/') {
        match name {
            "" | "." => {}
            ".." if names.last().is_some_and(|&last| last != "..") => _ = names.pop(),
            _ => names.push(name),
        }
    }
    let start = if path.starts_with('/') { "/" } else { "" };
    format!("{start}{}", names.join("/"))
}

pub fn locate(folder: &TableFolder, canonical_path: &str) -> LoggedPath {
    // Few paths have escapes, and the decoder is slow to find that out.
    let mut located = if canonical_path.contains('%') {
        folder.locate(&percent_decode_str(canonical_path).decode_utf8_lossy())
    } else {
        folder.locate(canonical_path)
    };
    if canonical_path.starts_with("../") {
        located.path = normalized(&located.path);
    }
    located
}
