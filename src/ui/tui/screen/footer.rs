//! The lines below the panes: exceeded limits and trouble with the input, and then the keys or the prompt.

use ratatui::Frame;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::hints;
use crate::answer::analysis::LimitCheck;
use crate::input::Liveness;
use crate::spark::settings::Unit;
use crate::support::clock;
use crate::support::text::printable;
use crate::ui::tui::state::{Explorer, Prompt, PromptFor, Scene};
use crate::ui::tui::theme::Theme;
use crate::ui::tui::widgets::hanging;

const MOST_NOTICE_LINES: usize = 6;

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
    let wrapped =
        |notice: Notice| hanging(&format!(" {}", notice.text), width - 1, " ", notice.style);
    if let Some(prompt) = &explorer.view.prompt {
        let mut lines = wrapped(prompt_notice(prompt, theme));
        lines.truncate(MOST_NOTICE_LINES);
        lines.push(prompt_line(prompt, width, theme));
        return lines;
    }
    let mut lines: Vec<Line> = notices(explorer).into_iter().flat_map(wrapped).collect();
    lines.truncate(MOST_NOTICE_LINES);
    // A passing message stands in for the keys, so that it does not move the panes.
    match &explorer.view.message {
        Some(message) => lines.extend(wrapped(Notice::new(&message.text, theme.accent()))),
        None => lines.push(hints::line(explorer, width.into())),
    }
    lines
}

fn notices(explorer: &Explorer) -> Vec<Notice> {
    let theme = explorer.theme;
    let view = &explorer.view;
    let mut notices = vec![];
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
    if let Some(Liveness::Polling { why }) = explorer.feed.liveness {
        notices.push(Notice::new(
            format!("Polling for changes: {why}."),
            theme.faint(),
        ));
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
