//! Pane 4: each partition's size, files and hosts, and why there are so many.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;

use crate::explain;
use crate::listing::{EntryId, InputTree};
use crate::plan::Plan;
use crate::replay::Position;
use crate::settings::Reader;
use crate::summary::PlanSummary;
use crate::text::{fit, grouped, size};
use crate::tui::cursor::Cursor;
use crate::tui::state::{LineStatus, OuterLines};
use crate::tui::theme::Theme;
use crate::tui::widgets::{
    Content, ListRow, RowMark, TableColumn, WindowedTable, padded, put, split_bottom, split_top,
    wrapped,
};

pub const HELP: &[&str] = &[
    "One row for each partition, which Spark runs as one task. The bar is its size, and the hosts are those on which \
     Spark would like to run it.",
    "Skew is the largest partition over the median one. A stage ends only when its slowest task does, so a high skew \
     leaves cores idle. z lays the tasks on the cores to show that.",
];

/// It stands in place of the bar.
const NOT_MADE: &str = "not made yet";
/// The heads and two partitions.
const LEAST_TABLE_ROWS: u16 = 3;

pub struct Props<'a> {
    pub tree: &'a InputTree,
    pub summary: &'a PlanSummary,
    pub selected: Option<usize>,
    /// The partitions that read it are marked.
    pub file: Option<EntryId>,
    /// While the user steps, how many partitions are made so far.
    pub made: Option<usize>,
    /// `None` unless the user wants the lines counted.
    pub lines: Option<LineStatus<'a>>,
    /// Of the selected partition.
    pub outer_lines: Option<&'a OuterLines>,
    pub has_focus: bool,
    pub theme: Theme,
}

impl Props<'_> {
    fn plan(&self) -> &Plan {
        &self.summary.plan
    }

    /// The lines take the place of the chunks, of which `textFile` has one in each partition.
    fn lines_column(&self) -> Option<LineStatus<'_>> {
        if self.plan().reader == Reader::TextFile {
            self.lines
        } else {
            None
        }
    }
}

/// The rows that it takes to show every partition: the heads, the list, a blank row and the summary.
pub fn height(props: &Props, area: Rect) -> usize {
    props.plan().partition_count() + 2 + summary(props, padded(area).width).len()
}

pub fn draw(frame: &mut Frame, area: Rect, props: &Props, cursor: &mut Cursor) {
    let [area, _unused] = split_top(area, height(props, area));
    let summary = summary(props, padded(area).width);
    let [list, bottom] = split_bottom(area, summary.len(), LEAST_TABLE_ROWS);
    put(frame, padded(bottom), summary);
    let table = WindowedTable {
        columns: &columns(props),
        row_count: props.plan().partition_count(),
        cursor,
        has_focus: props.has_focus,
        theme: props.theme,
    };
    table.draw(frame, list, |partition| row(props, partition));
}

fn columns(props: &Props) -> [TableColumn; 6] {
    let contents = if props.lines_column().is_some() {
        TableColumn::number("lines")
    } else if props.plan().reader.keeps_files_whole() {
        TableColumn::number("files").optional(3)
    } else {
        TableColumn::number("chunks").optional(3)
    };
    [
        TableColumn::text(""),
        TableColumn::number("size"),
        TableColumn::text("").shrinking_to(NOT_MADE.len()),
        contents,
        TableColumn::text("hosts").shrinking_to(16).optional(2),
        TableColumn::path("first file").shrinking_to(14).optional(1),
    ]
}

fn row(props: &Props, partition: usize) -> ListRow {
    let plan = props.plan();
    let name = format!("P{partition}");
    if props.made.is_some_and(|made| partition >= made) {
        let texts = [name.as_str(), "", NOT_MADE, "", "", ""];
        let cells = texts.map(|text| Content::Text(text.to_owned(), props.theme.faint()));
        return ListRow::new(RowMark::None, cells.into());
    }
    let step = Position::of_partition(plan, partition);
    let mark = if props.selected == Some(partition) {
        RowMark::Selected
    } else if props.file.is_some_and(|file| step.touches(file)) {
        RowMark::Linked
    } else {
        RowMark::None
    };
    let style = props.theme.partition(partition);
    let bytes = plan.sizes()[partition];
    // The DataFrame readers choose their hosts later, when scheduling.
    let hosts = if plan.reader.is_dataframe() {
        String::new()
    } else {
        explain::hosts(&plan.hosts(partition), 1)
    };
    let first_file = step.file().map(|file| props.tree.short_path(file));
    let cells = vec![
        Content::Text(name, style),
        Content::Text(size(bytes), style),
        Content::Bar {
            value: bytes,
            most: props.summary.stats.max,
            style,
        },
        Content::plain(contents_text(props, partition)),
        Content::plain(hosts),
        Content::Text(first_file.unwrap_or_default(), props.theme.faint()),
    ];
    ListRow::new(mark, cells)
}

fn contents_text(props: &Props, partition: usize) -> String {
    let lines = match props.lines_column() {
        None if props.plan().reader == Reader::TextFile => return String::new(),
        None => return grouped(props.plan().chunks(partition).len() as u64),
        Some(LineStatus::Counting { .. }) => return "…".to_owned(),
        Some(LineStatus::Counted(counted)) => counted.by_partition[partition],
        Some(LineStatus::Unknowable(_) | LineStatus::Failed(_)) => None,
    };
    lines.map_or("unknown".to_owned(), grouped)
}

fn summary(props: &Props, width: u16) -> Vec<Line<'static>> {
    let mut lines = vec![];
    if let Some(status) = props.lines {
        lines.extend(line_status(props, status, width));
        if !matches!(status, LineStatus::Unknowable(_)) {
            lines.extend(outer_lines(props, width));
        }
    }
    let spread = explain::spread(&props.summary.stats);
    lines.extend(wrapped(&spread, width, Style::new()));
    lines.extend(wrapped(&props.summary.why, width, Style::new().bold()));
    lines
}

fn line_status(props: &Props, status: LineStatus, width: u16) -> Vec<Line<'static>> {
    let theme = props.theme;
    match status {
        LineStatus::Unknowable(why) => {
            wrapped(&format!("Records unknown: {why}."), width, theme.faint())
        }
        LineStatus::Failed(why) => {
            wrapped(&format!("Records unknown: {why}"), width, theme.error())
        }
        LineStatus::Counted(counted) => wrapped(&counted.summary, width, Style::new()),
        LineStatus::Counting { bytes_read } => {
            let total = size(props.plan().inputs.bytes);
            let text = format!("Counting lines… {} of {total}", size(bytes_read));
            wrapped(&text, width, theme.accent())
        }
    }
}

/// Always two lines, so that the table does not jump as the cursor moves.
fn outer_lines(props: &Props, width: u16) -> [Line<'static>; 2] {
    let (Some(partition), Some(outer)) = (props.selected, props.outer_lines) else {
        return Default::default();
    };
    let line = |label: &str, text: &str| {
        let text = fit(&format!("P{partition} {label:<5} │ {text}"), width.into());
        Line::styled(text, props.theme.partition(partition))
    };
    [line("first", &outer.first), line("last", &outer.last)]
}
