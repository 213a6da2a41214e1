//! The reader on logs that are held in memory, so that a test can cut them, and count what is read.

mod damage;
mod following;
pub(super) mod memory;
mod pages;
mod versions;
