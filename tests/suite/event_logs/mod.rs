//! Event logs that real Spark wrote for `tests/conformance/jobs`, with their files made again as sparse ones.

mod damage;
mod explorer;
mod formats;
mod incomplete;
mod samples;
mod secrets;
mod starting;
mod verdicts;
