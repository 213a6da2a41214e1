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
mod lake;
mod launch;
mod layout;
mod panes;
mod picker;
mod screen;
mod session;
mod state;
mod terminal;
#[cfg(test)]
mod tests;
mod theme;
mod widgets;

pub use event_loop::{explore, explore_job, explore_lake};
pub use keys::key_table;
pub use lake::LakeLaunch;
pub use launch::{JobLaunch, LastAnswer, Launch, OpenedScan, Opening};
pub use theme::Theme;
