//! A *walk* reads from disk the part of the tree that a path can reach, in the order that the system lists it.
//!
//! Given an earlier walk and what has changed since, it opens only the folders that changed, and examines only the
//! names that did. An entry that it takes over without asking the system is *trusted*.

mod assembler;
mod batch;
mod earlier_names;
mod folder_reader;
mod renames;
mod tables_above;
mod visit;
mod walk;

pub use renames::Rename;
pub use visit::{run_walk, walk_once};
pub use walk::{Changes, Earlier, FolderWalk, Walked};
