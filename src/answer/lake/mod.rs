//! A lake at a glance: the figures of each dataset, their ranking, and how they stand against the limits.

mod figures;
mod limits;
mod survey;

pub use figures::{Figures, FolderFigures, LakeQuestion};
pub use limits::{LakeAlarms, LakeLimits};
pub use survey::{Row, RowTexts, Survey, Totals};
