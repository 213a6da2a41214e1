//! The one table of keys. It drives dispatch, the footer and the help, and a test holds the manual against it.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::layout::Pane;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    Lines(isize),
    Pages(isize),
    First,
    Last,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Step { up: bool },
    Jump { up: bool },
    SelectSetting(isize),
    TypeValue,
    Reset,
    ResetAll,
    Reader(isize),
    ToggleCluster,
    ToggleRecursion,
    SmallSize { up: bool },
    Focus(Pane),
    NextPane(isize),
    Move(Motion),
    Zoom,
    Filter,
    Sort,
    Window,
    Records,
    Ask,
    Apply,
    Pin,
    Snippet,
    Freeze,
    Back,
    Help,
    Repaint,
    Suspend,
    Quit,
}

#[derive(Clone, Copy, PartialEq)]
enum Press {
    Key(KeyCode),
    Control(char),
}

pub struct Binding {
    /// As the help spells them.
    pub keys: &'static str,
    pub help: &'static str,
    /// The footer's short form, and the panes whose footer has it; none stands for all.
    pub hint: Option<(&'static str, &'static [Pane])>,
    presses: &'static [(Press, Action)],
}

const fn letter(c: char) -> Press {
    Press::Key(KeyCode::Char(c))
}

const fn bind(
    keys: &'static str,
    help: &'static str,
    presses: &'static [(Press, Action)],
) -> Binding {
    Binding {
        keys,
        help,
        hint: None,
        presses,
    }
}

impl Binding {
    const fn hint(self, text: &'static str, panes: &'static [Pane]) -> Self {
        Self {
            hint: Some((text, panes)),
            ..self
        }
    }
}

#[rustfmt::skip]
pub static BINDINGS: &[Binding] = {
    use Action::*;
    use KeyCode::{BackTab, Down, End, Enter, Esc, Home, Left, PageDown, PageUp, Right, Tab, Up};
    use Motion::{First, Last, Lines, Pages};
    use Press::{Control, Key};
    &[
        bind("+ -", "Step the selected setting", &[(letter('+'), Step { up: true }), (letter('='), Step { up: true }), (letter('-'), Step { up: false })]).hint("+/- adjust", &[]),
        bind("← → h l", "Select a setting", &[(Key(Left), SelectSetting(-1)), (Key(Right), SelectSetting(1)), (letter('h'), SelectSetting(-1)), (letter('l'), SelectSetting(1))]).hint("←/→ setting", &[]),
        bind("Enter", "Type its value", &[(Key(Enter), TypeValue)]).hint("Enter type", &[Pane::Chunks, Pane::Allocation]),
        bind("x X", "Reset it, or all settings", &[(letter('x'), Reset), (letter('X'), ResetAll)]),
        bind("[ ]", "Jump to the previous or next value that changes the count", &[(letter('['), Jump { up: false }), (letter(']'), Jump { up: true })]).hint("[] jump", &[Pane::Tune]),
        bind("r R", "Next or previous reader", &[(letter('r'), Reader(1)), (letter('R'), Reader(-1))]).hint("r reader", &[]),
        bind("n", "Simulate a cluster, or stop", &[(letter('n'), ToggleCluster)]).hint("n cluster", &[Pane::Chunks, Pane::Allocation]),
        bind("d", "Descend into subfolders, or stop", &[(letter('d'), ToggleRecursion)]),
        bind("Tab Shift-Tab", "Next or previous pane", &[(Key(Tab), NextPane(1)), (Key(BackTab), NextPane(-1))]).hint("Tab pane", &[]),
        bind("1 2 3 4", "Files, Chunks, Allocation, Partitions", &[(letter('1'), Focus(Pane::Files)), (letter('2'), Focus(Pane::Chunks)), (letter('3'), Focus(Pane::Allocation)), (letter('4'), Focus(Pane::Partitions))]),
        bind("5 m", "Small files", &[(letter('5'), Focus(Pane::SmallFiles)), (letter('m'), Focus(Pane::SmallFiles))]),
        bind("6 f", "Findings", &[(letter('6'), Focus(Pane::Findings)), (letter('f'), Focus(Pane::Findings))]),
        bind("7 c", "Compare all readers", &[(letter('7'), Focus(Pane::Readers)), (letter('c'), Focus(Pane::Readers))]),
        bind("8 t", "Tune: sweep the selected setting", &[(letter('8'), Focus(Pane::Tune)), (letter('t'), Focus(Pane::Tune))]),
        bind("↑ ↓ k j", "Move", &[(Key(Up), Move(Lines(-1))), (Key(Down), Move(Lines(1))), (letter('k'), Move(Lines(-1))), (letter('j'), Move(Lines(1)))]),
        bind("PgUp PgDn Ctrl-U Ctrl-D", "Move by a page", &[(Key(PageUp), Move(Pages(-1))), (Key(PageDown), Move(Pages(1))), (Control('u'), Move(Pages(-1))), (Control('d'), Move(Pages(1)))]),
        bind("Home End g G", "Move to the first or last row", &[(Key(Home), Move(First)), (Key(End), Move(Last)), (letter('g'), Move(First)), (letter('G'), Move(Last))]),
        bind("/", "Filter the files by text or glob", &[(letter('/'), Filter)]).hint("/ filter", &[Pane::Files]),
        bind("s", "Sort the files, or rank the folders", &[(letter('s'), Sort)]).hint("s sort", &[Pane::Files, Pane::SmallFiles]),
        bind("< >", "Halve or double what counts as small", &[(letter('<'), SmallSize { up: false }), (letter('>'), SmallSize { up: true })]).hint("</> small", &[Pane::SmallFiles]),
        bind("w", "Change the time that the history covers", &[(letter('w'), Window)]).hint("w time", &[Pane::SmallFiles]),
        bind("L", "Count the lines of each textFile partition, or stop", &[(letter('L'), Records)]).hint("L lines", &[Pane::Partitions]),
        bind("a", "Ask for a count or a size of partitions", &[(letter('a'), Ask)]).hint("a advice", &[Pane::Tune, Pane::Partitions]),
        bind("A", "Apply the advice", &[(letter('A'), Apply)]),
        bind("p", "Pin the plan to compare with, or unpin it", &[(letter('p'), Pin)]).hint("p pin", &[Pane::Tune]),
        bind("y", "Show the code and copy it; again for the next language", &[(letter('y'), Snippet)]).hint("y code", &[Pane::Tune]),
        bind("z", "Zoom the pane", &[(letter('z'), Zoom)]).hint("z zoom", &[]),
        bind("Space", "Freeze the files, or thaw", &[(letter(' '), Freeze)]).hint("Space freeze", &[]),
        bind("Esc", "Close, clear the filter, or go back", &[(Key(Esc), Back)]),
        bind("?", "This help", &[(letter('?'), Help)]),
        bind("Ctrl-L", "Repaint", &[(Control('l'), Repaint)]),
        bind("Ctrl-Z", "Suspend", &[(Control('z'), Suspend)]),
        bind("q Ctrl-C", "Quit, and print the command that repeats the answer", &[(letter('q'), Quit), (Control('c'), Quit)]),
    ]
};

pub fn action_for(key: KeyEvent) -> Option<Action> {
    let press = match key.code {
        KeyCode::Char(c) if key.modifiers.contains(KeyModifiers::CONTROL) => Press::Control(c),
        code => Press::Key(code),
    };
    BINDINGS
        .iter()
        .flat_map(|binding| binding.presses)
        .find(|(bound, _)| *bound == press)
        .map(|&(_, action)| action)
}

/// The keys and what they do, as the help shows them.
pub fn key_table() -> impl Iterator<Item = (&'static str, &'static str)> {
    BINDINGS.iter().map(|binding| (binding.keys, binding.help))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_is_bound_twice() {
        let presses: Vec<Press> = BINDINGS
            .iter()
            .flat_map(|binding| binding.presses)
            .map(|&(press, _)| press)
            .collect();
        assert!(
            presses
                .iter()
                .enumerate()
                .all(|(index, press)| !presses[..index].contains(press))
        );
    }
}
