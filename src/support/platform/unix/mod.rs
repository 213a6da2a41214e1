//! Linux, macOS and the other Unix systems.

pub mod files;
pub mod paths;
pub mod process;
pub mod watching;
