//! The border around a pane, with its title.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::widgets::{Block, BorderType};
use unicode_width::UnicodeWidthStr;

use crate::support::text::{fit_path, printable};
use crate::ui::tui::layout::Pane;
use crate::ui::tui::theme::Theme;

pub struct Border {
    pub title: String,
    /// Further parts of the title, the most important first. Those that do not fit are left out.
    pub details: Vec<String>,
    pub has_focus: bool,
    pub theme: Theme,
}

impl Border {
    /// Titled `[1] Files: subject`, or without the subject if that is empty.
    pub fn of_pane(pane: Pane, subject: &str, focus: Pane, theme: Theme) -> Self {
        let mut title = pane.label();
        if !subject.is_empty() {
            title = format!("{title}: {subject}");
        }
        Self {
            title,
            details: vec![],
            has_focus: pane == focus,
            theme,
        }
    }

    /// Returns the area inside.
    pub fn draw(&self, frame: &mut Frame, area: Rect) -> Rect {
        let block = Block::bordered().title(self.title_within(area.width));
        let block = if self.has_focus {
            block
                .border_type(BorderType::Thick)
                .border_style(self.theme.accent())
        } else {
            block.border_style(self.theme.faint())
        };
        let inside = block.inner(area);
        frame.render_widget(block, area);
        inside
    }

    fn title_within(&self, width: u16) -> String {
        // Two corners and two spaces.
        let room = usize::from(width).saturating_sub(4);
        let separator = if self.has_focus { "━━" } else { "──" };
        let mut title = fit_path(&self.title, room).trim_end().to_owned();
        for detail in &self.details {
            let longer = format!("{title} {separator} {}", printable(detail));
            if longer.width() > room {
                break;
            }
            title = longer;
        }
        format!(" {title} ")
    }
}
