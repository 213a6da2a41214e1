//! What each event does to the state.

mod dispatch;
mod mouse;
mod moving;
mod perform;
mod typing;

pub use dispatch::handle;
pub use perform::LoopCommand;
