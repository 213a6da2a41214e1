//! Everything that reaches the explorer comes through one channel.

use crate::source::Update;

pub enum Event {
    Input(crossterm::event::Event),
    Signal(i32),
    Files(Update),
    /// A background job has ended, and its result can be collected.
    JobEnded,
}
