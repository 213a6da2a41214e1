//! One frame: the header, the panes or an overlay, and the footer. Only this module reads the whole state.

mod flow;
mod footer;
mod frame;
mod header;
mod hints;
mod linked_panes;
mod other_panes;
mod overlays;
mod problem;
pub mod title_line;

pub use frame::draw;
pub use hints::hint_line;
