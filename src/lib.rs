//! Shows how Spark will cut a folder into partitions, and why. `docs/architecture.md` is the map.

// Only `output` writes, since it takes secrets out.
#![cfg_attr(
    not(test),
    warn(clippy::print_stdout, clippy::print_stderr, clippy::dbg_macro)
)]

pub mod answer;
pub mod input;
pub mod spark;
pub mod support;
pub mod ui;
