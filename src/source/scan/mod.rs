//! Reads from disk the part of the tree that a path can reach, in the order that the system lists it.
//!
//! Given an earlier scan and what has changed since, it opens only the folders that changed, and examines only the
//! names that did. An entry that it takes over without asking the system is *trusted*.

mod assembler;
mod batch;
mod changes;
mod context;
mod earlier_names;
mod examine;
mod folder_reader;
mod paths;
mod reach;
mod renames;
mod run;
mod scanned;
mod tables_above;
mod visit;

pub use changes::Changes;
pub use context::{Earlier, Scan};
pub use reach::Reach;
pub use renames::Rename;
pub use run::{once, run};
pub use scanned::Scanned;
