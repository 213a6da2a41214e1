//! Keeps a tree equal to what a fresh scan would give.

mod folder;
mod inbox;
mod listing_file;
mod update;
mod watches;

pub use folder::follow_folder;
pub use listing_file::follow_listing;
pub use update::{Liveness, Pace, Update};
