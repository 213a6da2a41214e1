//! A scan's tasks on their cores, as the event log has them.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;

use crate::answer::job::{self, AttemptOutcome, Attempts, Lane, Scan, duration};
use crate::support::text::{counted, printable};
use crate::ui::tui::panes::allocation::bar::{Fill, Scale, Stretch};
use crate::ui::tui::panes::allocation::chart::{self, Body, Margins, Row};
use crate::ui::tui::panes::timeline::time_axis;
use crate::ui::tui::theme::Theme;
use crate::ui::tui::widgets::{put, split_top, wrapped};

/// As wide as the names of the predicted cores, at least.
const NAME_WIDTH: std::ops::RangeInclusive<usize> = 6..=12;

/// The rows that would show every core.
pub fn height(scan: &Scan, width: u16) -> usize {
    wrapped(&heading(scan), width, Style::new()).len() + scan.attempts.lanes.len() + 1
}

fn heading(scan: &Scan) -> String {
    format!("As it ran: {}", job::figures(scan))
}

pub fn draw(frame: &mut Frame, area: Rect, scan: &Scan, theme: Theme) {
    let heading = wrapped(&heading(scan), area.width, Style::new().bold());
    let [top, rest] = split_top(area, heading.len());
    put(frame, top, heading);
    let attempts = &scan.attempts;
    if attempts.time == 0 {
        return;
    }
    let room = usize::from(rest.height).saturating_sub(1);
    let is_sampled = attempts.lanes.len() > room;
    let lanes = lanes_shown(attempts, room.saturating_sub(usize::from(is_sampled)));
    let longest_name = lanes.iter().map(|lane| name(lane).len()).max().unwrap_or(0);
    let margins = Margins {
        group: 0,
        name: longest_name.clamp(*NAME_WIDTH.start(), *NAME_WIDTH.end()) as u16,
        has_notes: false,
    };
    let bars = Bars {
        attempts,
        columns: u64::from(margins.bar_width(area.width).max(1)),
        scale: Scale {
            most: attempts.time,
            ..Scale::default()
        },
        theme,
    };
    let mut rows: Vec<Row> = lanes.into_iter().map(|lane| bars.lane(lane)).collect();
    if is_sampled {
        rows.push(bars.all_cores());
    }
    rows.push(bars.axis());
    chart::draw(frame.buffer_mut(), rest, &rows, margins, theme);
}

fn name(lane: &Lane) -> String {
    match lane.executor.as_str() {
        "driver" => "driver".to_owned(),
        id => format!("exec {}", printable(id)),
    }
}

/// The core that ends last, and an even sample of the others.
fn lanes_shown(attempts: &Attempts, room: usize) -> Vec<&Lane> {
    let lanes = &attempts.lanes;
    let count = room.min(lanes.len());
    let mut shown: Vec<usize> = (0..count)
        .map(|index| index * lanes.len() / count)
        .collect();
    let end = |lane: &usize| {
        lanes[*lane]
            .attempts
            .last()
            .map(|&last| attempts.all[last as usize].end)
    };
    if let Some(last) = (0..lanes.len()).max_by_key(end)
        && let Some(nearest) = shown.iter_mut().rfind(|lane| **lane <= last)
    {
        *nearest = last;
    }
    shown.into_iter().map(|lane| &lanes[lane]).collect()
}

struct Bars<'a> {
    attempts: &'a Attempts,
    columns: u64,
    scale: Scale,
    theme: Theme,
}

impl Bars<'_> {
    fn lane(&self, lane: &Lane) -> Row {
        let theme = self.theme;
        let column = self.attempts.time / self.columns;
        let is_crowded = lane.attempts.len() as u64 > self.columns;
        let mut stretches: Vec<Stretch> = vec![];
        let mut drawn_until = 0;
        for attempt in lane
            .attempts
            .iter()
            .map(|&index| &self.attempts.all[index as usize])
        {
            // A pause of less than a column would only blur the picture.
            if attempt.start > drawn_until + column {
                stretches.push(Stretch::new(
                    attempt.start - drawn_until,
                    Fill::Dotted,
                    theme.faint(),
                ));
                drawn_until = attempt.start;
            }
            let length = attempt.end.saturating_sub(drawn_until);
            drawn_until += length;
            if is_crowded && length < column {
                match stretches.last_mut() {
                    Some(last) if last.fill == Fill::Solid && last.name.is_empty() => {
                        last.length += length;
                    }
                    _ => stretches.push(Stretch::new(length, Fill::Solid, theme.faint())),
                }
                continue;
            }
            let stretch = match attempt.outcome {
                AttemptOutcome::Failed => Stretch::new(length, Fill::Crossed, theme.error()),
                _ => Stretch::new(
                    length,
                    Fill::Solid,
                    theme.partition(attempt.partition as usize),
                ),
            };
            stretches
                .push(stretch.named(format!("P{}", attempt.partition), duration(attempt.time())));
        }
        stretches.push(Stretch::new(
            self.attempts.time - drawn_until,
            Fill::Dotted,
            theme.faint(),
        ));
        Row {
            body: Body::Bar(stretches, self.scale.clone()),
            figure: counted(lane.attempts.len() as u64, "task"),
            ..Row::named(name(lane))
        }
    }

    fn all_cores(&self) -> Row {
        let column_at = |time: u64| {
            let scaled = u128::from(time) * u128::from(self.columns);
            scaled.div_ceil(u128::from(self.attempts.time)) as usize
        };
        let mut changes = vec![0.0; self.columns as usize + 1];
        for attempt in &self.attempts.all {
            changes[column_at(attempt.start)] += 1.0;
            changes[column_at(attempt.end)] -= 1.0;
        }
        let mut busy = 0.0;
        let mut levels = vec![];
        for change in &changes[..self.columns as usize] {
            busy += change;
            levels.push(f64::min(busy / self.attempts.lanes.len() as f64, 1.0));
        }
        Row {
            body: Body::Levels(levels),
            figure: "share busy".to_owned(),
            ..Row::named("all")
        }
    }

    fn axis(&self) -> Row {
        let end = self.attempts.time;
        let labels = time_axis("time →".to_owned(), end, duration(end));
        Row {
            body: Body::Axis(labels, self.scale.clone()),
            ..Row::default()
        }
    }
}
