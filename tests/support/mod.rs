//! Real folders, the real binary and a real terminal, for the tests and the benchmark.

#[allow(
    dead_code,
    unused_imports,
    reason = "the tests and the benchmark each use a part"
)]
pub mod cloud;
pub mod columnar;
mod process;
mod scratch;
pub mod terminal;

use serde_json::Value;

pub use process::{BINARY, Run, send_signal, wait_for, words};
pub use scratch::Scratch;

pub const MIB: u64 = 1 << 20;

pub fn items(array: &Value) -> &[Value] {
    array.as_array().unwrap()
}

/// Each plan's partition count; `None` where it fails.
pub fn counts(report: &Value) -> Vec<Option<u64>> {
    items(&report["plans"])
        .iter()
        .map(|plan| plan["partition_count"].as_u64())
        .collect()
}
