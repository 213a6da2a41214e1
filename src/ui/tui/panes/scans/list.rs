//! The screen on which a scan is picked. All that it shows is from the log, so it needs no file.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;

use super::real_tasks;
use crate::answer::job::{self, Job, Scan};
use crate::support::text::grouped;
use crate::ui::tui::cursor::Cursor;
use crate::ui::tui::theme::Theme;
use crate::ui::tui::widgets::{
    Content, ListRow, RowMark, TableColumn, WindowedTable, padded, put, split_top, wrapped,
};

const COLUMNS: [TableColumn; 7] = [
    TableColumn::number("scan"),
    TableColumn::number("time"),
    TableColumn::number("tasks"),
    TableColumn::number("empty").optional(1),
    TableColumn::number("skew").optional(2),
    TableColumn::text("format").optional(3),
    TableColumn::path("path").shrinking_to(20),
];
/// The table's heads and three scans.
const LEAST_TABLE_ROWS: usize = 4;
/// A heading, two cores and the axis.
const LEAST_TIMELINE_ROWS: usize = 5;

pub struct Props<'a> {
    pub job: &'a Job,
    /// What became of opening the selected scan, and its style.
    pub status: Option<(String, Style)>,
    pub theme: Theme,
}

pub fn draw(frame: &mut Frame, area: Rect, props: &Props, cursor: &mut Cursor) {
    let scans = &props.job.scans;
    let selected = cursor.at;
    let scan = &scans[selected];
    let details = details(props, scan, padded(area).width);
    let height = usize::from(area.height);
    let left = height.saturating_sub(details.len() + LEAST_TIMELINE_ROWS);
    let table_rows = (scans.len() + 1).min(left.min(height / 2).max(LEAST_TABLE_ROWS));
    let [list, rest] = split_top(area, table_rows);
    let table = WindowedTable {
        columns: &COLUMNS,
        row_count: scans.len(),
        cursor,
        has_focus: true,
        theme: props.theme,
    };
    table.draw(frame, list, |index| {
        ListRow::new(
            RowMark::selected_if(index == selected),
            cells(&scans[index]),
        )
    });
    let [text, below] = split_top(padded(rest), details.len());
    put(frame, text, details);
    real_tasks::draw(frame, below, scan, props.theme);
}

fn cells(scan: &Scan) -> Vec<Content> {
    let attempts = &scan.attempts;
    let texts = [
        scan.number.to_string(),
        job::duration(attempts.time),
        grouped(attempts.tasks_run() as u64),
        grouped(attempts.empty as u64),
        job::skew(scan),
        scan.format.clone(),
        scan.paths.title(),
    ];
    texts.map(Content::plain).into()
}

fn details(props: &Props, scan: &Scan, width: u16) -> Vec<Line<'static>> {
    let mut lines = vec![Line::default()];
    if let Some((status, style)) = &props.status {
        lines.extend(wrapped(status, width, *style));
    }
    lines.extend(wrapped(&scan.paths.title(), width, props.theme.accent()));
    lines.extend(wrapped(&job::origin(scan), width, Style::new()));
    if let Some(filter) = scan.filter.read(None).text() {
        let filter = wrapped(&format!("where {filter}"), width, Style::new());
        lines.extend(filter.into_iter().take(2));
    }
    for hint in job::hints(scan) {
        lines.extend(wrapped(&hint, width, props.theme.warning()));
    }
    lines
}
