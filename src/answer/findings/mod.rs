//! What will go wrong, or not as meant, though Spark says nothing. `docs/findings.md` lists every kind.
//!
//! `finder` runs the checks, which have a file for each subject. Those on files share one pass, `notable_files`,
//! and those on footers another, `notable_footers`.

mod catalog;
mod columns;
mod counted_plan;
mod file_formats;
mod file_set;
mod finder;
mod finding;
mod footer_faults;
mod idle_settings;
mod imbalance;
mod job_fails;
mod key_spelling;
mod left_out;
mod misread;
mod notable_files;
mod notable_footers;
mod obstacles;
mod other_keys;
mod paths;
mod row_spread;
mod small_files;
mod tables;
mod where_clause;

pub use columns::add_missing_column;
pub use counted_plan::CountedPlan;
pub use finder::Finder;
pub use finding::{Finding, FindingKind, Severity};
