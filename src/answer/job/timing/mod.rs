//! How long a scan's stage would take under another plan, judged from the run in the event log alone.
//!
//! Each chunk keeps its work, each task costs what the log shows, and the new tasks are laid on the cores. The log gives
//! only a task's whole work, and not how much of it went into opening files. So `costs` divides it in every way that
//! fits the run, and an [`Estimate`] spans the results.

mod costs;
mod estimate;
mod measured;
mod projection;

pub use estimate::Estimate;
pub use measured::{JobFiles, Timing};
