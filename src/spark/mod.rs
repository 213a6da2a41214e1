//! What Spark does. All of it is pure: no I/O, and no clock.

pub mod cluster;
pub mod files;
pub mod murmur3;
pub mod plan;
pub mod settings;
pub mod sql;
