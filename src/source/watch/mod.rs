//! Keeps a tree equal to what a fresh scan would give.

mod folder;
mod inbox;
mod listing_file;
mod poll;
mod update;
mod watches;

pub use folder::follow_folder;
pub use listing_file::follow_listing;
pub use poll::{PollCost, Poller};
pub use update::{Liveness, Pace, PollStatus, Update};
