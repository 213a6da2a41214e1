//! A *lake* is a folder, a bucket or a database of many datasets. This finds them, and reads each by itself, many at once.
//!
//! A glance at a folder gives its `layout`. A table is then read from its log, and its data is never listed. A plain
//! dataset is walked. Each tree is summed up and freed at once, so memory follows the largest dataset and not the lake.

mod detect;
mod folders;
mod layout;
mod place;
mod rounds;
mod scope;

pub use place::Place;
pub use rounds::{Dataset, LakeUpdate, Rounds};
pub use scope::Lake;
