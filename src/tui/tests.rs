//! The explorer on a screen in memory.
