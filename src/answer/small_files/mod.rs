//! Where small files pile up, how fast and why, and what compacting them would gain.
//!
//! It covers the whole tree, also where the reader would not descend. Markers, checksums and the metadata of tables
//! are not counted as files.

mod compaction;
mod counts;
mod diagnosis;
mod file_names;
mod history;
mod live_files;
mod pile_up;
mod pile_up_words;
mod preview;
mod rewrite;
mod saving;
mod table_compaction;
mod table_rewrite;
mod time_saved;
mod writes;

pub use counts::{ArrivalTimes, FileCounts, FolderCount, SizeBar};
pub use diagnosis::{Diagnosis, compaction_sizes};
pub use history::{Sample, Samples, Span, past};
pub use live_files::live_files;
pub use pile_up::{Cause, PileUp};
pub use preview::{BeforeAndAfter, CompactionPreview};
pub use rewrite::{suffix_to_merge, visible_files};
pub use saving::files_saved;
pub use time_saved::time_if_compacted;
