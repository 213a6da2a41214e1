//! A job's file scans as they happened, and how our prediction compares with each.
//!
//! `ties` finds which stages ran which scan of a plan, and `scans` makes a [`Scan`] of each. A [`Checker`] then finds
//! the scan's files, plans them, and gives a [`Verdict`].

mod attempts;
mod catalyst;
mod check;
mod checker;
mod fit;
mod hints;
mod logged_filter;
mod names;
mod paths;
mod preparation;
mod pruning;
mod scan;
mod scans;
mod setup;
mod task_time;
mod ties;
mod whole_job;
mod words;
mod writes;

pub use attempts::{AttemptOutcome, Attempts, Lane};
pub use check::{CheckedScan, ScanCheck, Verdict};
pub use checker::{Checker, Files, OpenFiles};
pub use hints::hints;
pub use preparation::{Preparation, PreparationKind, PreparingStage};
pub use scan::Scan;
pub use task_time::TaskTime;
pub use whole_job::{Job, job_of};
pub use words::{duration, figures, origin, skew};
pub use writes::Write;
