//! Which panes are on screen, and where.

use ratatui::layout::{Constraint, Layout, Rect, Size};
use strum::VariantArray;

pub const SMALLEST: Size = Size::new(60, 16);
/// From this size the four linked panes share the screen. Below it they are tabs.
const GRID: Size = Size::new(100, 30);
/// From this height Small files and Findings join them.
const HEIGHT_FOR_THREE_ROWS: u16 = 50;
const BORDER_ROWS: u16 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, VariantArray)]
pub enum Pane {
    Files,
    Chunks,
    Allocation,
    Partitions,
    SmallFiles,
    Findings,
    Readers,
    Tune,
}

impl Pane {
    pub fn name(self) -> &'static str {
        match self {
            Self::Files => "Files",
            Self::Chunks => "Chunks",
            Self::Allocation => "Allocation",
            Self::Partitions => "Partitions",
            Self::SmallFiles => "Small files",
            Self::Findings => "Findings",
            Self::Readers => "Readers",
            Self::Tune => "Tune",
        }
    }

    /// The key that opens it.
    pub fn number(self) -> usize {
        self as usize + 1
    }

    /// `[1] Files`. The brackets keep the key from reading as a count.
    pub fn label(self) -> String {
        format!("[{}] {}", self.number(), self.name())
    }

    /// Whether it is one of the four that share a selection.
    pub fn is_linked(self) -> bool {
        self <= Self::Partitions
    }
}

/// One row of the grid: two panes side by side.
struct GridRow {
    /// Its height, relative to the other rows'.
    weight: u16,
    left_percent: u16,
}

/// The picture in pane 3 and the charts in pane 5 need more room than their neighbours.
const GRID_ROWS: [GridRow; 3] = [
    GridRow {
        weight: 4,
        left_percent: 47,
    },
    GridRow {
        weight: 5,
        left_percent: 60,
    },
    GridRow {
        weight: 5,
        left_percent: 60,
    },
];

/// How much the linked panes have to show.
#[derive(Clone, Copy)]
pub enum Contents {
    Full,
    /// No file is split, so pane 2 needs only these rows inside its border.
    WholeFiles {
        chunk_rows: u16,
    },
    /// Panes 3 and 4 have one line each.
    NoPlan,
}

pub struct PaneArea {
    pub pane: Pane,
    pub area: Rect,
}

pub fn visible(screen: Size, focus: Pane, is_zoomed: bool) -> &'static [Pane] {
    let shared = if is_zoomed || screen.width < GRID.width || screen.height < GRID.height {
        &[]
    } else if screen.height < HEIGHT_FOR_THREE_ROWS {
        &Pane::VARIANTS[..4]
    } else {
        &Pane::VARIANTS[..6]
    };
    if shared.contains(&focus) {
        shared
    } else {
        std::slice::from_ref(&Pane::VARIANTS[focus as usize])
    }
}

pub fn arrange(body: Rect, panes: &[Pane], contents: Contents) -> Vec<PaneArea> {
    if let &[pane] = panes {
        return vec![PaneArea { pane, area: body }];
    }
    let rows = &GRID_ROWS[..panes.len() / 2];
    let heights = rows.iter().map(|row| Constraint::Fill(row.weight));
    let mut areas = vec![];
    for (row, &area) in rows.iter().zip(&*Layout::vertical(heights).split(body)) {
        let left = Constraint::Percentage(row.left_percent);
        areas.extend_from_slice(&Layout::horizontal([left, Constraint::Fill(1)]).split(area));
    }
    if let [files, chunks, allocation, partitions, ..] = &mut areas[..] {
        share_out(contents, [files, allocation], [chunks, partitions]);
    }
    let placed = panes.iter().zip(areas);
    placed
        .map(|(&pane, area)| PaneArea { pane, area })
        .collect()
}

/// Gives the room that a pane does not need to the one above or below it. Each column is given from the top down.
fn share_out(contents: Contents, left: [&mut Rect; 2], right: [&mut Rect; 2]) {
    let [files, allocation] = &left;
    let heights = match contents {
        Contents::Full => return,
        Contents::WholeFiles { chunk_rows } => {
            [files.height, files.height.min(chunk_rows + BORDER_ROWS)]
        }
        Contents::NoPlan => [(files.height + allocation.height).saturating_sub(1 + BORDER_ROWS); 2],
    };
    for ([upper, lower], height) in [left, right].into_iter().zip(heights) {
        let column = Rect {
            y: upper.y,
            height: upper.height + lower.height,
            ..*lower
        };
        [*upper, *lower] =
            Layout::vertical([Constraint::Length(height), Constraint::Fill(1)]).areas(column);
    }
}
