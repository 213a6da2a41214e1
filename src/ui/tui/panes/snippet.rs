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

const COPIED: &str = "Copied to the clipboard, if the terminal allows it.";

pub struct Props {
    /// `None` where there is no plan.
    pub call: Option<SparkCall>,
    /// The language that is shown, and on the clipboard.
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
            scrolled(
                frame,
                area,
                &lines(code, COPIED, area.width, theme),
                cursor,
                theme,
            );
        }
    }
}

pub fn draw(frame: &mut Frame, area: Rect, props: &Props, cursor: &mut Cursor) {
    let Some(call) = &props.call else {
        let text = "There is no plan, so there is no code for it.";
        put_wrapped(frame, area, text, Style::new());
        return;
    };
    let others = call
        .languages()
        .into_iter()
        .filter(|&own| own != props.copied);
    let others: Vec<&str> = others.map(Language::name).collect();
    let note = format!("{COPIED} Also as {}.", others.join(", "));
    let lines = lines(&call.snippet(props.copied), &note, area.width, props.theme);
    scrolled(frame, area, &lines, cursor, props.theme);
}

fn lines(code: &str, note: &str, width: u16, theme: Theme) -> Vec<Line<'static>> {
    let mut lines = wrapped(note, width, theme.faint());
    lines.push(Line::default());
    for line in code.lines() {
        lines.extend(hanging(line, width, "    ", Style::new()));
    }
    lines
}
