//! The explorer. Its thread only handles events and draws. Scanning and planning happen on others.
//!
//! `keys` turns a key into an `action`, and `actions` applies that to the `state`. `screen` then hands each of the
//! `panes` what it shows.

mod action;
mod actions;
mod cursor;
mod event;
mod event_loop;
mod keys;
mod launch;
mod layout;
mod panes;
mod screen;
mod state;
mod terminal;
#[cfg(test)]
mod tests;
mod theme;
mod widgets;

pub use event_loop::explore;
pub use keys::key_table;
pub use launch::{LastAnswer, Launch, Opening};
pub use theme::Theme;
