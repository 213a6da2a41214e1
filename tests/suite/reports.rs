//! `splitscope plan` and `splitscope watch`: what they take, and what they print.

mod arguments;
mod cores;
mod filters;
mod formats;
mod readers;
mod rows;
mod text;
mod trials;
mod watch;
