//! From "what do I get" to "what should I set". Every figure here comes from running the real planner.
//!
//! A `Tuner` plans the same files under changed settings. For advice, `search` tries values along each of a reader's
//! `routes`, `score` says which plan is better, and `rounding` makes the winning values easy to read.

mod advice;
mod bisect;
mod change;
mod goal;
mod lasting_skew;
mod out_of_reach;
mod rounding;
mod routes;
mod score;
mod search;
mod snippet;
mod spark_call;
mod spark_options;
mod spark_paths;
mod sweep;
mod tuner;

pub use advice::{Advice, advise};
pub use change::Change;
pub use goal::Goal;
pub use lasting_skew::{LargeFile, LastingSkew};
pub use snippet::Language;
pub use spark_call::{ConfEntry, SparkCall};
pub use spark_options::ReadOption;
pub use sweep::{Point, Sweep, next_change};
pub use tuner::Tuner;
