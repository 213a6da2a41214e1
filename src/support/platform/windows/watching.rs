//! How to hear of changes to files.

use notify::RecursiveMode;

/// A watch holds its folder open, which stops any folder above it from being renamed. So only the topmost get one.
pub const WATCH_MODE: RecursiveMode = RecursiveMode::Recursive;

/// It is not known here, so polling starts with the first change that comes without an event.
pub fn is_remote(_path: &str) -> bool {
    false
}
