//! Pane 8: the result against the selected setting, the advice, and the pinned plan.

mod charts;
mod pane;
mod pinned;

pub use pane::{HELP, Props, draw};
