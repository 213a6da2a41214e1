//! How it is shown: the command line, the explorer and the printed reports.

pub mod cli;
pub mod report;
pub mod tui;
