//! Google Cloud Storage, through its JSON API.

mod account;
mod bucket;
mod credentials;

pub use bucket::Bucket;
