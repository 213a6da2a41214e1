//! The count of partitions and the size of the largest, against one setting. Where rows are known, they are the measure.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;

use crate::answer::tune::{Advice, Point, Sweep};
use crate::support::text::grouped;
use crate::ui::tui::theme::Theme;
use crate::ui::tui::widgets::{ChartMark, LineChart, Quantity, Tick};

/// What one chart shows of a plan.
struct Measure {
    name: &'static str,
    of: fn(Point) -> Option<u64>,
    quantity: Quantity,
}

const BY_BYTES: [Measure; 2] = [
    Measure {
        name: "partitions",
        of: |point| Some(point.stats?.count as u64),
        quantity: Quantity::Count,
    },
    Measure {
        name: "largest",
        of: |point| Some(point.stats?.max),
        quantity: Quantity::Bytes,
    },
];

const BY_ROWS: [Measure; 2] = [
    Measure {
        name: "tasks with rows",
        of: |point| Some(point.balance.rows()?.stats.count as u64),
        quantity: Quantity::Count,
    },
    Measure {
        name: "most rows",
        of: |point| Some(point.balance.rows()?.stats.max),
        quantity: Quantity::Count,
    },
];

/// A value of the setting that both charts mark.
struct MarkedValue {
    name: &'static str,
    sign: &'static str,
    style: Style,
    value: i64,
    point: Option<Point>,
}

pub fn draw(frame: &mut Frame, area: Rect, sweep: &Sweep, advice: Option<&Advice>, theme: Theme) {
    let marked = marked_values(sweep, advice, theme);
    // The advice can lie between the values that were tried, or beyond them.
    let mut axis: Vec<i64> = sweep.points.iter().map(|point| point.value).collect();
    axis.extend(marked.iter().map(|mark| mark.value));
    axis.sort_unstable();
    axis.dedup();
    let point_on_axis = |value: i64| match advice {
        Some(advice) if is_only_change(advice, sweep, value) => Some(advised_point(advice, value)),
        _ => point_at(sweep, value),
    };

    let index_of = |mark: &MarkedValue| axis.partition_point(|&value| value < mark.value);
    // The marked values and the ends come first, since they matter most.
    let ticks = |intervals: usize| {
        let last = axis.len() - 1;
        let between = (1..intervals).map(|part| last * part / intervals);
        let indexes = marked.iter().map(index_of).chain([0, last]).chain(between);
        let tick = |index: usize| Tick {
            index,
            label: sweep.key.show(axis[index]),
        };
        indexes.map(tick).collect()
    };

    let halves = Layout::horizontal([Constraint::Fill(1); 2])
        .spacing(3)
        .split(area);
    let series = if sweep.has_rows() {
        &BY_ROWS
    } else {
        &BY_BYTES
    };
    for (column, (measure, &half)) in series.iter().zip(&*halves).enumerate() {
        let measured = |&value: &i64| point_on_axis(value).and_then(measure.of);
        let chart_mark = |mark: &MarkedValue| {
            let measured = mark.point.and_then(measure.of);
            let mut result =
                measured.map_or("no plan".to_owned(), |value| measure.quantity.show(value));
            if column == 0
                && let Some(rows) = mark.point.and_then(|point| point.balance.rows())
                && rows.empty > 0
            {
                result = format!("{result}, +{} empty", grouped(rows.empty as u64));
            }
            ChartMark {
                sign: mark.sign,
                style: mark.style,
                index: index_of(mark),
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
            quantity: measure.quantity,
            ticks: &ticks,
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
            point: point_at(sweep, value),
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
            point: Some(advised_point(advice, change.value)),
        });
    }
    marked
}

/// Whether the advice is this value and nothing else, so that its plan lies on the line.
fn is_only_change(advice: &Advice, sweep: &Sweep, value: i64) -> bool {
    matches!(&advice.changes[..], [only] if only.key == sweep.key && only.value == value)
}

fn advised_point(advice: &Advice, value: i64) -> Point {
    Point {
        value,
        stats: Some(advice.stats),
        balance: advice.balance,
    }
}

/// `None` where the value was not tried.
fn point_at(sweep: &Sweep, value: i64) -> Option<Point> {
    let point = sweep.points.iter().find(|point| point.value == value);
    point.copied()
}
