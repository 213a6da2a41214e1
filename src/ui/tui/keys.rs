//! The one table of keys. It drives dispatch and the help, and a test holds the manual against it.

use crossterm::event::KeyCode::{
    BackTab, Char, Down, End, Enter, Esc, Home, Left, PageDown, PageUp, Right, Tab, Up,
};
use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::action::Action;
use super::action::Direction::{Next, Previous};
use super::cursor::Motion;
use super::layout::Pane;

struct Binding {
    code: KeyCode,
    needs_control: bool,
    action: Action,
}

const fn on(code: KeyCode, action: Action) -> Binding {
    Binding {
        code,
        needs_control: false,
        action,
    }
}

const fn on_control(letter: char, action: Action) -> Binding {
    Binding {
        code: Char(letter),
        needs_control: true,
        action,
    }
}

/// One line of the help.
pub struct KeyGroup {
    /// As the help spells them.
    pub keys: &'static str,
    pub help: &'static str,
    bindings: &'static [Binding],
}

const fn group(keys: &'static str, help: &'static str, bindings: &'static [Binding]) -> KeyGroup {
    KeyGroup {
        keys,
        help,
        bindings,
    }
}

pub static KEY_GROUPS: &[KeyGroup] = &[
    group(
        "+ -",
        "Raise or lower the selected setting",
        &[
            on(Char('+'), Action::Adjust(Next)),
            on(Char('='), Action::Adjust(Next)),
            on(Char('-'), Action::Adjust(Previous)),
        ],
    ),
    group(
        "← → h l",
        "Select a setting",
        &[
            on(Left, Action::SelectSetting(Previous)),
            on(Right, Action::SelectSetting(Next)),
            on(Char('h'), Action::SelectSetting(Previous)),
            on(Char('l'), Action::SelectSetting(Next)),
        ],
    ),
    group(
        "Enter",
        "Type its value, or open a log row or the folded files",
        &[on(Enter, Action::Enter)],
    ),
    group(
        "x X",
        "Reset it, or all settings",
        &[
            on(Char('x'), Action::Reset),
            on(Char('X'), Action::ResetAll),
        ],
    ),
    group(
        "[ ]",
        "Jump to the previous or next value that changes the count",
        &[
            on(Char('['), Action::Jump(Previous)),
            on(Char(']'), Action::Jump(Next)),
        ],
    ),
    group(
        "o",
        "Show all settings",
        &[on(Char('o'), Action::AllSettings)],
    ),
    group(
        "r R",
        "Next or previous reader",
        &[
            on(Char('r'), Action::ChooseReader(Next)),
            on(Char('R'), Action::ChooseReader(Previous)),
        ],
    ),
    group(
        "n",
        "Simulate a cluster, or stop",
        &[on(Char('n'), Action::ToggleCluster)],
    ),
    group(
        "d",
        "Descend into subfolders, or stop",
        &[on(Char('d'), Action::ToggleRecursion)],
    ),
    group(
        "W",
        "Type a where clause, which prunes key=value folders",
        &[on(Char('W'), Action::EditClause)],
    ),
    group(
        "b",
        "Forecast the files that write.partitionBy would make",
        &[on(Char('b'), Action::ForecastWrite)],
    ),
    group(
        "Tab Shift-Tab",
        "Next or previous pane",
        &[
            on(Tab, Action::FocusNeighbour(Next)),
            on(BackTab, Action::FocusNeighbour(Previous)),
        ],
    ),
    group(
        "1 2 3 4",
        "Files, Chunks, Allocation, Partitions",
        &[
            on(Char('1'), Action::Focus(Pane::Files)),
            on(Char('2'), Action::Focus(Pane::Chunks)),
            on(Char('3'), Action::Focus(Pane::Allocation)),
            on(Char('4'), Action::Focus(Pane::Partitions)),
        ],
    ),
    group(
        "5 m",
        "Small files",
        &[
            on(Char('5'), Action::Focus(Pane::SmallFiles)),
            on(Char('m'), Action::Focus(Pane::SmallFiles)),
        ],
    ),
    group(
        "6 f",
        "Findings",
        &[
            on(Char('6'), Action::Focus(Pane::Findings)),
            on(Char('f'), Action::Focus(Pane::Findings)),
        ],
    ),
    group(
        "7 c",
        "Compare all readers",
        &[
            on(Char('7'), Action::Focus(Pane::Readers)),
            on(Char('c'), Action::Focus(Pane::Readers)),
        ],
    ),
    group(
        "8 t",
        "Tune: chart the selected setting",
        &[
            on(Char('8'), Action::Focus(Pane::Tune)),
            on(Char('t'), Action::Focus(Pane::Tune)),
        ],
    ),
    group(
        "e E",
        "Show the event log's real tasks, or pick another scan",
        &[
            on(Char('e'), Action::RealTasks),
            on(Char('E'), Action::PickScan),
        ],
    ),
    group(
        "↑ ↓ k j",
        "Move by a row, or in pane 3 by a step",
        &[
            on(Up, Action::Move(Motion::Lines(-1))),
            on(Down, Action::Move(Motion::Lines(1))),
            on(Char('k'), Action::Move(Motion::Lines(-1))),
            on(Char('j'), Action::Move(Motion::Lines(1))),
        ],
    ),
    group(
        "PgUp PgDn Ctrl-U Ctrl-D",
        "Move by a page",
        &[
            on(PageUp, Action::Move(Motion::Pages(-1))),
            on(PageDown, Action::Move(Motion::Pages(1))),
            on_control('u', Action::Move(Motion::Pages(-1))),
            on_control('d', Action::Move(Motion::Pages(1))),
        ],
    ),
    group(
        "Home End g G",
        "Move to the start or the end",
        &[
            on(Home, Action::Move(Motion::First)),
            on(End, Action::Move(Motion::Last)),
            on(Char('g'), Action::Move(Motion::First)),
            on(Char('G'), Action::Move(Motion::Last)),
        ],
    ),
    group(
        "P",
        "Play the steps, or pause",
        &[on(Char('P'), Action::Play)],
    ),
    group(
        "v",
        "View the steps as a log, or as a picture",
        &[on(Char('v'), Action::ToggleLog)],
    ),
    group(
        "/",
        "Filter the files by text or glob",
        &[on(Char('/'), Action::Filter)],
    ),
    group(
        "s",
        "Sort the files, or rank the folders",
        &[on(Char('s'), Action::Sort)],
    ),
    group(
        "< >",
        "Halve or double what counts as small",
        &[
            on(Char('<'), Action::AdjustSmallSize(Previous)),
            on(Char('>'), Action::AdjustSmallSize(Next)),
        ],
    ),
    group(
        "w",
        "Change the time that the history covers",
        &[on(Char('w'), Action::NextTimeSpan)],
    ),
    group(
        "L",
        "Count the rows of each partition, or stop",
        &[on(Char('L'), Action::CountRows)],
    ),
    group(
        "a",
        "Ask for a count of partitions, a size, or rows in each",
        &[on(Char('a'), Action::AskForGoal)],
    ),
    group(
        "A",
        "Apply the advice",
        &[on(Char('A'), Action::ApplyAdvice)],
    ),
    group(
        "p",
        "Pin the plan to compare with, or unpin it",
        &[on(Char('p'), Action::Pin)],
    ),
    group(
        "y",
        "Show and copy the code (in pane 5, to compact); again for the next language",
        &[on(Char('y'), Action::Snippet)],
    ),
    group(
        "z",
        "Zoom the pane; in pane 4, show the tasks on the cores",
        &[on(Char('z'), Action::Zoom)],
    ),
    group(
        "Space",
        "Freeze the files, or thaw",
        &[on(Char(' '), Action::Freeze)],
    ),
    group(
        "Esc",
        "Close, clear the filter, or go back",
        &[on(Esc, Action::Back)],
    ),
    group(
        "?",
        "Explain the pane, and list the keys",
        &[on(Char('?'), Action::Help)],
    ),
    group("Ctrl-L", "Repaint", &[on_control('l', Action::Repaint)]),
    group("Ctrl-Z", "Suspend", &[on_control('z', Action::Suspend)]),
    group(
        "q Ctrl-C",
        "Quit, and print the command that repeats the answer",
        &[on(Char('q'), Action::Quit), on_control('c', Action::Quit)],
    ),
];

fn bindings() -> impl Iterator<Item = &'static Binding> {
    KEY_GROUPS.iter().flat_map(|group| group.bindings)
}

pub fn action_for(key: KeyEvent) -> Option<Action> {
    let is_letter = matches!(key.code, Char(_));
    let has_control = is_letter && key.modifiers.contains(KeyModifiers::CONTROL);
    bindings()
        .find(|binding| binding.code == key.code && binding.needs_control == has_control)
        .map(|binding| binding.action)
}

/// The keys and what they do, as the help shows them.
pub fn key_table() -> impl Iterator<Item = (&'static str, &'static str)> {
    KEY_GROUPS.iter().map(|group| (group.keys, group.help))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn no_key_is_bound_twice() {
        let mut seen = HashSet::new();
        for binding in bindings() {
            let is_new = seen.insert((binding.code, binding.needs_control));
            assert!(is_new, "{}", binding.code);
        }
    }
}
