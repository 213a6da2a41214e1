//! Pane 4: each partition's size, rows, files and hosts, and why there are so many.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;

use crate::answer::analysis::PlanSummary;
use crate::answer::explanation::{self, Evenness};
use crate::answer::stepping::Position;
use crate::input::rows::{FirstAndLast, PlanRows, RowsUnknown};
use crate::spark::files::{EntryId, InputTree};
use crate::spark::plan::Plan;
use crate::support::text::{counted, fit, fit_words, grouped, size};
use crate::ui::tui::cursor::Cursor;
use crate::ui::tui::theme::Theme;
use crate::ui::tui::widgets::{
    Content, ListRow, RowMark, TableColumn, WindowedTable, padded, put, split_bottom, split_top,
    wrapped,
};

pub const HELP: &[&str] = &[
    "One line for each partition, which Spark runs as one task. The bar is its rows where those are known, and else \
     its size. The hosts are those on which Spark would like to run it.",
    "The rows of Parquet and ORC come from the files' footers, and pane 2 shows why a task is empty. For other files, \
     L counts them, which reads every byte.",
    "Skew is the largest partition over the median one. A stage ends only when its slowest task does, so a high skew \
     leaves cores idle. z lays the tasks on the cores to show that.",
];

/// Shown in place of a partition's bar until the steps reach it.
const NOT_MADE: &str = "not made yet";
/// The heads and two partitions.
const LEAST_TABLE_ROWS: u16 = 3;
const CONTENTS_ROWS: usize = 2;
/// The heads and five partitions matter more than the names of one partition's files.
const ROWS_BEFORE_CONTENTS: usize = 6;
const MOST_NAMED_CHUNKS: usize = 20;
/// Room for a key folder and a name of Spark's without its UUID.
const LONGEST_NAME: usize = 44;

pub struct Props<'a> {
    pub tree: &'a InputTree,
    pub summary: &'a PlanSummary,
    pub selected: Option<usize>,
    /// The partitions that read it are marked.
    pub file: Option<EntryId>,
    /// While the user steps, how many partitions are made so far.
    pub made: Option<usize>,
    /// How far the count of rows has come, while it runs.
    pub counting: Option<String>,
    /// The timeline needs the room, so only the figures stand under the table.
    pub is_above_timeline: bool,
    /// Whether room is kept for `outer_lines`.
    pub has_outer_lines: bool,
    /// Of the selected partition.
    pub outer_lines: Option<&'a FirstAndLast>,
    pub has_focus: bool,
    pub theme: Theme,
}

impl Props<'_> {
    fn plan(&self) -> &Plan {
        &self.summary.plan
    }

    fn rows(&self) -> Option<&PlanRows> {
        self.summary.rows.as_ref().ok()
    }

    fn is_unfinished(&self) -> bool {
        self.made
            .is_some_and(|made| made < self.plan().partition_count())
    }

    fn shows_contents(&self) -> bool {
        self.has_focus
            && !self.is_unfinished()
            && !self.is_above_timeline
            && self.plan().reader.rule().joins_files()
    }
}

/// The rows that it takes to show every partition: the heads, the list, a blank row and the summary.
pub fn height(props: &Props, area: Rect) -> usize {
    props.plan().partition_count() + 2 + summary(props, padded(area).width).len()
}

pub fn draw(frame: &mut Frame, area: Rect, props: &Props, cursor: &mut Cursor) {
    let [area, _unused] = split_top(area, height(props, area));
    let width = padded(area).width;
    let mut summary = summary(props, width);
    let wanted_rows = ROWS_BEFORE_CONTENTS.min(props.plan().partition_count() + 1);
    if props.shows_contents() && summary.len() + wanted_rows > usize::from(area.height) {
        summary.drain(..CONTENTS_ROWS);
    }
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

fn columns(props: &Props) -> [TableColumn; 7] {
    let contents = if props.plan().reader.records().are_whole_files() {
        "files"
    } else {
        "chunks"
    };
    let rows = if props.rows().is_some_and(|rows| rows.is_upper_bound) {
        "rows at most"
    } else {
        "rows"
    };
    [
        TableColumn::text(""),
        TableColumn::number("size"),
        TableColumn::number(rows).optional(4),
        TableColumn::text("").shrinking_to(NOT_MADE.len()),
        TableColumn::number(contents).optional(3),
        TableColumn::text("hosts").shrinking_to(16).optional(2),
        TableColumn::path("first file").shrinking_to(14).optional(1),
    ]
}

fn row(props: &Props, partition: usize) -> ListRow {
    let plan = props.plan();
    let name = format!("P{partition}");
    if props.made.is_some_and(|made| partition >= made) {
        let texts = [name.as_str(), "", "", NOT_MADE, "", "", ""];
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
    let hosts = if plan.reader.has_input_format() {
        explanation::hosts(&plan.hosts(partition), 1)
    } else {
        String::new()
    };
    let first_file = step.file().map(|file| props.tree.short_path(file));
    let cells = vec![
        Content::Text(name, style),
        Content::Text(size(bytes), style),
        Content::Text(rows_text(props, partition), style),
        bar(props, partition),
        Content::plain(contents_text(props, partition)),
        Content::plain(hosts),
        Content::Text(first_file.unwrap_or_default(), props.theme.faint()),
    ];
    ListRow::new(mark, cells)
}

fn rows_text(props: &Props, partition: usize) -> String {
    if props.counting.is_some() {
        return "…".to_owned();
    }
    let Some(rows) = props.rows() else {
        return String::new();
    };
    match rows.by_partition[partition] {
        None => "unknown".to_owned(),
        Some(count) if count.least == count.most || rows.is_upper_bound => grouped(count.most),
        Some(count) => format!("{}–{}", grouped(count.least), grouped(count.most)),
    }
}

/// The bar shows rows where all are known. Otherwise it shows the size, if that is a fair measure of the work.
fn bar(props: &Props, partition: usize) -> Content {
    let style = props.theme.partition(partition);
    let count = props.rows().and_then(|rows| rows.by_partition[partition]);
    let rows = count.map(|count| count.most);
    if rows == Some(0) {
        return Content::Text("empty".to_owned(), props.theme.warning());
    }
    match props.summary.evenness() {
        Evenness::ByRows(stats) => Content::Bar {
            value: rows.unwrap_or_default(),
            most: stats.max,
            style,
        },
        Evenness::ByBytes(stats) => Content::Bar {
            value: props.plan().sizes()[partition],
            most: stats.max,
            style,
        },
        Evenness::Unknown => Content::plain(""),
    }
}

/// `textFile` has one chunk in each partition, which is not worth a column.
fn contents_text(props: &Props, partition: usize) -> String {
    if !props.plan().reader.rule().joins_files() {
        return String::new();
    }
    grouped(props.plan().chunks(partition).len() as u64)
}

fn summary(props: &Props, width: u16) -> Vec<Line<'static>> {
    let count = props.plan().partition_count();
    if props.is_unfinished() {
        let text = format!(
            "Pane 3 is on its way to {}. Move here to see them all.",
            counted(count as u64, "partition")
        );
        return wrapped(&text, width, props.theme.faint());
    }
    let mut lines = vec![];
    if props.shows_contents() {
        lines.extend(contents(props, width));
    }
    lines.extend(row_status(props, width));
    if props.has_outer_lines {
        lines.extend(outer_lines(props, width));
    }
    lines.extend(wrapped(&props.summary.spread(), width, Style::new()));
    if !props.is_above_timeline {
        lines.extend(wrapped(&props.summary.why, width, Style::new().bold()));
    }
    lines
}

/// `P2, from rack3 at step 10: a.log, b.log`. It keeps its height, so that the table does not jump as the cursor moves.
fn contents(props: &Props, width: u16) -> Vec<Line<'static>> {
    let mut lines = vec![];
    if let Some(partition) = props.selected {
        let plan = props.plan();
        let chunks = plan.chunks(partition);
        let count = chunks.len();
        let mut names: Vec<String> = chunks
            .take(MOST_NAMED_CHUNKS)
            .map(|chunk| explanation::chunk(props.tree, plan, chunk))
            .collect();
        loop {
            let mut text = format!("{}: {}", origin(plan, partition), names.join(", "));
            if names.len() < count {
                text = format!("{text} and {} more", grouped((count - names.len()) as u64));
            }
            let text = fit_words(&text, LONGEST_NAME.min(usize::from(width) * 3 / 4));
            lines = wrapped(&text, width, props.theme.partition(partition));
            if lines.len() <= CONTENTS_ROWS || names.len() <= 1 {
                break;
            }
            names.pop();
        }
    }
    lines.resize(CONTENTS_ROWS, Line::default());
    lines
}

fn origin(plan: &Plan, partition: usize) -> String {
    let step = Position::of_partition(plan, partition);
    match plan.place_of(partition) {
        Some(place) => format!(
            "P{partition}, from {} at step {}",
            explanation::place_name(plan, place),
            grouped(step.at() as u64)
        ),
        None => format!("P{partition}"),
    }
}

fn row_status(props: &Props, width: u16) -> Vec<Line<'static>> {
    let theme = props.theme;
    let summary = props.summary;
    if let Some(status) = &props.counting {
        return wrapped(status, width, theme.accent());
    }
    let mut lines = vec![];
    if let Some(rows) = props.rows() {
        let style = if rows.empty > 0 {
            theme.warning()
        } else {
            Style::new()
        };
        lines.extend(wrapped(&explanation::row_totals(rows), width, style));
    }
    let was_tried = !matches!(
        summary.rows,
        Err(RowsUnknown::NotAskedFor | RowsUnknown::OnlyListed)
    );
    if let Some(note) = summary.unknown_evenness_note() {
        lines.extend(wrapped(&note, width, theme.warning()));
    } else if was_tried && let Some(why) = summary.why_rows_are_unknown() {
        lines.extend(wrapped(
            &format!("Rows are unknown: {why}."),
            width,
            theme.faint(),
        ));
    }
    lines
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
