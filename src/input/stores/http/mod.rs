//! The one HTTP client of every remote store, and of the libraries that get their credentials.

mod client;
mod echo;
mod failure;
mod message;
mod metadata;
mod network;
mod proxy;
#[cfg(test)]
mod recorder;
mod retry;
mod socket;
mod throttle;
mod tls;

pub use client::Client;
pub use message::{
    CHECK_CREDENTIALS, Request, Response, escape, escape_path, malformed, query_string,
};
pub use network::{NetworkRoute, block_on};
pub use proxy::Proxy;
#[cfg(test)]
pub use recorder::RequestRecorder;
pub use retry::{Retries, Setback, Trouble, TryOutcome};
pub use socket::Socket;
