//! What differs between operating systems. Each system's folder offers the same items, and nothing else in the crate
//! calls the system but through `std`.
//!
//! A path given as `&str` is spelled as in a listing, which is how Hadoop spells it: `/data`, or on Windows `/C:/data`.

pub mod allocator;
mod types;

#[cfg(unix)]
#[path = "unix/mod.rs"]
mod system;

#[cfg(windows)]
#[path = "windows/mod.rs"]
mod system;

pub use system::files::{OpenFolder, link_status, read_exact_at, stamp, status};
pub use system::paths::{listing_path, native_path};
pub use system::process::{
    is_hang_up, lead_to_one_place, on_output_closed, on_signal, request_suspend,
    stop_until_continued,
};
pub use system::watching::{WATCH_MODE, is_remote};
pub use types::{FileKind, FileMark, FileStatus, FileTime, Identity, Signal, Stamp};
