//! The whole answer for a tree and settings. The screen, the text and the JSON are all drawn from it.

mod alarms;
mod analyzer;
mod compaction_code;
mod comparison;
mod core_range;
mod qualifier;
mod reader_choice;
mod reader_result;
mod results;
mod stage_time;
mod thresholds;
mod write_forecast;

pub use alarms::Alarms;
pub use analyzer::Analyzer;
pub use compaction_code::CompactionCode;
pub use comparison::{ComparisonRow, OtherFormats, ReaderColumn, ReaderComparison, compare};
pub use core_range::CoreRange;
pub use qualifier::{Qualifier, Trials};
pub use reader_choice::{ReaderChoice, readers_in};
pub use reader_result::{PlanSummary, ReaderBrief, ReaderResult};
pub use results::Analysis;
pub use stage_time::StageTime;
pub use thresholds::{Amount, FileFigures, LimitCheck, LimitState, Thresholds};
pub use write_forecast::{OutputFiles, WriteForecast};
