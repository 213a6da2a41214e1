//! Tables by name: the catalog that the user's settings name, what it says of a table, and that table's files.
//!
//! `choice` finds the `Catalog` for a name. That gives an `Entry`, and a `NamedTable` loads it or keeps up with it.
//! Nothing but questions is ever sent to a catalog.

mod catalog;
mod choice;
mod clients;
mod entry;
mod file_io;
mod folders;
#[cfg(feature = "network")]
mod glue;
#[cfg(feature = "network")]
mod glue_filter;
mod hadoop;
mod hive_table;
#[cfg(feature = "network")]
mod metastore;
mod name;
mod named_table;
#[cfg(feature = "network")]
mod paging;
mod properties;
#[cfg(feature = "network")]
mod rest;
#[cfg(feature = "network")]
mod thrift_client;

pub use choice::{is_named_in, tables_in};
pub use entry::RefusedTable;
pub use named_table::NamedTable;
