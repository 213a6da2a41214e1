//! A job's reads, listings and writes, the slowest first. All that it shows is from the log, so it needs no file.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;

use super::real_tasks;
use crate::answer::job::{self, Job, Step, StepKind};
use crate::support::text::{grouped, size};
use crate::ui::tui::cursor::Cursor;
use crate::ui::tui::theme::Theme;
use crate::ui::tui::widgets::{
    Content, ListRow, RowMark, TableColumn, WindowedTable, padded, put, split_top, wrapped,
};

const COLUMNS: [TableColumn; 7] = [
    TableColumn::number("time"),
    TableColumn::text("step"),
    TableColumn::path("what").shrinking_to(18),
    TableColumn::number("tasks").optional(3),
    TableColumn::number("files").optional(1),
    TableColumn::number("size").optional(2),
    TableColumn::text("why").shrinking_to(26),
];
/// The table's heads and three steps.
const LEAST_TABLE_ROWS: usize = 4;
/// A heading, two cores and the axis.
const LEAST_TIMELINE_ROWS: usize = 5;

pub struct Props<'a> {
    pub job: &'a Job,
    /// Never empty.
    pub steps: &'a [Step],
    /// What became of opening the selected scan, and its style.
    pub status: Option<(String, Style)>,
    pub theme: Theme,
}

pub fn draw(frame: &mut Frame, area: Rect, props: &Props, cursor: &mut Cursor) {
    let width = padded(area).width;
    let shares = wrapped(&props.job.shares(), width, Style::new().bold());
    let [top, area] = split_top(area, shares.len());
    put(frame, padded(top), shares);

    // Its height does not follow the selection, so that the rows stay where they are.
    let steps = props.steps;
    let selected = cursor.at;
    let half = usize::from(area.height) / 2;
    let [list, rest] = split_top(area, (steps.len() + 1).min(half.max(LEAST_TABLE_ROWS)));
    let table = WindowedTable {
        columns: &COLUMNS,
        row_count: steps.len(),
        cursor,
        has_focus: true,
        theme: props.theme,
    };
    table.draw(frame, list, |index| {
        let mark = RowMark::selected_if(index == selected);
        ListRow::new(mark, cells(props, &steps[index]))
    });

    let step = &steps[selected];
    let mut details = details(props, step, width);
    if let StepKind::Scan(index) = step.kind {
        let scan = &props.job.scans[index];
        let [_, below] = split_top(padded(rest), details.len());
        if usize::from(below.height) >= LEAST_TIMELINE_ROWS {
            real_tasks::draw(frame, below, scan, props.theme);
        } else {
            details.extend(wrapped(&job::figures(scan), width, Style::new()));
        }
    }
    put(frame, padded(rest), details);
}

fn cells(props: &Props, step: &Step) -> Vec<Content> {
    let figures = step.figures;
    let kind = match step.kind {
        StepKind::Scan(index) => format!("scan {}", props.job.scans[index].number),
        _ => step.kind_name.replace('_', " "),
    };
    let what = match (step.subject.as_str(), &step.description) {
        ("", Some(description)) => format!("in \"{description}\""),
        (subject, _) => subject.to_owned(),
    };
    let texts = [
        job::duration(figures.time),
        kind,
        what,
        grouped(figures.tasks),
        figures.files.map(grouped).unwrap_or_default(),
        figures.bytes.map(size).unwrap_or_default(),
    ];
    let mut cells = Vec::from(texts.map(Content::plain));
    cells.push(match step.hints.first() {
        Some(hint) => Content::Text(hint.summary.clone(), style_of(hint, props.theme)),
        None => Content::plain(""),
    });
    cells
}

fn style_of(hint: &job::Hint, theme: Theme) -> Style {
    if hint.is_worth_changing {
        theme.warning()
    } else {
        Style::new()
    }
}

fn details(props: &Props, step: &Step, width: u16) -> Vec<Line<'static>> {
    let mut lines = vec![Line::default()];
    if let Some((status, style)) = &props.status {
        lines.extend(wrapped(status, width, *style));
    }
    lines.extend(wrapped(&step.heading(), width, props.theme.accent()));
    lines.extend(wrapped(&step.origin(props.job), width, Style::new()));
    if let StepKind::Scan(index) = step.kind
        && let Some(filter) = props.job.scans[index].filter.read(None).text()
    {
        let filter = wrapped(&format!("where {filter}"), width, Style::new());
        lines.extend(filter.into_iter().take(2));
    }
    for hint in &step.hints {
        lines.extend(wrapped(&hint.text, width, style_of(hint, props.theme)));
        if let Some(mend) = &hint.mend {
            lines.extend(wrapped(mend, width, props.theme.good()));
        }
    }
    lines
}
