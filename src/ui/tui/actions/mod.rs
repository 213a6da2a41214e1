//! What each event does to the state.

mod dispatch;
mod moving;
mod perform;
mod typing;

pub use dispatch::{handle, on_signal};
pub use perform::LoopCommand;
