//! Pane 3 as a log: the formula, and a line for each step.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Line;
use unicode_width::UnicodeWidthStr;

use crate::answer::explanation;
use crate::answer::stepping::Position;
use crate::spark::files::{EntryId, InputTree};
use crate::spark::settings::Settings;
use crate::ui::tui::cursor::Cursor;
use crate::ui::tui::theme::Theme;
use crate::ui::tui::widgets::{
    Content, ListRow, RowMark, TableColumn, WindowedTable, hanging, padded, put, split_bottom,
    split_top,
};

pub const HELP: &[&str] = &[
    "The reader's formula with its real values, and then one line for each step that Spark takes. A line that ends \
     in a partition made it. Enter shows the selected step as a picture.",
];

const COLUMNS: [TableColumn; 1] = [TableColumn::text("").shrinking_to(1)];
const LEAST_ROWS: u16 = 3;
/// The columns of the pane that the table keeps for its marks and its margin.
const TABLE_MARGINS: u16 = 3;

pub struct Props<'a> {
    pub tree: &'a InputTree,
    pub settings: &'a Settings,
    /// The step that was just taken is selected.
    pub position: Position<'a>,
    /// The steps that deal with it are marked.
    pub file: Option<EntryId>,
    pub has_focus: bool,
    pub theme: Theme,
}

pub fn draw(frame: &mut Frame, area: Rect, props: &Props, cursor: &mut Cursor) {
    let plan = props.position.plan;
    let text_width = padded(area).width;
    let mut formula = vec![];
    for line in explanation::formula(plan) {
        formula.extend(hanging(&line, text_width, "  ", Style::new()));
    }
    let most_formula_rows = usize::from(area.height.saturating_sub(LEAST_ROWS));
    let [top, rest] = split_top(area, formula.len().min(most_formula_rows));
    put(frame, padded(top), formula);

    let in_full = selected_in_full(props, area);
    let [list, bottom] = split_bottom(rest, in_full.len(), LEAST_ROWS);
    put(frame, padded(bottom), in_full);

    let table = WindowedTable {
        columns: &COLUMNS,
        row_count: plan.step_count(),
        cursor,
        has_focus: props.has_focus,
        theme: props.theme,
    };
    table.draw(frame, list, |index| row(props, index));
}

/// The selected line again, if its row is too narrow for it.
fn selected_in_full(props: &Props, area: Rect) -> Vec<Line<'static>> {
    let Some(index) = props.position.at().checked_sub(1) else {
        return vec![];
    };
    let text = explanation::step(props.tree, props.settings, props.position.plan, index);
    if text.width() <= usize::from(area.width.saturating_sub(TABLE_MARGINS)) {
        return vec![];
    }
    hanging(&text, padded(area).width, "  ", props.theme.faint())
}

fn row(props: &Props, index: usize) -> ListRow {
    let plan = props.position.plan;
    let step = plan.step(index);
    let mark = if index + 1 == props.position.at() {
        RowMark::Selected
    } else if props.file.is_some_and(|file| plan.step_touches(step, file)) {
        RowMark::Linked
    } else {
        RowMark::None
    };
    let style = match step.partition() {
        Some(partition) => props.theme.partition(partition),
        None => props.theme.faint(),
    };
    let text = explanation::step(props.tree, props.settings, plan, index);
    ListRow::new(mark, vec![Content::Text(text, style)])
}
