//! The answer without a screen: text and Markdown for people, JSON and CSV for programs.

mod bad_clause;
pub mod csv;
mod findings;
pub mod json;
mod json_line;
mod json_monitor;
mod json_parts;
mod json_rows;
mod json_table;
mod json_time;
mod json_write;
pub mod lake;
mod lines;
mod page;
mod plan_report;
pub mod prometheus;
pub mod scans;
pub mod text;
pub mod tune;
pub mod watch;
pub mod worked_out;

pub use bad_clause::BadClause;
pub use page::{Form, Page};
pub use plan_report::{PlanReport, ReportDetail, SmallFileReport};
