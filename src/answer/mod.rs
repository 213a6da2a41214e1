//! What we conclude from plans: their explanation, findings, advice, small files, and verdicts on a job.

pub mod analysis;
pub mod explanation;
pub mod findings;
pub mod job;
pub mod lake;
pub mod small_files;
pub mod stepping;
pub mod tune;
