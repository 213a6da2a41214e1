//! A listing spells a path as the system does.

use std::io;
use std::path::PathBuf;

pub fn native_path(path: &str) -> PathBuf {
    path.into()
}

#[expect(clippy::unnecessary_wraps, reason = "it can fail on Windows")]
pub fn listing_path(native: &str) -> io::Result<String> {
    Ok(native.to_owned())
}
