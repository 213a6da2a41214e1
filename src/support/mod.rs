//! Small helpers for any layer, which know nothing of Spark.

pub mod cancel;
pub mod clock;
pub(crate) mod ids;
pub(crate) mod memo;
pub(crate) mod output;
pub(crate) mod panics;
pub(crate) mod platform;
pub mod text;
