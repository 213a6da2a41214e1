//! What the pictures of the steps are drawn from.

use ratatui::style::Style;
use ratatui::text::Span;

use super::bar::{Fill, Stretch};
use super::chart::{Margins, Row};
use crate::answer::stepping::{Position, Stepping};
use crate::spark::files::InputTree;
use crate::spark::plan::{Chunk, Plan};
use crate::spark::settings::Settings;
use crate::support::text::size;
use crate::ui::tui::theme::Theme;

pub struct Props<'a> {
    pub tree: &'a InputTree,
    pub settings: &'a Settings,
    pub plan: &'a Plan,
    /// Prepared from `plan`.
    pub stepping: &'a Stepping,
    /// How many steps have been taken. At 0 the picture shows the rule.
    pub at: usize,
    pub theme: Theme,
}

/// A reader's picture. It has the same number of rows at every step, so the caption below it stays in place.
pub struct Picture {
    pub rows: Vec<Row>,
    pub margins: Margins,
}

impl<'a> Props<'a> {
    pub(super) fn position(&self) -> Position<'a> {
        Position::new(self.plan, self.at)
    }

    /// A chunk as a stretch that bears its file's name.
    pub(super) fn stretch(&self, chunk: Chunk, fill: Fill, style: Style) -> Stretch {
        let name = self.tree.listing.name(self.plan.file(chunk));
        Stretch::new(chunk.length, fill, style).named(name, size(chunk.length))
    }

    /// A partition's data, told apart by chunk where there are few enough for a bar of this width.
    pub(super) fn contents(&self, partition: usize, width: u16) -> Vec<Stretch> {
        let style = self.theme.partition(partition);
        let chunks = self.plan.chunks(partition);
        if chunks.len() > usize::from(width) {
            return vec![Stretch::new(
                self.plan.sizes()[partition],
                Fill::Solid,
                style,
            )];
        }
        chunks
            .map(|chunk| self.stretch(chunk, Fill::Solid, style))
            .collect()
    }

    /// The note of the row that has just made a partition.
    pub(super) fn arrow_to(&self, partition: usize) -> Span<'static> {
        let style = self.theme.partition(partition).bold();
        Span::styled(format!("→ P{partition}"), style)
    }

    pub(super) fn faint(&self, text: impl Into<String>) -> Span<'static> {
        Span::styled(text.into(), self.theme.faint())
    }
}
