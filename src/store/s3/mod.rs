//! Amazon S3, and the stores that speak its protocol.

mod bucket;
mod page;
mod signature;

pub use bucket::Bucket;
