//! Lists what URLs name on S3, GCS, Azure or HDFS.
//!
//! A `Walk` sends the requests that the paths call for, many at once, and gives what it `Found`. A `Lister` adds the
//! blocks where they are wanted, and makes a tree of it all.

mod assemble;
mod found;
mod in_flight;
mod key_range;
mod lister;
mod order_check;
mod remote_source;
mod request;
mod walk;

pub use in_flight::InFlight;
pub use remote_source::{RemoteSource, ReplicasWanted, StoreOptions};
