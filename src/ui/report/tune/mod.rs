//! What `splitscope tune` prints.

mod json;
mod text;
mod tune_report;

pub use tune_report::{TuneOutcome, TuneReport, TuneTimes};
