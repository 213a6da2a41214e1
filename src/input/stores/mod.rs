//! Where files are kept, behind one small interface that only ever reads.

mod access;
#[cfg(feature = "network")]
mod azure;
mod connect;
#[cfg(feature = "network")]
mod gcs;
pub mod given;
#[cfg(feature = "network")]
pub mod http;
mod interface;
mod keys;
mod local;
#[cfg(feature = "network")]
mod objects;
#[cfg(feature = "network")]
mod s3;
mod sequential;
mod waits;
#[cfg(feature = "network")]
mod webhdfs;

pub use access::Access;
pub use connect::connect;
pub use interface::{Block, Glance, Replica, Store, StoreEntry, StoreFile};
pub use keys::{KeyPage, KeyPages, PageQuery};
pub use local::LocalStore;
#[cfg(feature = "network")]
pub use objects::{Expiring, Renewing, ask_for_token, is_refused_as, post_form, refusal};
#[cfg(feature = "network")]
pub use s3::AwsService;
pub use sequential::SequentialReader;
