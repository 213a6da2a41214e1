//! Event logs that real Spark wrote for `tests/conformance/jobs`, with their files made again as sparse ones.

mod causes;
mod damage;
mod explorer;
mod finding_files;
mod formats;
mod incomplete;
pub mod invented;
mod samples;
mod seconds;
mod secrets;
mod starting;
mod verdicts;
pub mod whole_job;
mod zipped;
