//! Pane 7: the readers side by side. Those that give the same partitions share a row.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;
use strum::VariantArray;

use crate::answer::analysis::{ComparisonRow, ReaderBrief, ReaderColumn, ReaderComparison};
use crate::spark::settings::Reader;
use crate::ui::tui::cursor::Cursor;
use crate::ui::tui::theme::Theme;
use crate::ui::tui::widgets::{
    Content, ListRow, RowMark, TableColumn, WindowedTable, hanging, padded, put, split_top, wrapped,
};

pub const HELP: &[&str] = &[
    "What each reader makes of these files under the same settings. Readers that give the same partitions share a \
     row, and those that cannot read these files are left out. ↑ and ↓ choose the reader.",
    "\"left out\" counts the files with data that the reader skips. Skew is the largest partition over the median \
     one: here by bytes, unless the rows were counted. A wave is one task on each core. ! before a count means that the job then fails.",
];

/// A longer list of readers would push the figures out of the row.
const LONGEST_LABEL: usize = 26;

pub struct Props<'a> {
    pub comparison: &'a ReaderComparison,
    pub chosen: Reader,
    /// The comparison leaves out a reader that is for another format.
    pub chosen_brief: ReaderBrief,
    pub has_focus: bool,
    pub theme: Theme,
}

pub fn draw(frame: &mut Frame, area: Rect, props: &Props, cursor: &mut Cursor) {
    let rows = &props.comparison.rows;
    let selected = props.comparison.row_of(props.chosen);
    cursor.at = selected.unwrap_or(0);
    let mut columns = vec![TableColumn::text("reader")];
    columns.extend(
        ReaderColumn::VARIANTS
            .iter()
            .map(|&column| table_column(column)),
    );
    let table = WindowedTable {
        columns: &columns,
        row_count: rows.len(),
        cursor,
        has_focus: props.has_focus,
        theme: props.theme,
    };
    let [list, below] = split_top(area, rows.len() + 1);
    table.draw(frame, list, |index| {
        let mark = RowMark::selected_if(selected == Some(index));
        ListRow::new(mark, cells(props, &rows[index]))
    });
    let below = padded(below);
    put(frame, below, remarks(props, below));
}

/// In a narrow window whole columns go, so that no figure and no reader's name is shortened.
fn table_column(column: ReaderColumn) -> TableColumn {
    let number = TableColumn::number(column.heading());
    match column {
        ReaderColumn::Partitions => number,
        ReaderColumn::Bytes => number.optional(1),
        ReaderColumn::Files => number.optional(2),
        ReaderColumn::Waves => number.optional(3),
        ReaderColumn::Largest => number.optional(4),
        ReaderColumn::Skew => number.optional(5),
        ReaderColumn::LeftOut => number.optional(6),
    }
}

/// `None` if all of the row's readers can be named, and otherwise `textFile and 5 more`.
fn shortened_label(row: &ComparisonRow, chosen: Reader) -> Option<String> {
    if row.label().len() <= LONGEST_LABEL {
        return None;
    }
    let named = if row.readers.contains(&chosen) {
        chosen
    } else {
        row.readers[0]
    };
    Some(format!(
        "{} and {} more",
        named.name(),
        row.readers.len() - 1
    ))
}

fn label(row: &ComparisonRow, chosen: Reader) -> String {
    shortened_label(row, chosen).unwrap_or_else(|| row.label())
}

fn cells(props: &Props, row: &ComparisonRow) -> Vec<Content> {
    let theme = props.theme;
    let mut cells = vec![Content::plain(label(row, props.chosen))];
    for &column in ReaderColumn::VARIANTS {
        cells.push(match &row.brief.figures {
            Err(no_plan) if column == ReaderColumn::Partitions => {
                Content::Text(no_plan.verb().to_owned(), theme.error())
            }
            _ => Content::plain(row.cell(column).unwrap_or_default()),
        });
    }
    cells
}

/// What decides each row's count, or only the chosen reader's if there is no room for all.
fn remarks(props: &Props, area: Rect) -> Vec<Line<'static>> {
    let comparison = props.comparison;
    let faint = props.theme.faint();
    let mut lines = vec![];
    for row in &comparison.rows {
        if shortened_label(row, props.chosen).is_some() {
            lines.extend(wrapped(
                &format!("The same result: {}.", row.label()),
                area.width,
                faint,
            ));
        }
    }
    if let Some(note) = comparison.unfit_note() {
        lines.extend(wrapped(&note, area.width, faint));
    }
    lines.push(Line::default());
    lines.extend(remark(
        props.chosen_brief.reader.name(),
        &props.chosen_brief,
        area.width,
        Style::new().bold(),
    ));
    let mut others = vec![];
    for row in &comparison.rows {
        if !row.readers.contains(&props.chosen) {
            others.extend(remark(
                row.brief.reader.name(),
                &row.brief,
                area.width,
                faint,
            ));
        }
    }
    if lines.len() + others.len() <= usize::from(area.height) {
        lines.extend(others);
    }
    lines
}

fn remark(label: &str, brief: &ReaderBrief, width: u16, style: Style) -> Vec<Line<'static>> {
    let mut text = label.to_owned();
    for qualifier in brief.qualifiers() {
        text = format!("{text} ({})", qualifier.short());
    }
    hanging(&format!("{text}: {}", brief.remark()), width, "  ", style)
}
