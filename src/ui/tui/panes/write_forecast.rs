//! The overlay that shows the files that writing the input would make.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;

use crate::answer::analysis::WriteForecast;
use crate::ui::tui::cursor::Cursor;
use crate::ui::tui::theme::Theme;
use crate::ui::tui::widgets::{hanging, put_wrapped, scrolled, wrapped};

pub struct Props<'a> {
    /// Or why there is none.
    pub forecast: Result<&'a WriteForecast, String>,
    pub theme: Theme,
}

pub fn draw(frame: &mut Frame, area: Rect, props: &Props, cursor: &mut Cursor) {
    let forecast = match &props.forecast {
        Ok(forecast) => forecast,
        Err(why) => return put_wrapped(frame, area, why, Style::new()),
    };
    let theme = props.theme;
    let mut lines = wrapped(&forecast.title(), area.width, theme.accent());
    for outcome in forecast.outcomes() {
        lines.extend(hanging(&outcome, area.width, "    ", Style::new().bold()));
    }
    lines.push(Line::default());
    lines.extend(wrapped(&forecast.why(), area.width, Style::new()));
    lines.extend(hanging(
        &forecast.code(),
        area.width,
        "    ",
        theme.accent(),
    ));
    lines.push(Line::default());
    for sentence in forecast.assumptions() {
        lines.extend(wrapped(&sentence, area.width, theme.faint()));
    }
    scrolled(frame, area, &lines, cursor, theme);
}
