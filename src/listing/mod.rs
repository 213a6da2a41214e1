//! An immutable snapshot of a file tree, the file system that it is on, and the paths that select from it.

mod blocks;
mod braces;
mod builder;
mod entry;
mod file_system;
mod glob;
mod info;
mod input_tree;
mod location;
mod matching;
pub mod names;
mod order;
mod path_spec;
mod path_trie;
mod snapshot;
mod table_format;
pub mod table_log;
mod tables;
mod totals;

pub use blocks::{BlockId, BlockMap, Layout, LayoutId};
pub use builder::{Builder, MAX_ENTRIES, rewrite_files};
pub use entry::{EntryId, EntryKind, Folder, FolderId, Metadata, TOP, WhyUnlisted};
pub use file_system::{BlockHosts, FileSystem};
pub use glob::{GlobSet, NameGlob, escape_glob};
pub use info::{CommitLog, CommittedFile, ListingFormat, ListingInfo, SavedPaths};
pub use input_tree::InputTree;
pub use location::Location;
pub use matching::{MatchError, OnNameClash};
pub use names::NameTraits;
pub use order::{Order, push_as_in_uri, sort_by_name};
pub use path_spec::{PathSpec, Pattern};
pub use path_trie::{PathTrie, SegmentId};
pub use snapshot::Listing;
pub use table_format::{Table, TableFormat};
pub use tables::Tables;
pub use totals::FileTotals;
