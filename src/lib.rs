//! Shows how Spark will cut a folder into partitions, and why. `docs/architecture.md` is the map.

pub mod cancel;
pub mod cli;
pub mod clock;
pub mod cluster;
pub mod contents;
mod encoding;
pub mod explain;
pub mod filter;
pub mod findings;
mod ids;
pub mod listing;
mod memo;
pub mod monitor;
pub mod observed;
mod panics;
pub mod plan;
mod platform;
pub mod replay;
pub mod report;
pub mod settings;
pub mod source;
pub mod store;
pub mod summary;
mod table;
pub mod text;
pub mod tui;
pub mod tune;
