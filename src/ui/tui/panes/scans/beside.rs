//! The overlay with a scan's real tasks, and those that the present settings would give.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::Line;

use super::real_tasks;
use crate::answer::analysis::StageTime;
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
    /// `None` while it is being worked out.
    pub time: Option<&'a StageTime>,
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
    let estimate = props
        .time
        .map_or(vec![], |time| estimate_lines(time, rest, theme));
    let [rest, bottom] = split_top(rest, usize::from(rest.height) - estimate.len());
    put(frame, bottom, estimate);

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

/// The reasons for a wide range give way where they would leave the tasks less than half of the room.
fn estimate_lines(time: &StageTime, area: Rect, theme: Theme) -> Vec<Line<'static>> {
    let room = usize::from(area.height) / 2;
    let mut lines = vec![];
    for (place, sentence) in time.sentences().iter().enumerate() {
        let style = if place == 0 {
            Style::new().bold()
        } else {
            theme.faint()
        };
        let more = wrapped(sentence, area.width, style);
        if lines.len() + more.len() <= room {
            lines.extend(more);
        }
    }
    lines
}
