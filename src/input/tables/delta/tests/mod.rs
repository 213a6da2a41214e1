//! The reader on logs that are held in memory, so that a test can cut them, and count what is read.

mod damage;
mod following;
mod memory;
mod pages;
mod versions;
