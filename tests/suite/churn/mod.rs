//! The real scan and the real watcher, on real folders that change.

mod command;
mod events;
mod random;
mod renames;
mod replaced;
mod tables;
pub mod watchers;
