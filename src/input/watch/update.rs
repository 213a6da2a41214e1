//! What the caller of a watcher chooses, and what it is given.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use crate::input::local::Rename;
use crate::spark::files::InputTree;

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
    /// A store or a table, which gives no events. An update comes after every look, changed or not.
    Polled(PollStatus),
    /// It was read once, and cannot change.
    Fixed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PollStatus {
    /// When the last look that succeeded began. Nothing older is missing from the tree.
    pub last_good: Option<SystemTime>,
    /// All that were sent to the store so far. `None` on this machine.
    pub requests: Option<u64>,
    /// The wait before the next look.
    pub interval: Duration,
}

impl Liveness {
    pub fn why_polling(self) -> Option<&'static str> {
        match self {
            Self::Polling { why } => Some(why),
            Self::Live | Self::Polled(_) | Self::Fixed => None,
        }
    }
}

pub struct Update {
    /// The same `Arc` as before if the files have not changed.
    pub tree: Result<Arc<InputTree>, String>,
    pub liveness: Liveness,
    /// Since the update before. They happened all at once: for any one path, only the first that applies counts.
    pub renames: Vec<Rename>,
}
