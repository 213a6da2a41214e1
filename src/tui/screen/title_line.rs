//! The first line: the input, what it holds, and whether it is being watched.

use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use crate::source::Liveness;
use crate::text::{fit, fit_path, printable};
use crate::tui::state::Feed;
use crate::tui::theme::Theme;

const PROGRAM: &str = " splitscope";
/// The program's name stays only if this much of the input's does.
const LEAST_TITLE_WIDTH: usize = 16;
/// Before the title, before the overview, and on both sides of the status.
const BLANKS: usize = 5;

/// The program's name gives way first and then the input's, so that the overview's "simulated" is never lost.
pub fn line(title: &str, overview: &str, feed: &Feed, width: usize, theme: Theme) -> Line<'static> {
    let status = status(feed, theme);
    let title_width = printable(title).width();
    let room = width.saturating_sub(overview.width() + status.width() + BLANKS);
    let program = if room >= PROGRAM.len() + title_width.min(LEAST_TITLE_WIDTH) {
        PROGRAM
    } else {
        ""
    };
    let title = fit_path(title, title_width.min(room - program.len()));
    let taken = program.len() + title.width() + status.width() + 2;
    Line::from(vec![
        Span::styled(program, theme.accent()),
        Span::styled(format!(" {title}"), Style::new().bold()),
        Span::raw(fit(&format!("  {overview}"), width.saturating_sub(taken))),
        status,
    ])
}

fn status(feed: &Feed, theme: Theme) -> Span<'static> {
    if feed.is_frozen && feed.holds_back_changes() {
        return Span::styled("‖ frozen, changed", theme.warning());
    }
    if feed.is_frozen {
        return Span::styled("‖ frozen", theme.warning());
    }
    if feed.error.is_some() {
        return Span::styled("✗ stale", theme.error());
    }
    match feed.liveness {
        None => Span::styled("scanning", theme.faint()),
        Some(Liveness::Live) => Span::styled("● live", theme.good()),
        Some(Liveness::Polling { .. } | Liveness::Polled(_)) => {
            Span::styled("◌ polling", theme.warning())
        }
        Some(Liveness::Fixed) => Span::styled("snapshot", theme.faint()),
    }
}
