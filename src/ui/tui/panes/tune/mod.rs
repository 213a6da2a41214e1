//! Pane 8: the result against the selected setting, the advice, and the pinned plan.

mod charts;
mod pane;

pub use pane::{HELP, Props, draw};
