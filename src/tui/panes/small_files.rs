//! How many files are small, where, since when, and what compacting them would gain.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::explain;
use crate::monitor::{
    Census, FOLDER_HEADS, HISTOGRAM_BOUNDS, HISTOGRAM_LABELS, SHORT_FOLDER_HEADS, Sample,
};
use crate::table::table_within;
use crate::text::grouped;
use crate::tui::layout::Pane;
use crate::tui::state::{Scene, State};
use crate::tui::widgets::{Columns, bar, put, scrolled, split_top, wrapped};

const HISTOGRAM_WIDTH: u16 = 32;
/// The table keeps its heading and two folders.
const LEAST_TABLE: u16 = 3;
/// Two charts, each with a title, a row of bars and an axis.
const LEAST_CHARTS: u16 = 6;
const WIDTH_FOR_FULL_HEADS: u16 = 70;

pub fn draw(frame: &mut Frame, area: Rect, state: &mut State, scene: &Scene) {
    let (theme, analysis, now) = (state.theme, &scene.analysis, crate::clock::now());
    if analysis.tree.data.files == 0 {
        return put(
            frame,
            area,
            vec![Line::styled("There are no files.", theme.faint())],
        );
    }
    let mut lines = wrapped(
        &explain::small_share(analysis.small, analysis.tree.data, analysis.small_size()),
        area.width,
        Style::new().bold(),
    );
    let Some(count) = state.small_files.count.latest() else {
        lines.push(Line::styled("Counting…", theme.faint()));
        return put(frame, area, lines);
    };
    let ranking = if state.small_files.ranks_by_growth {
        "growth"
    } else {
        "small files"
    };
    lines.push(Line::raw(format!(
        "Arrivals: {} per minute · folders ranked by {ranking}",
        grouped(count.census.arrivals_per_minute(now))
    )));
    lines.extend(wrapped(&count.compaction, area.width, Style::new()));
    let [top, rest] = split_top(area, lines.len());
    put(frame, top, lines);

    let bars_width = HISTOGRAM_WIDTH.min(area.width / 2);
    let bars = histogram(state, &count.census, analysis.small_size(), bars_width);
    let wanted = (rest.height / 2)
        .clamp(LEAST_CHARTS, 14)
        .max(bars.len() as u16);
    // Where there is too little room for both, zooming gives it all to the folders.
    let is_table_alone = rest.height < LEAST_CHARTS + LEAST_TABLE
        || (state.view.is_zoomed && rest.height < 2 * wanted);
    let [charts, folders] = split_top(
        rest,
        if is_table_alone {
            0
        } else {
            wanted.min(rest.height - LEAST_TABLE).into()
        },
    );
    let [sizes, history] =
        Layout::horizontal([Constraint::Length(bars_width), Constraint::Fill(1)])
            .spacing(2)
            .areas(charts);
    put(frame, sizes, bars);
    if count.census.times.is_none() {
        put(
            frame,
            history,
            wrapped(
                "No history: the listing has no times.",
                history.width,
                theme.faint(),
            ),
        );
    } else {
        draw_history(frame, history, state, now);
    }

    let rows = &count.rankings[usize::from(state.small_files.ranks_by_growth)];
    let heads = if area.width < WIDTH_FOR_FULL_HEADS {
        SHORT_FOLDER_HEADS
    } else {
        FOLDER_HEADS
    };
    let table = table_within(
        &[&[heads.map(str::to_owned).to_vec()], &rows[..]].concat(),
        area.width.into(),
    );
    let [head, list] = split_top(folders, 1);
    put(
        frame,
        head,
        vec![Line::styled(table[0].clone(), theme.faint())],
    );
    scrolled(
        frame,
        list,
        table.into_iter().skip(1).map(Line::raw).collect(),
        &mut state.view.scrolls[Pane::SmallFiles as usize],
        theme,
    );
}

fn histogram(state: &State, census: &Census, small_size: u64, width: u16) -> Vec<Line<'static>> {
    let most = census.histogram.into_iter().max().unwrap_or(0);
    let digits = grouped(most).len();
    let line = |(index, count): (usize, u64)| {
        let is_small = HISTOGRAM_BOUNDS
            .get(index)
            .is_some_and(|&bound| bound <= small_size);
        let style = if is_small {
            state.theme.severity(crate::findings::Severity::Warning)
        } else {
            state.theme.good()
        };
        let label = format!(
            "{:<13} {:>digits$} ",
            HISTOGRAM_LABELS[index],
            grouped(count)
        );
        Line::from(vec![
            Span::raw(label),
            Span::styled(
                bar(count, most, usize::from(width).saturating_sub(digits + 15)),
                style,
            ),
        ])
    };
    let used = census
        .histogram
        .iter()
        .rposition(|&count| count > 0)
        .map_or(0, |last| last + 1);
    census
        .histogram
        .into_iter()
        .enumerate()
        .take(used)
        .skip_while(|&(_, count)| count == 0)
        .map(line)
        .collect()
}

fn draw_history(frame: &mut Frame, area: Rect, state: &State, now: u32) {
    let Some(start) = state.small_files.start(now) else {
        return;
    };
    let (span, last) = (
        u64::from(now.saturating_sub(start)),
        u64::from(area.width.max(2) - 1),
    );
    let samples: Vec<Option<Sample>> = (0..=last)
        .map(|column| {
            state
                .small_files
                .sample_at(start + (span * column / last) as u32)
        })
        .collect();
    let files: Vec<_> = samples
        .iter()
        .map(|sample| sample.map(|sample| sample.files))
        .collect();
    let partitions: Vec<_> = samples
        .iter()
        .map(|sample| sample.and_then(|sample| Some(sample.partitions? as u64)))
        .collect();
    let ago = match span {
        ..120 => format!("{span} s ago"),
        120..7_200 => format!("{} min ago", span / 60),
        7_200..172_800 => format!("{} h ago", span / 3_600),
        _ => format!("{} days ago", span / 86_400),
    };
    let [upper, lower] = Layout::vertical([Constraint::Fill(1); 2]).areas(area);
    for (title, values, area) in [("files", &files, upper), ("partitions", &partitions, lower)] {
        Columns {
            title: title.to_owned(),
            values,
            show: grouped,
            ends: [ago.clone(), "now".to_owned()],
            marked: None,
        }
        .draw(frame, area, state.theme);
    }
}
