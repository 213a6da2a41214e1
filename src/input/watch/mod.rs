//! Keeps a tree equal to what a fresh walk would give.

mod events;
mod folder;
mod poll;
mod update;

pub use folder::follow_folder;
pub use poll::{PollCost, Poller, follow_listing, interval_after};
pub use update::{Liveness, Pace, PollStatus, Update};
