//! The overlay that shows the current settings as code.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;

use crate::answer::analysis::CompactionCode;
use crate::answer::tune::{Language, SparkCall};
use crate::ui::tui::cursor::Cursor;
use crate::ui::tui::theme::Theme;
use crate::ui::tui::widgets::{hanging, put_wrapped, scrolled, wrapped};

const COPIED: &str = " (copied to the clipboard, if the terminal allows it)";

pub struct Props {
    /// `None` where there is no plan.
    pub call: Option<SparkCall>,
    /// The language that is on the clipboard. It comes first.
    pub copied: Language,
    pub theme: Theme,
}

/// `code` is `None` while the preview is being worked out.
pub fn draw_compaction(
    frame: &mut Frame,
    area: Rect,
    code: Option<&CompactionCode>,
    theme: Theme,
    cursor: &mut Cursor,
) {
    match code {
        None => put_wrapped(frame, area, "counting…", Style::new()),
        Some(CompactionCode::None(why)) => put_wrapped(frame, area, why, Style::new()),
        Some(CompactionCode::PySpark(code)) => {
            let mut lines = wrapped(&format!("PySpark{COPIED}"), area.width, theme.accent());
            for line in code.lines() {
                lines.extend(hanging(line, area.width, "    ", Style::new()));
            }
            scrolled(frame, area, &lines, cursor, theme);
        }
    }
}

pub fn draw(frame: &mut Frame, area: Rect, props: &Props, cursor: &mut Cursor) {
    let Some(call) = &props.call else {
        let text = "There is no plan, so there is no code for it.";
        put_wrapped(frame, area, text, Style::new());
        return;
    };
    let mut languages = call.languages();
    let copied = languages.iter().position(|&own| own == props.copied);
    languages.rotate_left(copied.unwrap_or(0));
    let mut lines = vec![];
    for language in languages {
        let mut heading = language.name().to_owned();
        if language == props.copied {
            heading += COPIED;
        } else {
            lines.push(Line::default());
        }
        lines.extend(wrapped(&heading, area.width, props.theme.accent()));
        for line in call.snippet(language).lines() {
            lines.extend(hanging(line, area.width, "    ", Style::new()));
        }
    }
    scrolled(frame, area, &lines, cursor, props.theme);
}
