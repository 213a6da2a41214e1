//! Reads a listing in any of its formats, which it tells apart by content.

mod cloud;
mod draft;
mod fsck;
mod fsck_page;
mod harmless;
mod hdfs_ls;
mod host_names;
mod json;
mod lines;
mod reader;
mod select;
mod text_format;
mod words;

pub(in crate::input) use draft::Draft;
pub use fsck_page::fsck_blocks;
pub use host_names::HostNames;
pub use reader::read;
pub use select::select_in;
