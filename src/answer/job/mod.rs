//! A job's reads, listings and writes as they happened, and how our prediction compares with each scan.
//!
//! `ties` finds which stages ran which scan of a plan, and `scans` makes a [`Scan`] of each. A [`Checker`] then finds
//! the scan's files, plans them, and gives a [`Verdict`]. `steps` ranks the scans with the `preparation` and the `writes`,
//! and `hints` say why each took its time.

mod attempts;
mod catalyst;
mod check;
mod checker;
mod comparison;
mod fit;
mod hints;
mod logged_filter;
mod names;
mod opened_files;
mod paths;
mod preparation;
mod pruning;
mod scan;
mod scans;
mod setup;
mod steps;
mod task_time;
mod ties;
mod timing;
mod whole_job;
mod words;
mod write_hints;
mod writes;

pub use attempts::{AttemptOutcome, Attempts, Lane};
pub use check::{CheckedScan, ScanCheck, Verdict};
pub use checker::Checker;
pub use comparison::{Change, changes};
pub use hints::{Hint, hints};
pub use opened_files::{Files, OpenFiles};
pub use preparation::{Preparation, PreparationKind, PreparingStage};
pub use scan::Scan;
pub use steps::{Figures, Step, StepKind, WorthChanging, most_worth_changing, steps_of, with_job};
pub use task_time::TaskTime;
pub use timing::{Estimate, Timing};
pub use whole_job::{Job, job_of};
pub use words::{duration, figures, origin, skew};
pub use writes::Write;
