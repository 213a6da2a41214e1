//! Pane 5's charts of the files and the partitions over time.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};

use crate::support::text::{counted, grouped};
use crate::ui::tui::state::HistoryPoints;
use crate::ui::tui::theme::Theme;
use crate::ui::tui::widgets::{ChartMark, LineChart, Quantity, Tick};

/// From this height two charts stand one above the other.
const ROWS_TO_STACK: u16 = 18;
/// Two curves look the same if they never differ by more than this share of their heights.
const SAME_SHAPE: f64 = 0.1;

struct TimeUnit {
    name: &'static str,
    seconds: u32,
    /// The round distances between two ticks, in this unit.
    steps: &'static [u32],
}

const UNITS: [TimeUnit; 4] = [
    TimeUnit {
        name: "s",
        seconds: 1,
        steps: &[10, 15, 30],
    },
    TimeUnit {
        name: "min",
        seconds: 60,
        steps: &[1, 2, 5, 10, 15, 30],
    },
    TimeUnit {
        name: "h",
        seconds: 3_600,
        steps: &[1, 2, 3, 6, 12],
    },
    TimeUnit {
        name: "d",
        seconds: 86_400,
        steps: &[
            1, 2, 5, 10, 20, 50, 100, 200, 500, 1_000, 2_000, 5_000, 10_000,
        ],
    },
];

/// The partitions get a chart of their own only if it would not repeat that of the files.
pub fn draw(frame: &mut Frame, area: Rect, history: &HistoryPoints, theme: Theme) {
    let points = || history.points.iter().copied();
    let files: Vec<_> = points().map(|point| Some(point?.files)).collect();
    let partitions: Vec<_> = points()
        .map(|point| Some(point?.partitions? as u64))
        .collect();
    let last = files.len() - 1;
    let mut chart = |title: &str, area: Rect, values: &[Option<u64>], legend_end: &str| {
        let value = values[last];
        let now = ChartMark {
            sign: "●",
            style: theme.accent(),
            index: last,
            value,
            legend: format!(
                "now {}{legend_end}",
                value.map_or("no plan".to_owned(), grouped)
            ),
        };
        let chart = LineChart {
            title,
            values,
            quantity: Quantity::Count,
            ticks: &|intervals| ticks(history.seconds, last, intervals),
            marks: &[now],
            theme,
        };
        chart.draw(frame, area);
    };
    if have_same_shape(&files, &partitions) {
        let count = partitions[last].map(|count| format!(", in {}", counted(count, "partition")));
        chart("files", area, &files, &count.unwrap_or_default());
        return;
    }
    let halves = [Constraint::Fill(1); 2];
    let [first, second] = if area.height >= ROWS_TO_STACK {
        Layout::vertical(halves).areas(area)
    } else {
        Layout::horizontal(halves).spacing(2).areas(area)
    };
    chart("files", first, &files, "");
    chart("partitions", second, &partitions, "");
}

/// Only the points that both have are compared.
fn have_same_shape(one: &[Option<u64>], other: &[Option<u64>]) -> bool {
    let highest = |values: &[Option<u64>]| values.iter().flatten().fold(1, |a, &b| b.max(a)) as f64;
    let (one_height, other_height) = (highest(one), highest(other));
    let mut pairs = one.iter().zip(other).filter_map(|(a, b)| a.zip(*b));
    pairs.all(|(a, b)| (a as f64 / one_height - b as f64 / other_height).abs() <= SAME_SHAPE)
}

/// Round steps of one unit, back from now. The points from 0 to `last` cover so many seconds.
fn ticks(seconds: u32, last: usize, most_intervals: usize) -> Vec<Tick> {
    let mut ticks = vec![Tick {
        index: last,
        label: "now".to_owned(),
    }];
    let mut steps = UNITS
        .iter()
        .flat_map(|unit| unit.steps.iter().map(move |&step| (unit, step)));
    let intervals = |unit: &TimeUnit, step: u32| seconds / (step * unit.seconds);
    let Some((unit, step)) =
        steps.find(|&(unit, step)| intervals(unit, step) as usize <= most_intervals)
    else {
        return ticks;
    };
    for count in (1..=intervals(unit, step)).map(|interval| interval * step) {
        let points_back = u64::from(count * unit.seconds) * last as u64 / u64::from(seconds);
        ticks.push(Tick {
            index: last - points_back as usize,
            label: format!("-{count} {}", unit.name),
        });
    }
    ticks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_steps_of_one_unit() {
        let shown = |seconds, intervals| -> Vec<String> {
            let ticks = ticks(seconds, 240, intervals).into_iter();
            ticks
                .map(|tick| format!("{} at {}", tick.label, tick.index))
                .collect()
        };
        assert_eq!(
            shown(300, 3),
            ["now at 240", "-2 min at 144", "-4 min at 48"]
        );
        assert_eq!(
            shown(86_400, 2),
            ["now at 240", "-12 h at 120", "-24 h at 0"]
        );
    }

    #[test]
    fn partitions_that_grow_with_the_files_get_no_second_chart() {
        let files = [100, 200, 400].map(Some);
        assert!(have_same_shape(&files, &[3, 7, 13].map(Some)));
        assert!(have_same_shape(&files, &[None; 3]));
        assert!(!have_same_shape(&files, &[2, 2, 2].map(Some)));
    }
}
