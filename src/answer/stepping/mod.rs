//! A plan, one step at a time. Everything here is read from the plan's trace, and nothing is planned again.
//!
//! A `Position` is a place in the steps. A `Stepping` holds what makes any position quick to show, and gives the
//! `RuleState` there. A rule that needs more than its trace for that has a file or a folder here.
//! A `Schedule` lays the finished partitions on the cores.

mod bins;
mod combine;
mod position;
mod prepared;
mod schedule;

pub use bins::{BinHistory, OpenBin};
pub use combine::{Moment, Pass, Portion, Rack};
pub use position::Position;
pub use prepared::{RuleState, Stepping};
pub use schedule::{Lane, Schedule};
