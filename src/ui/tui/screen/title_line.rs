//! The first line: the input, what it holds, and whether it is being watched.

use std::time::Duration;

use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use crate::input::{Liveness, PollStatus};
use crate::support::text::{counted, fit, fit_path, grouped, printable, time_ago};
use crate::ui::tui::state::Feed;
use crate::ui::tui::theme::Theme;

const PROGRAM: &str = " splitscope";
/// The program's name is dropped if it would leave fewer columns than this for the input's name.
const LEAST_TITLE_WIDTH: usize = 16;
/// Before the title, before the overview, and on both sides of the status.
const BLANKS: usize = 5;
/// A table on this machine that is polled this often shows a commit as soon as a watched folder shows a file.
const AS_GOOD_AS_LIVE: Duration = Duration::from_secs(1);

pub struct Heading<'a> {
    pub title: &'a str,
    pub overview: &'a str,
    pub status: Span<'static>,
    /// How many were sent to a store.
    pub requests: Option<u64>,
}

pub fn line(title: &str, overview: &str, feed: &Feed, width: usize, theme: Theme) -> Line<'static> {
    let status = match (feed.is_frozen, feed.holds_back_changes()) {
        (true, true) => Span::styled("‖ frozen, changed", theme.warning()),
        (true, false) => Span::styled("‖ frozen", theme.warning()),
        (false, _) => status(feed.liveness, feed.error.is_some(), theme),
    };
    let heading = Heading {
        title,
        overview,
        status,
        requests: feed.source.requests(),
    };
    heading.line(width, theme)
}

impl Heading<'_> {
    /// The program's name gives way first and then the input's, so that the overview's "simulated" is never lost.
    pub fn line(self, width: usize, theme: Theme) -> Line<'static> {
        let Self {
            title,
            overview,
            mut status,
            requests,
        } = self;
        let title_width = printable(title).width();
        if let Some(requests) = requests {
            let mut text = format!("{} · {}", status.content, counted(requests, "request"));
            if overview.width() + text.width() + title_width + BLANKS > width {
                text = format!("{} · {} req", status.content, grouped(requests));
            }
            status = status.content(text);
        }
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
}

pub fn status(liveness: Option<Liveness>, is_stale: bool, theme: Theme) -> Span<'static> {
    if is_stale {
        let text = match liveness {
            Some(Liveness::Polled(poll)) => format!("✗ stale, {}", age(poll)),
            _ => "✗ stale".to_owned(),
        };
        return Span::styled(text, theme.error());
    }
    match liveness {
        None => Span::styled("scanning", theme.faint()),
        Some(Liveness::Live) => Span::styled("● live", theme.good()),
        Some(Liveness::Polled(poll))
            if poll.requests.is_none() && poll.interval <= AS_GOOD_AS_LIVE =>
        {
            Span::styled("● live", theme.good())
        }
        Some(Liveness::Polled(poll)) => Span::styled(format!("◌ {}", age(poll)), theme.faint()),
        Some(Liveness::Polling { .. }) => Span::styled("◌ polling", theme.warning()),
        Some(Liveness::Fixed) => Span::styled("snapshot", theme.faint()),
    }
}

/// The age of the files on screen.
fn age(poll: PollStatus) -> String {
    let age = poll.last_good.and_then(|time| time.elapsed().ok());
    // It never says "now", since polled files can have changed already.
    time_ago(age.unwrap_or_default().as_secs().max(1))
}
