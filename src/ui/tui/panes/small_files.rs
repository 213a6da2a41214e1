//! Pane 5: how many files are small, where, since when, and what compacting them would gain.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::history;
use crate::answer::analysis::Analysis;
use crate::answer::explanation;
use crate::answer::small_files::SizeBar;
use crate::support::text::{fit, grouped};
use crate::ui::tui::cursor::Cursor;
use crate::ui::tui::state::{FolderRow, HistoryPoints, SmallFileView};
use crate::ui::tui::theme::Theme;
use crate::ui::tui::widgets::{
    Content, LineChart, ListRow, RowMark, TableColumn, WindowedTable, bar, padded, put,
    put_wrapped, split_top, wrapped,
};

pub const HELP: &[&str] = &[
    "Small files cost Spark more to list and open than to read. The bars count the files by size, and the charts \
     show how the files grew, and the partitions if they grew otherwise. Before the explorer opened, that is worked out from \
     the files' times.",
    "The table ranks the folders. Each arrow goes from today to what compacting the folder's small files would \
     leave. Nothing is ever written.",
];

const COLUMNS: [TableColumn; 5] = [
    TableColumn::path("folder").shrinking_to(12),
    TableColumn::number("small"),
    TableColumn::number("new in 10 min").optional(2),
    TableColumn::number("files"),
    TableColumn::number("partitions if read alone").optional(1),
];
const HISTOGRAM_WIDTH: u16 = 28;
/// Every bar, and a blank row.
const HISTOGRAM_ROWS: u16 = 9;
/// The heads and two folders.
const LEAST_TABLE_ROWS: u16 = 3;
const LEAST_CHART_ROWS: u16 = LineChart::LEAST_HEIGHT + 1;
const MOST_CHART_ROWS: u16 = 26;
/// From this height, zooming keeps the charts.
const ROOMY_ROWS: u16 = 18;

pub struct Props<'a> {
    pub analysis: &'a Analysis,
    /// `None` while the files are being counted.
    pub report: Option<&'a SmallFileView>,
    /// `None` where the files have no times.
    pub history: Option<HistoryPoints>,
    pub ranks_by_growth: bool,
    /// Where there is little room, zooming gives all of it to the folders.
    pub is_zoomed: bool,
    /// In seconds since 1970.
    pub now: u32,
    pub has_focus: bool,
    pub theme: Theme,
}

pub fn draw(frame: &mut Frame, area: Rect, props: &Props, cursor: &mut Cursor) {
    let overview = overview(props, padded(area).width);
    let [top, rest] = split_top(area, overview.len());
    put(frame, padded(top), overview);
    let Some(report) = props.report else { return };
    let folders = if props.ranks_by_growth {
        &report.by_growth
    } else {
        &report.by_small_files
    };

    let [charts, list] = split_top(rest, chart_rows(props, rest.height, folders.len()).into());
    let columns = [Constraint::Length(HISTOGRAM_WIDTH), Constraint::Fill(1)];
    let [left, right] = Layout::horizontal(columns).spacing(2).areas(padded(charts));
    put(frame, left, histogram(props, &report.counts.histogram));
    match &props.history {
        Some(points) => history::draw(frame, right, points, props.theme),
        None => put_wrapped(
            frame,
            right,
            "No history: the listing has no times.",
            props.theme.faint(),
        ),
    }

    let selected = cursor.at.min(folders.len().saturating_sub(1));
    let table = WindowedTable {
        columns: &COLUMNS,
        row_count: folders.len(),
        cursor,
        has_focus: props.has_focus,
        theme: props.theme,
    };
    table.draw(frame, list, |index| {
        let mark = RowMark::selected_if(props.has_focus && index == selected);
        ListRow::new(mark, folder_cells(&folders[index]))
    });
}

/// How many of the rows below the overview the charts get.
fn chart_rows(props: &Props, height: u16, folder_count: usize) -> u16 {
    let spare = height.saturating_sub(LEAST_TABLE_ROWS);
    let wanted = (height * 3 / 5).max(height.saturating_sub(folder_count as u16 + 1));
    let is_table_alone = props.is_zoomed && height < ROOMY_ROWS;
    if spare < LEAST_CHART_ROWS || is_table_alone {
        return 0;
    }
    let most = if props.history.is_some() {
        MOST_CHART_ROWS
    } else {
        HISTOGRAM_ROWS
    };
    wanted.clamp(LEAST_CHART_ROWS, most).min(spare)
}

fn overview(props: &Props, width: u16) -> Vec<Line<'static>> {
    let analysis = props.analysis;
    let all = analysis.tree.data;
    if all.files == 0 && analysis.counts.unread_folders == 0 {
        return wrapped("There are no files.", width, Style::new().bold());
    }
    let share = explanation::small_share(analysis.counts.small, all, analysis.small_size());
    let mut lines = wrapped(&share, width, Style::new().bold());
    for note in analysis.counts.left_out_notes() {
        lines.extend(wrapped(&note, width, props.theme.warning()));
    }
    let Some(report) = props.report else {
        lines.push(Line::styled("Counting…", props.theme.faint()));
        return lines;
    };
    for paragraph in report.diagnosis.paragraphs() {
        lines.extend(wrapped(&paragraph, width, props.theme.warning()));
    }
    let arrivals = if analysis.counts.knows_arrivals() {
        let rate = analysis.counts.arrivals_per_minute(props.now);
        format!("{} per minute", grouped(rate))
    } else {
        "unknown".to_owned()
    };
    let ranking = if props.ranks_by_growth {
        "growth"
    } else {
        "small files"
    };
    let text = format!("Arrivals: {arrivals} · folders ranked by {ranking}");
    lines.extend(wrapped(&text, width, Style::new()));
    lines.extend(wrapped(&report.compaction, width, Style::new()));
    lines
}

fn folder_cells(folder: &FolderRow) -> Vec<Content> {
    let count = folder.count;
    let texts = [
        folder.path.clone(),
        grouped(count.small.files),
        grouped(count.growth),
        folder
            .if_compacted
            .map_or(grouped(count.files), |change| change.files_text()),
        folder
            .if_compacted
            .map(|change| change.partitions_text())
            .unwrap_or_default(),
    ];
    texts.map(Content::plain).into()
}

/// From the first bar that has files to the last.
fn histogram(props: &Props, bars: &[SizeBar]) -> Vec<Line<'static>> {
    let has_files = |own: &SizeBar| own.files > 0;
    let first = bars.iter().position(has_files).unwrap_or(0);
    let end = bars.iter().rposition(has_files).map_or(0, |last| last + 1);
    let bars = &bars[first..end];
    let most = bars.iter().map(|own| own.files).max().unwrap_or(0);
    let label_width = bars.iter().map(|own| own.label.width()).max().unwrap_or(0);
    let digits = grouped(most).len();
    let bar_width = usize::from(HISTOGRAM_WIDTH).saturating_sub(label_width + digits + 2);
    let small_size = props.analysis.small_size();
    let mut lines = vec![];
    for own in bars {
        let style = if own.below.is_some_and(|bound| bound <= small_size) {
            props.theme.warning()
        } else {
            props.theme.good()
        };
        let label = format!(
            "{} {:>digits$} ",
            fit(own.label, label_width),
            grouped(own.files)
        );
        let length = bar(own.files, most, bar_width);
        lines.push(Line::from(vec![
            Span::raw(label),
            Span::styled(length, style),
        ]));
    }
    lines
}
