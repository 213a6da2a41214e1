//! Which panes are on screen, and where.

use ratatui::layout::{Constraint, Layout, Rect, Size};

pub const SMALLEST: Size = Size::new(60, 16);
/// From this size the four linked panes share the screen; below it they are tabs.
const GRID: Size = Size::new(100, 24);
/// From this height Small files and Findings join them.
const THREE_ROWS: u16 = 50;

#[derive(Clone, Copy, Debug, PartialEq)]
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
    pub const ALL: [Self; 8] = [
        Self::Files,
        Self::Chunks,
        Self::Allocation,
        Self::Partitions,
        Self::SmallFiles,
        Self::Findings,
        Self::Readers,
        Self::Tune,
    ];

    pub fn name(self) -> &'static str {
        [
            "Files",
            "Chunks",
            "Allocation",
            "Partitions",
            "Small files",
            "Findings",
            "Readers",
            "Tune",
        ][self as usize]
    }

    pub fn number(self) -> usize {
        self as usize + 1
    }
}

pub fn visible(screen: Size, focus: Pane, is_zoomed: bool) -> &'static [Pane] {
    let shared = match screen {
        Size { width, height } if is_zoomed || width < GRID.width || height < GRID.height => 0,
        Size {
            height: THREE_ROWS..,
            ..
        } => 6,
        _ => 4,
    };
    if (focus as usize) < shared {
        &Pane::ALL[..shared]
    } else {
        &Pane::ALL[focus as usize..][..1]
    }
}

pub fn arrange(body: Rect, panes: &[Pane]) -> Vec<(Pane, Rect)> {
    if let [only] = panes {
        return vec![(*only, body)];
    }
    let rows = Layout::vertical(
        [4, 5, 6]
            .map(Constraint::Fill)
            .into_iter()
            .take(panes.len() / 2),
    )
    .split(body);
    let place = |(index, &pane): (usize, &Pane)| {
        let left = if index < 4 { 47 } else { 62 };
        (
            pane,
            Layout::horizontal([Constraint::Percentage(left), Constraint::Fill(1)])
                .split(rows[index / 2])[index % 2],
        )
    };
    panes.iter().enumerate().map(place).collect()
}
