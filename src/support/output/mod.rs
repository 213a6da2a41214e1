//! The one way out of the program, which lets no secret pass.
//!
//! `secrets` knows a secret by its form, and `streams` takes each out of what is written. Clippy refuses every other
//! way to standard output and standard error.

mod secrets;
mod status_line;
mod streams;

pub use secrets::{REDACTED, is_secret_name, secrets_in, without_secrets};
pub use status_line::with_status_line;
pub use streams::{are_streams_joined, is_stdout_terminal, scrubbed, stderr, stdout};
