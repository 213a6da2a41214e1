//! The count of partitions and the size of the largest, against one setting.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;

use crate::plan::Stats;
use crate::text::{grouped, size};
use crate::tui::theme::Theme;
use crate::tui::widgets::{ChartMark, LineChart};
use crate::tune::{Advice, Sweep};

/// What one chart shows of a plan.
struct Measure {
    name: &'static str,
    of: fn(Stats) -> u64,
    show: fn(u64) -> String,
}

const MEASURES: [Measure; 2] = [
    Measure {
        name: "partitions",
        of: |stats| stats.count as u64,
        show: grouped,
    },
    Measure {
        name: "largest",
        of: |stats| stats.max,
        show: size,
    },
];

/// A value of the setting that both charts mark.
struct MarkedValue {
    name: &'static str,
    sign: &'static str,
    style: Style,
    value: i64,
    stats: Option<Stats>,
}

pub fn draw(frame: &mut Frame, area: Rect, sweep: &Sweep, advice: Option<&Advice>, theme: Theme) {
    let marked = marked_values(sweep, advice, theme);
    // The advice can lie between the values that were tried, or beyond them.
    let mut axis: Vec<i64> = sweep.points.iter().map(|point| point.value).collect();
    axis.extend(marked.iter().map(|mark| mark.value));
    axis.sort_unstable();
    axis.dedup();
    let stats_on_axis = |value: i64| match advice {
        Some(advice) if is_only_change(advice, sweep, value) => Some(advice.stats),
        _ => stats_at(sweep, value),
    };

    let halves = Layout::horizontal([Constraint::Fill(1); 2])
        .spacing(3)
        .split(area);
    for (measure, &half) in MEASURES.iter().zip(&*halves) {
        let measured = |&value: &i64| stats_on_axis(value).map(measure.of);
        let chart_mark = |mark: &MarkedValue| {
            let measured = mark.stats.map(measure.of);
            let result = measured.map_or("no plan".to_owned(), measure.show);
            ChartMark {
                sign: mark.sign,
                style: mark.style,
                index: axis.partition_point(|&value| value < mark.value),
                value: measured,
                legend: format!(
                    "{}: {} gives {result}",
                    mark.name,
                    sweep.key.show(mark.value)
                ),
            }
        };
        let chart = LineChart {
            title: &format!("{} by {}", measure.name, sweep.key.label()),
            values: &axis.iter().map(measured).collect::<Vec<_>>(),
            show_value: measure.show,
            show_index: &|index| sweep.key.show(axis[index]),
            marks: &marked.iter().map(chart_mark).collect::<Vec<_>>(),
            theme,
        };
        chart.draw(frame, half);
    }
}

fn marked_values(sweep: &Sweep, advice: Option<&Advice>, theme: Theme) -> Vec<MarkedValue> {
    let mut marked = vec![];
    if let Some(value) = sweep.current {
        marked.push(MarkedValue {
            name: "now",
            sign: "●",
            style: theme.accent(),
            value,
            stats: stats_at(sweep, value),
        });
    }
    if let Some(advice) = advice
        && let Some(change) = advice.changes.iter().find(|change| change.key == sweep.key)
    {
        marked.push(MarkedValue {
            name: if advice.changes.len() == 1 {
                "advice"
            } else {
                "all the advice"
            },
            sign: "◆",
            style: theme.good().bold(),
            value: change.value,
            stats: Some(advice.stats),
        });
    }
    marked
}

/// Whether the advice is this value and nothing else, so that its plan lies on the line.
fn is_only_change(advice: &Advice, sweep: &Sweep, value: i64) -> bool {
    matches!(&advice.changes[..], [only] if only.key == sweep.key && only.value == value)
}

/// `None` where there is no plan, or the value was not tried.
fn stats_at(sweep: &Sweep, value: i64) -> Option<Stats> {
    sweep
        .points
        .iter()
        .find(|point| point.value == value)?
        .stats
}
