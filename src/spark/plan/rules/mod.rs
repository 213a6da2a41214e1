//! Spark's and Hadoop's algorithms. Each has its formula, its own type of step, and a trace that holds both.
//!
//! A rule works from a `RuleInput`. `share` is the formula that two of them have in common.

pub mod bins;
pub mod buckets;
pub mod combine;
pub mod cut;
pub mod hive;
mod input;
mod limited_by;
pub mod pack;
mod share;
mod trace;

pub use input::RuleInput;
pub use limited_by::LimitedBy;
pub use share::{ShareLimit, SharePerCore, ShareTerm};
pub use trace::Trace;
