//! What `splitscope tune` prints.

mod contents;
mod json;
mod text;

pub use contents::{TuneOutcome, TuneReport};
