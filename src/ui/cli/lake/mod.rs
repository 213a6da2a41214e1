//! The commands on a lake, and the choice between a lake and one dataset.

mod choice;
mod plan;
mod watch;

pub use choice::{OpenLake, Subject};
pub use plan::plan;
pub use watch::watch;
