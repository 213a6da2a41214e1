//! Everything that reaches the explorer comes through one channel.

use crate::input::Update;
use crate::support::platform::Signal;

pub enum Event {
    Input(crossterm::event::Event),
    Signal(Signal),
    Files(Update),
    /// Some background work has ended, and its result can be collected.
    WorkEnded,
}
