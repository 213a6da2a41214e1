//! Our own JSON listing, in every released version. Files are taken one at a time, so a large listing is never held
//! twice.

mod bounded;
mod commit_log;
mod document;
mod entries;
mod version_1;

pub use document::read;
