//! A job's scans: the list to pick from, and the real tasks beside the predicted ones.

pub mod beside;
pub mod list;
mod real_tasks;
