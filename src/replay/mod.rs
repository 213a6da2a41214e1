//! A plan, one step at a time. Everything here is read from the plan's trace, and nothing is planned again.
//!
//! A `Position` is a place in the steps. A `Replay` holds what makes any position quick to show, and gives the
//! `Moment` of a combining reader: what each node and rack holds then. A `BinHistory` does the same for Iceberg's bins.
//! `captions` puts a step into words. A `Schedule` lays the finished partitions on the cores.

mod captions;
mod gathering;
mod holdings;
mod moment;
mod open_bins;
mod position;
mod prepared;
mod schedule;

pub use captions::{Narrator, place_name, rule};
pub use gathering::Rack;
pub use moment::{Moment, Portion};
pub use open_bins::OpenBin;
pub use position::{Pass, Position};
pub use prepared::Replay;
pub use schedule::{Lane, Schedule};
