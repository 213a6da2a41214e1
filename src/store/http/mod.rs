//! The one HTTP client of every remote store.

mod agents;
mod client;
mod message;

pub use client::Client;
pub use message::{Request, Response, escape, escape_path, query_string};
