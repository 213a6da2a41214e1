//! `splitscope plan` and `splitscope watch`: what they take, and what they print.

mod arguments;
mod cores;
mod failures;
mod filters;
mod first_bytes;
mod formats;
mod markdown;
mod preparation;
mod readers;
mod rows;
mod text;
mod trials;
mod unplanned_tables;
mod watch;
