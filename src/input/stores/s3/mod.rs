//! Amazon S3, and the stores that speak its protocol.

mod address;
mod archive;
mod bucket;
mod credentials;
mod options;
mod page;
mod profiles;
mod sdk;
mod signature;
mod ways;

pub use bucket::Bucket;
