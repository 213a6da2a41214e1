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
mod paths;
mod scan;
mod scans;
mod setup;
mod ties;
mod words;

pub use attempts::{AttemptOutcome, Attempts, Lane};
pub use check::{CheckedScan, ScanCheck, Verdict};
pub use checker::{Checker, Files, OpenFiles};
pub use hints::hints;
pub use scan::{Job, Scan};
pub use scans::job_of;
pub use words::{duration, figures, origin, skew};
