//! Tables in a catalog: what Spark makes of them, and what is said of them. No server is needed.

mod clauses;
mod described;
mod findings;
mod recorded;
mod tuning;
