//! Shows how Spark will cut a folder into partitions, and why. `docs/architecture.md` is the map.

// Only `output` writes, since it takes secrets out.
#![cfg_attr(
    not(test),
    warn(clippy::print_stdout, clippy::print_stderr, clippy::dbg_macro)
)]

pub mod cancel;
pub mod cli;
pub mod clock;
pub mod cluster;
pub mod contents;
pub mod explain;
pub mod filter;
pub mod findings;
mod ids;
pub mod listing;
mod memo;
pub mod monitor;
pub mod observed;
mod output;
mod panics;
pub mod plan;
mod platform;
pub mod replay;
pub mod report;
pub mod settings;
pub mod source;
pub mod store;
pub mod summary;
pub mod text;
pub mod tui;
pub mod tune;
