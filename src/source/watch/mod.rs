//! Keeps a tree equal to what a fresh scan would give.

mod folder;
mod listing_file;
mod watches;

use std::sync::Arc;
use std::time::Duration;

pub use folder::follow_folder;
pub use listing_file::follow_listing;

use crate::listing::InputTree;

#[derive(Clone, Copy, Debug)]
pub struct Pace {
    /// A change has settled once no event has come for this long.
    pub quiet: Duration,
    /// Under writes that never stop, how long to wait for that.
    pub patience: Duration,
    /// Look this often instead of listening for events.
    pub poll: Option<Duration>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Liveness {
    Live,
    Polling {
        why: &'static str,
    },
    /// It was read once, and cannot change.
    Fixed,
}

impl Liveness {
    pub fn why_polling(self) -> Option<&'static str> {
        if let Self::Polling { why } = self {
            Some(why)
        } else {
            None
        }
    }
}

pub struct Update {
    pub tree: Result<Arc<InputTree>, String>,
    pub liveness: Liveness,
}
