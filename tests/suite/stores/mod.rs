//! The stores and their credentials. Every server here is on loopback, and every key is invented.

pub mod contract;
mod credentials;
mod failures;
mod proxies;
mod secrets;
mod session;
mod tls;
