//! The report of `splitscope scans`, and the lines on a scan that `plan` and `tune` start with.

mod against;
mod csv;
mod json;
mod scans_report;
mod text;

pub use against::ComparisonReport;
pub(super) use json::StartJson;
pub use scans_report::{Extent, ScansReport};
pub use text::write_start;
