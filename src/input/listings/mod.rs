//! Listings as files: other tools' output, and our own exports.

pub mod export;
mod format;
pub mod import;
