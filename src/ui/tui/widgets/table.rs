//! The table that every list uses. It builds only the rows in view, and fits its columns to those.

use ratatui::Frame;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Row, Table};
use unicode_width::UnicodeWidthStr;

use super::areas::split_top;
use super::text::bar;
use crate::support::text::{fit, fit_paths, printable};
use crate::ui::tui::cursor::Cursor;
use crate::ui::tui::theme::Theme;

const GAP: usize = 2;
const WIDEST_BAR: usize = 20;
/// The mark before each row and the blank after it.
const MARK_WIDTH: usize = 2;

#[derive(Clone, Copy, PartialEq)]
enum ColumnKind {
    Text,
    /// Flush right.
    Number,
    /// Shortened together, so that they keep what tells them apart.
    Path,
}

#[derive(Clone, Copy)]
pub struct TableColumn {
    head: &'static str,
    kind: ColumnKind,
    /// How narrow it may get. `None` keeps every cell whole.
    least_width: Option<usize>,
    /// Where there is too little room, the column with the lowest of these is left out first.
    importance: Option<u8>,
}

impl TableColumn {
    pub const fn text(head: &'static str) -> Self {
        Self {
            head,
            kind: ColumnKind::Text,
            least_width: None,
            importance: None,
        }
    }

    pub const fn number(head: &'static str) -> Self {
        Self {
            kind: ColumnKind::Number,
            ..Self::text(head)
        }
    }

    pub const fn path(head: &'static str) -> Self {
        Self {
            kind: ColumnKind::Path,
            ..Self::text(head)
        }
    }

    pub const fn shrinking_to(mut self, width: usize) -> Self {
        self.least_width = Some(width);
        self
    }

    pub const fn optional(mut self, importance: u8) -> Self {
        self.importance = Some(importance);
        self
    }
}

/// What one cell holds.
pub enum Content {
    Text(String, Style),
    /// Our own words, in any styles. They are never shortened as a path.
    Words(Line<'static>),
    Bar {
        value: u64,
        most: u64,
        style: Style,
    },
}

impl Content {
    pub fn plain(text: impl Into<String>) -> Self {
        Self::Text(text.into(), Style::new())
    }

    fn width(&self) -> usize {
        match self {
            Self::Text(text, _) => printable(text).width(),
            Self::Words(line) => line.width(),
            Self::Bar { .. } => WIDEST_BAR,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum RowMark {
    None,
    /// The row belongs with what another pane has selected.
    Linked,
    Selected,
}

impl RowMark {
    pub fn selected_if(is_selected: bool) -> Self {
        if is_selected {
            Self::Selected
        } else {
            Self::None
        }
    }
}

pub struct ListRow {
    pub mark: RowMark,
    /// Whether a `+` says that it has just come or changed.
    pub is_new: bool,
    /// One for each column.
    pub cells: Vec<Content>,
}

impl ListRow {
    pub fn new(mark: RowMark, cells: Vec<Content>) -> Self {
        Self {
            mark,
            is_new: false,
            cells,
        }
    }
}

pub struct WindowedTable<'a> {
    /// If no column has a head, there is no line of heads.
    pub columns: &'a [TableColumn],
    pub row_count: usize,
    pub cursor: &'a mut Cursor,
    pub has_focus: bool,
    pub theme: Theme,
}

/// A column that is shown, and how wide.
struct FittedColumn {
    index: usize,
    column: TableColumn,
    width: usize,
}

impl FittedColumn {
    fn least_width(&self) -> usize {
        let least = self.column.least_width.unwrap_or(self.width);
        least.min(self.width)
    }

    fn pad(&self, text: &str) -> String {
        if self.column.kind == ColumnKind::Number {
            let blanks = self.width.saturating_sub(printable(text).width());
            fit(&(" ".repeat(blanks) + text), self.width)
        } else {
            fit(text, self.width)
        }
    }

    fn cell(&self, row: &ListRow) -> Line<'static> {
        match &row.cells[self.index] {
            Content::Text(text, style) => Span::styled(self.pad(text), *style).into(),
            Content::Words(line) if line.width() <= self.width => line.clone(),
            Content::Words(line) => Span::styled(self.pad(&line.to_string()), line.style).into(),
            &Content::Bar { value, most, style } => {
                Span::styled(bar(value, most, self.width), style).into()
            }
        }
    }

    fn shorten_paths(&self, rows: &mut [ListRow]) {
        let mut paths = vec![];
        for row in rows {
            if let Content::Text(path, _) = &mut row.cells[self.index]
                && !path.is_empty()
            {
                paths.push(path);
            }
        }
        let whole: Vec<&str> = paths.iter().map(|path| path.as_str()).collect();
        let shortened = fit_paths(&whole, self.width);
        for (path, shorter) in paths.into_iter().zip(shortened) {
            *path = shorter;
        }
    }
}

impl WindowedTable<'_> {
    /// `area` reaches to the pane's border. `row` is asked only for the rows in view.
    pub fn draw(self, frame: &mut Frame, area: Rect, row: impl Fn(usize) -> ListRow) {
        let has_heads = self.columns.iter().any(|column| !column.head.is_empty());
        let [_, list_area] = split_top(area, usize::from(has_heads));
        let window = self.cursor.window(self.row_count, list_area);
        let mut rows: Vec<ListRow> = window.map(row).collect();
        // One blank column stays before the border.
        let room = usize::from(area.width).saturating_sub(MARK_WIDTH + 1);
        for fitted in fit_columns(self.columns, &rows, room) {
            if fitted.column.kind == ColumnKind::Path {
                fitted.shorten_paths(&mut rows);
            }
        }
        // The other columns get what the shortened paths leave.
        let fitted = fit_columns(self.columns, &rows, room);

        let mut heads = vec![Span::raw("")];
        let mut cells: Vec<Vec<Line>> =
            rows.iter().map(|row| vec![self.sign(row).into()]).collect();
        let mut widths = vec![Constraint::Length(MARK_WIDTH as u16)];
        for column in &fitted {
            heads.push(Span::raw(column.pad(column.column.head)));
            for (cells, row) in cells.iter_mut().zip(&rows) {
                cells.push(column.cell(row));
            }
            let is_last = widths.len() == fitted.len();
            let gap = if is_last { 0 } else { GAP };
            widths.push(Constraint::Length((column.width + gap) as u16));
        }
        let styled = |(cells, row): (_, &ListRow)| self.styled(cells, row.mark);
        let mut table = Table::new(cells.into_iter().zip(&rows).map(styled), widths);
        if has_heads {
            table = table.header(Row::new(heads).style(self.theme.faint()));
        }
        frame.render_widget(table.column_spacing(0), area);
    }

    fn sign(&self, row: &ListRow) -> Span<'static> {
        let sign = match row.mark {
            RowMark::None => " ",
            RowMark::Linked => "•",
            RowMark::Selected => "▶",
        };
        if row.is_new {
            Span::styled(format!("{sign}+"), self.theme.good())
        } else {
            Span::raw(sign)
        }
    }

    /// Only the first column is reversed, since a reversed bar would show the opposite of its value.
    fn styled(&self, mut cells: Vec<Line<'static>>, mark: RowMark) -> Row<'static> {
        if mark == RowMark::None {
            return Row::new(cells);
        }
        if mark == RowMark::Selected && self.has_focus {
            for span in &mut cells[1].spans {
                span.style = span.style.reversed();
            }
        }
        Row::new(cells).style(Style::new().bold())
    }
}

/// Leaves out optional columns until the rest can fit, and then narrows those that have the most to give.
fn fit_columns(columns: &[TableColumn], rows: &[ListRow], room: usize) -> Vec<FittedColumn> {
    let mut fitted = vec![];
    for (index, &column) in columns.iter().enumerate() {
        let widths = rows.iter().map(|row| row.cells[index].width());
        if column.importance.is_some() && widths.clone().all(|width| width == 0) {
            continue;
        }
        let width = widths.fold(column.head.width(), usize::max);
        fitted.push(FittedColumn {
            index,
            column,
            width,
        });
    }
    while total_width(&fitted, FittedColumn::least_width) > room {
        let importances = fitted.iter().filter_map(|own| own.column.importance);
        let Some(lowest) = importances.min() else {
            break;
        };
        fitted.retain(|own| own.column.importance != Some(lowest));
    }
    let excess = total_width(&fitted, |own| own.width).saturating_sub(room);
    for _ in 0..excess {
        let spare = |own: &FittedColumn| own.width - own.least_width();
        match fitted.iter_mut().max_by_key(|own| spare(own)) {
            Some(widest) if spare(widest) > 0 => widest.width -= 1,
            _ => break,
        }
    }
    fitted
}

fn total_width(columns: &[FittedColumn], width: fn(&FittedColumn) -> usize) -> usize {
    let with_gaps: usize = columns.iter().map(|column| width(column) + GAP).sum();
    with_gaps.saturating_sub(GAP)
}
