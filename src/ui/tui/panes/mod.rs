//! One module for each pane or overlay. Each draws the `Props` that it is given, and knows nothing else.
//!
//! A pane builds only the rows in view, so a frame costs the same for any number of files.

pub mod all_settings;
pub mod allocation;
pub mod chunks;
pub mod files;
pub mod findings;
pub mod help;
mod history;
pub mod log;
pub mod partitions;
pub mod readers;
mod row_groups;
mod ruler;
pub mod scans;
pub mod small_files;
pub mod snippet;
pub mod timeline;
pub mod tune;
pub mod write_forecast;
