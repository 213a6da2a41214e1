//! Where small files pile up, how fast, and what compacting them would gain.
//!
//! It covers the whole tree, also where the reader would not descend. Markers, checksums and the metadata of tables
//! are not counted as files.

mod compaction;
mod counts;
mod history;
mod preview;
mod rewrite;
mod table_compaction;
mod table_rewrite;

pub use counts::{ArrivalTimes, FileCounts, FolderCount, SizeBar};
pub use history::{Sample, Samples, Span, past};
pub use preview::{BeforeAndAfter, CompactionPreview};
pub use rewrite::{suffix_to_merge, visible_files};
