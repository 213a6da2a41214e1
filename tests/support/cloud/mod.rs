//! Stand-ins for the cloud stores, in this process and on loopback.

mod azure;
mod bucket;
mod gcs;
mod mock;
mod odd_order;
mod s3;
mod server;
#[cfg(feature = "network")]
mod tls;

pub use bucket::Storage;
pub use mock::{MockStore, SECRET};
pub use odd_order::{OddOrder, StartAfter};
pub use server::{Fault, Received, Reply, Server};
#[cfg(feature = "network")]
pub use tls::{CERTIFICATE_FILE, tls};
