//! The overlay with a scan's real tasks, and those that the present settings would give.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;

use super::real_tasks;
use crate::answer::job::{CheckedScan, Verdict};
use crate::ui::tui::panes::timeline;
use crate::ui::tui::theme::Theme;
use crate::ui::tui::widgets::{put, put_wrapped, split_top, wrapped};

/// From this width the two timelines stand side by side.
const TWO_COLUMNS: u16 = 150;

pub struct Props<'a> {
    pub checked: &'a CheckedScan,
    /// The error is a sentence that says why there is none.
    pub predicted: Result<timeline::Props<'a>, String>,
    pub theme: Theme,
}

pub fn draw(frame: &mut Frame, area: Rect, props: &Props) {
    let theme = props.theme;
    let check = &props.checked.check;
    let scan = props.checked.scan();
    let style = match check.verdict {
        Verdict::Same => theme.good(),
        _ => theme.warning(),
    };
    // It does not follow changes of the settings, so it says which settings it is for.
    let text = format!("{} (With the job's settings.)", check.sentences().join(" "));
    let verdict = wrapped(&text, area.width, style);
    let [top, rest] = split_top(area, verdict.len());
    put(frame, top, verdict);

    let [real, predicted] = if area.width >= TWO_COLUMNS {
        Layout::horizontal([Constraint::Fill(1); 2])
            .spacing(3)
            .areas(rest)
    } else {
        let wanted = real_tasks::height(scan, rest.width) + 1;
        let [above, below] = split_top(rest, wanted.min(rest.height.div_ceil(2).into()));
        [above, below]
    };
    real_tasks::draw(frame, real, scan, theme);
    match &props.predicted {
        Ok(timeline) => timeline::draw_titled(frame, predicted, "With these settings: ", timeline),
        Err(why) => put_wrapped(frame, predicted, why, Style::new()),
    }
}
