//! The overlay that explains the pane in view, and then lists the keys.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::support::text::fit;
use crate::ui::tui::cursor::Cursor;
use crate::ui::tui::keys::key_table;
use crate::ui::tui::theme::Theme;
use crate::ui::tui::widgets::{hanging, scrolled, wrapped};

const KEYS_WIDTH: usize = 16;
/// The width of one column of keys, and of the text.
const COLUMN_WIDTH: u16 = 84;
const SIGNS: &str = "▶ is selected, • belongs with the selection, and + has just come or grown. The mouse wheel moves, \
                     and a click selects.";

pub struct Props<'a> {
    /// What the pane shows.
    pub paragraphs: &'a [&'a str],
    pub theme: Theme,
}

pub fn draw(frame: &mut Frame, area: Rect, props: &Props, cursor: &mut Cursor) {
    let width = area.width.min(COLUMN_WIDTH);
    let mut lines = vec![];
    for paragraph in props.paragraphs.iter().chain([&SIGNS]) {
        lines.extend(wrapped(paragraph, width, Style::new()));
        lines.push(Line::default());
    }
    lines.push(Line::styled("Keys", Style::new().bold()));
    let keys = key_lines(width, props.theme);
    let columns = usize::from(area.width / COLUMN_WIDTH).max(1);
    let rows = keys.len().div_ceil(columns);
    for row in 0..rows {
        lines.push(
            keys.iter()
                .skip(row)
                .step_by(rows)
                .flatten()
                .cloned()
                .collect(),
        );
    }
    scrolled(frame, area, &lines, cursor, props.theme);
}

/// Each line is exactly `width` columns wide.
fn key_lines(width: u16, theme: Theme) -> Vec<Line<'static>> {
    let help_width = usize::from(width).saturating_sub(KEYS_WIDTH);
    let mut lines = vec![];
    for (keys, help) in key_table() {
        let keys = wrapped(keys, KEYS_WIDTH as u16 - 1, Style::new());
        let help = hanging(help, help_width as u16, "  ", Style::new());
        for row in 0..keys.len().max(help.len()) {
            let text_of = |own: &[Line]| own.get(row).map(Line::to_string).unwrap_or_default();
            lines.push(Line::from(vec![
                Span::styled(fit(&text_of(&keys), KEYS_WIDTH), theme.accent()),
                Span::raw(fit(&text_of(&help), help_width)),
            ]));
        }
    }
    lines
}
