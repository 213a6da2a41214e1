//! What the caller of a watcher chooses, and what it is given.

use std::sync::Arc;
use std::time::Duration;

use crate::listing::InputTree;
use crate::source::scan::Rename;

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
        match self {
            Self::Polling { why } => Some(why),
            Self::Live | Self::Fixed => None,
        }
    }
}

pub struct Update {
    pub tree: Result<Arc<InputTree>, String>,
    pub liveness: Liveness,
    /// Since the update before. They happened all at once: for any one path, only the first that applies counts.
    pub renames: Vec<Rename>,
}
