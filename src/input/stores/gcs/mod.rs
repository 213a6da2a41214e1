//! Google Cloud Storage, through its JSON API.

mod account;
mod bucket;
mod credentials;
mod payer;

pub use bucket::Bucket;
