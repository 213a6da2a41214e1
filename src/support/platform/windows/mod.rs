//! Windows, through `std` alone.

pub mod files;
pub mod paths;
pub mod process;
pub mod watching;
