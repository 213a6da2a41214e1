//! Converts between Windows paths and a listing's, which spells `C:\data` as `/C:/data`.
//!
//! Mirrors the constructor of Hadoop's `Path`.

use std::io;
use std::path::{MAIN_SEPARATOR_STR, PathBuf};

pub fn native_path(path: &str) -> PathBuf {
    let from_drive = path
        .strip_prefix('/')
        .filter(|rest| starts_with_drive(rest));
    let mut native = from_drive.unwrap_or(path).replace('/', MAIN_SEPARATOR_STR);
    // `C:` alone would mean that drive's working folder.
    if native.ends_with(':') {
        native.push_str(MAIN_SEPARATOR_STR);
    }
    native.into()
}

pub fn listing_path(native: &str) -> io::Result<String> {
    // `\\?\` only lifts the limit on a path's length.
    let path = native.trim_start_matches(r"\\?\").replace('\\', "/");
    if path.starts_with("//") {
        let message = format!("{native}: give the network share a drive letter, and use that");
        return Err(io::Error::new(io::ErrorKind::Unsupported, message));
    }
    if starts_with_drive(&path) {
        return Ok(format!("/{path}"));
    }
    Ok(path)
}

fn starts_with_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':'] | [letter, b':', b'/', ..] if letter.is_ascii_alphabetic())
}
