//! Listings as files: other tools' output, and our own exports.

mod catalog_record;
pub mod export;
mod format;
pub mod import;
