//! `splitscope plan` and `splitscope watch`: what they take, and what they print.

mod arguments;
mod cores;
mod formats;
mod readers;
mod text;
mod trials;
mod watch;
