//! Text and bars as lines of the screen.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::Paragraph;

use super::areas::split_bottom;
use crate::support::text::{fit, printable};
use crate::ui::tui::cursor::Cursor;
use crate::ui::tui::theme::Theme;

const NARROWEST_WRAP: usize = 8;
const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];

pub fn put(frame: &mut Frame, area: Rect, lines: Vec<Line>) {
    frame.render_widget(Paragraph::new(lines), area);
}

pub fn put_wrapped(frame: &mut Frame, area: Rect, text: &str, style: Style) {
    put(frame, area, wrapped(text, area.width, style));
}

/// Text of any origin as safe lines of at most `width` columns.
pub fn wrapped(text: &str, width: u16, style: Style) -> Vec<Line<'static>> {
    hanging(text, width, "", style)
}

/// Like [`wrapped`], with every line but the first indented.
pub fn hanging(text: &str, width: u16, indent: &str, style: Style) -> Vec<Line<'static>> {
    let options = textwrap::Options::new(usize::from(width).max(NARROWEST_WRAP))
        .subsequent_indent(indent)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(&printable(text), options)
        .into_iter()
        .map(|line| Line::styled(line.into_owned(), style))
        .collect()
}

/// Text that may be longer than its area. The last row then counts the lines below.
pub fn scrolled(frame: &mut Frame, area: Rect, lines: &[Line], cursor: &mut Cursor, theme: Theme) {
    let overflows = lines.len() > usize::from(area.height);
    let [text_area, last_row] = split_bottom(area, usize::from(overflows), 0);
    let window = cursor.scroll(lines.len(), text_area);
    let below = lines.len() - window.end;
    put(frame, text_area, lines[window].to_vec());
    if below > 0 {
        put_wrapped(frame, last_row, &format!("↓ {below} more"), theme.faint());
    }
}

/// A bar in eighths of a column, padded to `width`. Anything above 0 shows.
pub fn bar(value: u64, full_value: u64, width: usize) -> String {
    let scaled = u128::from(value) * 8 * width as u128;
    let eighths = scaled.div_ceil(u128::from(full_value.max(1))) as usize;
    fit(&("█".repeat(eighths / 8) + EIGHTHS[eighths % 8]), width)
}
