//! What is out there, and the only code that reads it: folders, stores, tables' logs, catalogs, listings, event logs and settings.
//!
//! An `Input` is what the user named. Once open, it resolves to a `Source`, which loads a tree or follows its changes.

pub mod avro_container;
pub mod catalogs;
mod commit_log;
pub mod conf;
mod decode;
pub mod event_log;
mod first_bytes;
pub mod lake;
pub mod listings;
mod local;
mod named;
mod progress;
mod remote;
pub mod rows;
mod source;
pub mod stores;
pub mod tables;
mod watch;

pub use listings::import::{HostNames, select_in};
pub use local::Rename;
pub use named::{Input, OpenInput, SourceRequest};
pub use progress::Progress;
pub use remote::{ReplicasWanted, StoreOptions};
pub use source::{ListingFile, Source};
pub use tables::StatisticsWanted;
pub use watch::{Liveness, Pace, PollStatus, Update};
