//! The words for the combining readers. `captions` says what a step did, and `lessons` the rule behind it.

mod captions;
mod lessons;
mod words;

pub use captions::caption;
