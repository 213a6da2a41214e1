//! Amazon S3, and the stores that speak its protocol.

mod address;
mod archive;
mod aws_service;
mod bucket;
mod credentials;
mod options;
mod page;
mod profiles;
mod sdk;
mod signature;

pub use aws_service::AwsService;
pub use bucket::Bucket;
