//! The explorer on a screen in memory: real state, real planning, and no terminal or folder.

mod driver;
mod header;
mod panes;
mod stepping;
