//! All the words for each rule, in a file or a folder of its own. `words` has the trait that each implements, `lookup`
//! finds a plan's, and `narrator` and `share` have what several need.

mod bins;
mod buckets;
mod combine;
mod cut;
mod hive;
mod lookup;
mod narrator;
mod pack;
mod share;
mod words;

pub use bins::{bin_name, source_word};
pub use lookup::words_for;
pub use narrator::{Narrator, place_name};
pub use words::FileCut;
