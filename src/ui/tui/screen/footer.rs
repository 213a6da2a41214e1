//! The lines below the panes: what most needs saying, and then the keys or the prompt.

use ratatui::Frame;
use ratatui::layout::Size;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::hints;
use crate::answer::analysis::{LimitCheck, ReaderResult};
use crate::answer::findings::Severity;
use crate::input::Liveness;
use crate::spark::plan::FailureKind;
use crate::spark::settings::{Key, Unit};
use crate::support::clock;
use crate::support::text::{counted, fit, fit_words, printable};
use crate::ui::tui::layout::Pane;
use crate::ui::tui::state::{Explorer, Prompt, PromptFor, Scene};
use crate::ui::tui::theme::Theme;
use crate::ui::tui::widgets::hanging;

const MOST_NOTICE_LINES: usize = 6;
/// In a lower window, a warning gets one line.
const HEIGHT_FOR_TWO_LINES: u16 = 24;
/// The columns that breaking a line between two words may leave empty.
const LOST_TO_WRAPPING: usize = 12;
const LONGEST_NAME: usize = 36;

struct Notice {
    text: String,
    style: Style,
}

impl Notice {
    fn new(text: impl Into<String>, style: Style) -> Self {
        let text = text.into();
        Self { text, style }
    }
}

pub fn lines(explorer: &Explorer, width: u16) -> Vec<Line<'static>> {
    let theme = explorer.theme;
    let prompt = explorer.view.prompt.as_ref();
    let notices = match prompt {
        Some(prompt) => vec![prompt_notice(prompt, theme)],
        None => notices(explorer),
    };
    let mut lines = vec![];
    for notice in notices {
        lines.extend(hanging(
            &format!(" {}", notice.text),
            width - 1,
            " ",
            notice.style,
        ));
    }
    // One line is always kept, so that a passing message does not move the panes.
    lines.resize(lines.len().clamp(1, MOST_NOTICE_LINES), Line::default());
    lines.push(match prompt {
        Some(prompt) => prompt_line(prompt, width, theme),
        None => hints::line(explorer, width.into()),
    });
    lines
}

fn notices(explorer: &Explorer) -> Vec<Notice> {
    let theme = explorer.theme;
    let view = &explorer.view;
    let mut notices = vec![];
    if let Some(message) = &view.message {
        notices.push(Notice::new(&message.text, theme.accent()));
    }
    if let Some(why) = &explorer.feed.error {
        notices.push(Notice::new(
            format!("Showing the last good state: {why}"),
            theme.error(),
        ));
    }
    if let Some(text) = explorer.feed.source.waiting() {
        notices.push(Notice::new(text, theme.warning()));
    }
    let (Some(scene), None) = (&explorer.scene, view.overlay) else {
        return notices;
    };
    for text in exceeded_limits(explorer, scene) {
        notices.push(Notice::new(text, theme.error()));
    }
    if let Some(text) = failure(explorer, scene) {
        notices.push(Notice::new(text, theme.error()));
    }
    if let Some(Liveness::Polling { why }) = explorer.feed.liveness {
        notices.push(Notice::new(
            format!("Polling for changes: {why}."),
            theme.faint(),
        ));
    }
    if notices.is_empty() && !view.shows(Pane::Findings) {
        notices.extend(worst_finding(scene.result(), view.size, theme));
    }
    notices
}

/// One line for each limit, about the chosen reader if that exceeds it.
fn exceeded_limits(explorer: &Explorer, scene: &Scene) -> Vec<String> {
    let thresholds = explorer.thresholds;
    let mut checks = thresholds.check(&scene.analysis, &scene.shown_readers(), clock::now());
    checks.retain(LimitCheck::is_notable);
    checks.sort_by_key(|check| (check.flag, check.reader != Some(scene.choices.reader)));
    checks.dedup_by_key(|check| check.flag);
    checks
        .iter()
        .map(|check| format!("LIMIT {}", check.message()))
        .collect()
}

/// The chosen reader's failure, or else that of the other reader that suits the files, with the keys that mend it.
fn failure(explorer: &Explorer, scene: &Scene) -> Option<String> {
    let mut result = scene.result();
    if result.no_plan().is_none() && scene.default_readers.contains(&result.reader) {
        result = scene
            .shown_results()
            .find(|other| other.no_plan().is_some())?;
    }
    let no_plan = result.no_plan()?;
    let failure = no_plan.failure();
    let is_about_clause = failure.is_some_and(|failure| failure.kind == FailureKind::BadFilter);
    let keys = match failure.and_then(|failure| failure.key) {
        None if is_about_clause && result.reader.is_rdd() => {
            " Here: r picks a reader, and W edits the clause.".to_owned()
        }
        None if is_about_clause => " Here: press W.".to_owned(),
        None => String::new(),
        Some(Key::Recursive | Key::RecursiveLookup) => " Here: press d.".to_owned(),
        Some(key) => {
            let way = if explorer.header_keys().contains(&key) {
                "←/→"
            } else {
                "o, then ↑/↓"
            };
            format!(" Here: {way} to {}, then +, - or x.", key.label())
        }
    };
    Some(no_plan.sentence(result.reader) + &keys)
}

/// An error is given in full. A warning is shortened, and pane 6 has the rest.
fn worst_finding(result: &ReaderResult, window: Size, theme: Theme) -> Option<Notice> {
    let findings = result.findings.iter();
    let alarms: Vec<_> = findings
        .filter(|finding| finding.severity != Severity::Info)
        .collect();
    let worst = alarms.first()?;
    let count = counted(alarms.len() as u64, "finding");
    let mut text = format!("! {count} (f): {}", worst.message);
    if worst.severity != Severity::Error {
        let line = usize::from(window.width) - 2;
        let room = if window.height < HEIGHT_FOR_TWO_LINES {
            line
        } else {
            2 * line - LOST_TO_WRAPPING
        };
        if text.width() > room {
            text = fit(&fit_words(&text, LONGEST_NAME), room);
        }
    }
    Some(Notice::new(text, theme.severity(worst.severity)))
}

fn prompt_notice(prompt: &Prompt, theme: Theme) -> Notice {
    if let Some(error) = &prompt.error {
        return Notice::new(error, theme.error());
    }
    let help = match prompt.purpose {
        PromptFor::Filter => {
            "Text, or a glob such as *.gz. Enter keeps it, Esc clears it.".to_owned()
        }
        PromptFor::Goal => {
            "A count (16), a size (128MiB) or rows (500000 rows). Esc cancels.".to_owned()
        }
        PromptFor::Clause => {
            "Spark SQL, such as day >= '2026-01-01'. Empty clears it, Esc cancels.".to_owned()
        }
        PromptFor::WriteKeys => {
            "Such as day, or day,shop:240 for 240 shops. Empty clears it.".to_owned()
        }
        PromptFor::Value(key) => {
            let form = match key.spec().unit {
                Unit::Count => "a number",
                Unit::Size => "64m or bytes",
                Unit::Switch => "on or off",
                Unit::Text => "text",
            };
            format!("{}: {form}; empty resets.", key.full_name())
        }
    };
    Notice::new(help, theme.faint())
}

fn prompt_label(prompt: &Prompt) -> String {
    let name = match prompt.purpose {
        PromptFor::Value(key) => key.label(),
        PromptFor::Filter => "filter",
        PromptFor::Clause => "where",
        PromptFor::WriteKeys => "partitionBy",
        PromptFor::Goal => "goal",
    };
    format!(" {name}: ")
}

/// What is typed, divided at the caret. A long answer loses its start, so that the caret stays in view.
struct AroundCaret {
    before: String,
    after: String,
}

fn around_caret(prompt: &Prompt, width: u16) -> AroundCaret {
    let room = usize::from(width).saturating_sub(prompt_label(prompt).width() + 1);
    let mut characters = prompt.editor.value().chars();
    let caret = prompt.editor.cursor();
    let out_of_view = caret.saturating_sub(room);
    let before: String = characters.by_ref().take(caret).skip(out_of_view).collect();
    let mut before = printable(&before).into_owned();
    while before.width() > room {
        before.remove(0);
    }
    let after = printable(characters.as_str()).into_owned();
    AroundCaret { before, after }
}

fn prompt_line(prompt: &Prompt, width: u16, theme: Theme) -> Line<'static> {
    let AroundCaret { before, after } = around_caret(prompt, width);
    let label = Span::styled(prompt_label(prompt), theme.accent());
    Line::from(vec![label, Span::raw(before + &after)])
}

/// Shows the terminal's own caret while a prompt is open.
pub fn place_caret(frame: &mut Frame, explorer: &Explorer) {
    let Some(prompt) = &explorer.view.prompt else {
        return;
    };
    let area = frame.area();
    let column = prompt_label(prompt).width() + around_caret(prompt, area.width).before.width();
    frame.set_cursor_position((column as u16, area.bottom() - 1));
}
