//! The stores and their credentials. Every server here is on loopback, and every key is invented.

pub mod contract;
mod credentials;
mod data_lake;
mod failures;
mod proxies;
mod reasons;
mod secrets;
mod session;
mod tls;
