//! Each finding, raised and not raised. Every claim that a job fails was seen on Spark.

mod asking;
mod job_fails;
mod left_out;
mod misread;
mod report;
mod rows;
mod settings;
mod tables;
mod where_clause;
