//! A job: the list of its steps, and a scan's real tasks beside the predicted ones.

pub mod beside;
pub mod list;
mod real_tasks;
