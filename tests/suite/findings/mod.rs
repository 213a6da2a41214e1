//! Each finding, raised and not raised. Every claim that a job fails was seen on Spark.

mod asking;
mod job_fails;
mod left_out;
mod misread;
mod report;
mod settings;
mod tables;
