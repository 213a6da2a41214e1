//! The datasets of a lake, as text, JSON, CSV and metrics.

pub mod csv;
pub mod json;
pub mod metrics;
mod report;
pub mod text;

pub use report::LakeReport;
