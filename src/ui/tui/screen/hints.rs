//! The last line: the keys that are of most use now.

use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use crate::input::rows::CountMode;
use crate::ui::tui::layout::Pane;
use crate::ui::tui::state::{Explorer, Overlay};
use crate::ui::tui::theme::Theme;

#[derive(Clone, Copy)]
struct Hint {
    keys: &'static str,
    meaning: &'static str,
}

const fn hint(keys: &'static str, meaning: &'static str) -> Hint {
    Hint { keys, meaning }
}

impl Hint {
    fn width(self) -> usize {
        self.keys.width() + self.meaning.width() + 3
    }
}

const ADJUST: Hint = hint("+/-", "adjust");
const ADVICE: Hint = hint("a", "advice");
const READER: Hint = hint("r", "reader");
const SCROLL: Hint = hint("↑/↓", "scroll");
const CLOSE: Hint = hint("Esc", "close");
const SETTING: Hint = hint("←/→", "setting");
/// More than this are not read. `?` lists all keys.
const MOST_HINTS: usize = 5;
const ALWAYS: [Hint; 2] = [hint("?", "help"), hint("q", "quit")];

pub fn line(explorer: &Explorer, width: usize) -> Line<'static> {
    let mut room = width.saturating_sub(ALWAYS.map(Hint::width).iter().sum());
    let mut shown: Vec<Hint> = vec![];
    for hint in wanted(explorer) {
        if hint.width() <= room && shown.len() < MOST_HINTS {
            room -= hint.width();
            shown.push(hint);
        }
    }
    let hints = shown.into_iter().chain(ALWAYS);
    hint_line(hints.map(|hint| (hint.keys, hint.meaning)), explorer.theme)
}

/// Each hint is some keys, and what they do.
pub fn hint_line<'a>(
    hints: impl IntoIterator<Item = (&'a str, &'a str)>,
    theme: Theme,
) -> Line<'static> {
    let mut line = Line::default();
    for (keys, meaning) in hints {
        line.push_span(Span::styled(format!(" {keys}"), Style::new().bold()));
        line.push_span(Span::styled(format!(" {meaning} "), theme.faint()));
    }
    line
}

/// The most useful first.
fn wanted(explorer: &Explorer) -> Vec<Hint> {
    match explorer.view.overlay {
        Some(Overlay::Help | Overlay::CompactionCode) => vec![SCROLL, CLOSE],
        Some(Overlay::Snippet(_)) => vec![hint("y", "next language"), SCROLL, CLOSE],
        Some(Overlay::RealTasks) => {
            vec![ADJUST, SETTING, hint("E", "other scan"), CLOSE]
        }
        Some(Overlay::WriteForecast) => vec![hint("b", "other keys"), ADJUST, CLOSE, SCROLL],
        Some(Overlay::AllSettings) => {
            vec![
                hint("↑/↓", "select"),
                ADJUST,
                hint("Enter", "type"),
                CLOSE,
                hint("x", "reset"),
            ]
        }
        None => {
            let mut hints = for_pane(explorer);
            if explorer.scan.is_some() {
                hints.insert(0, hint("e", "real tasks"));
            }
            if explorer.is_in_lake {
                hints.insert(0, hint("Esc", "back"));
            }
            // A table has only one reader.
            if explorer.feed.listing().info.table.is_some() {
                hints.retain(|hint| hint.meaning != READER.meaning);
            }
            hints
        }
    }
}

fn for_partitions(explorer: &Explorer) -> Vec<Hint> {
    let zoom = if explorer.view.is_zoomed {
        "back"
    } else {
        "zoom, with timeline"
    };
    let mut hints = vec![hint("z", zoom)];
    let reader = explorer.choices.reader;
    let counter = explorer.feed.counter();
    let can_count = |count_mode| counter.contents.check_can_count(reader, count_mode).is_ok();
    if can_count(CountMode::Everything) && !can_count(counter.count_mode) {
        hints.push(hint("L", "count rows"));
    } else if reader.records().are_columnar() && counter.contents.footer_limit.holds_back() {
        hints.push(hint("L", "fetch all footers"));
    }
    hints.extend([ADJUST, SETTING, ADVICE]);
    hints
}

fn for_pane(explorer: &Explorer) -> Vec<Hint> {
    let view = &explorer.view;
    let step = hint("↑/↓", "step");
    let filter = hint("/", "filter");
    let sort = hint("s", "sort");
    let play = hint(
        "P",
        if explorer.playback.is_some() {
            "pause"
        } else {
            "play"
        },
    );
    let scene = explorer.scene.as_ref();
    match view.focus {
        Pane::Files if scene.is_some_and(|scene| explorer.cursors.is_on_fold(scene)) => {
            vec![hint("Enter", "open or fold"), ADJUST, SETTING]
        }
        Pane::SmallFiles => vec![
            hint("y", "code to compact"),
            hint("s", "rank"),
            hint("</>", "small limit"),
            hint("w", "time"),
        ],
        Pane::Findings => vec![SCROLL, READER],
        Pane::Readers => vec![hint("↑/↓", "reader"), ADJUST, SETTING],
        _ if scene.is_some_and(|scene| scene.plan().is_none()) => vec![READER, ADJUST, SETTING],
        Pane::Files if explorer.choices.reader.is_dataframe() => {
            vec![ADJUST, SETTING, hint("W", "where"), filter, sort]
        }
        Pane::Files => vec![ADJUST, SETTING, READER, filter, sort],
        Pane::Chunks => vec![hint("↑/↓", "file"), ADJUST, SETTING, hint("n", "cluster")],
        Pane::Allocation if view.shows_log => vec![step, hint("Enter", "picture")],
        Pane::Allocation => vec![step, play, hint("End", "last"), hint("v", "log"), READER],
        Pane::Partitions => for_partitions(explorer),
        Pane::Tune => vec![ADVICE, ADJUST, SETTING, hint("p", "pin"), hint("y", "code")],
    }
}
