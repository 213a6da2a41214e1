//! Everything that reads from outside: folders, stores, tables' logs, listings, event logs and files of settings.
//!
//! An `Input` is what the user named. Once open, it resolves to a `Source`, which loads a tree or follows its changes.

pub mod avro_container;
mod commit_log;
mod decode;
pub mod event_log;
pub mod export;
mod first_bytes;
pub mod import;
mod input;
mod json_format;
mod load;
mod progress;
pub mod properties;
mod remote;
mod scan;
pub mod site_files;
pub mod table;
mod watch;

pub use import::{HostNames, select_in};
pub use input::{Input, OpenInput, SourceRequest};
pub use load::{ListingFile, Source};
pub use progress::Progress;
pub use remote::{ReplicasWanted, StoreOptions};
pub use scan::Rename;
pub use table::StatisticsWanted;
pub use watch::{Liveness, Pace, PollStatus, Update};
