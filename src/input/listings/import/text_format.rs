//! What the formats with one entry a line have in common.

use anyhow::Result;

use super::draft::Draft;
use super::lines::Line;
use crate::spark::files::Listing;

#[derive(Clone, Copy, PartialEq)]
pub enum LineUse {
    Read,
    /// The format's tool does not print such a line.
    Foreign,
}

pub trait TextFormat {
    /// The command that prints it.
    fn command(&self) -> &'static str;

    /// A line that starts like an entry must be read or refused.
    fn read_line(&mut self, line: &Line, draft: &mut Draft) -> Result<LineUse>;

    fn finish(self: Box<Self>, draft: Draft) -> Result<Listing>;
}
