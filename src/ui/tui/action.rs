//! What a key asks for.

use super::cursor::Motion;
use super::layout::Pane;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Previous,
    Next,
}

impl Direction {
    /// Whether a step in this direction raises a value.
    pub fn is_up(self) -> bool {
        self == Self::Next
    }

    /// The neighbour of `current` in a ring.
    pub fn neighbour<T: Copy + PartialEq>(self, ring: &[T], current: T) -> T {
        let place = ring.iter().position(|&item| item == current).unwrap_or(0);
        let offset = match self {
            Self::Previous => ring.len() - 1,
            Self::Next => 1,
        };
        ring[(place + offset) % ring.len()]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Adjust(Direction),
    Jump(Direction),
    SelectSetting(Direction),
    /// Opens the selected row if it is one that opens, and otherwise asks for the selected setting's value.
    Enter,
    Reset,
    ResetAll,
    AllSettings,
    ChooseReader(Direction),
    ToggleCluster,
    ToggleRecursion,
    AdjustSmallSize(Direction),
    Focus(Pane),
    FocusNeighbour(Direction),
    Move(Motion),
    Play,
    ToggleLog,
    Zoom,
    Filter,
    Sort,
    NextTimeSpan,
    CountRows,
    EditClause,
    ForecastWrite,
    AskForGoal,
    ApplyAdvice,
    Pin,
    Snippet,
    RealTasks,
    PickScan,
    Freeze,
    Back,
    Help,
    Repaint,
    Suspend,
    Quit,
}
