//! Each way to give credentials, seen in what the store and the issuer are sent.

mod aws;
mod azure;
mod google;
mod shared;
