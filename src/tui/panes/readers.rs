//! Every reader side by side, and what binds each.

use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use strum::VariantArray;

use super::mark;
use crate::settings::Reader;
use crate::summary::COMPARISON_HEADS;
use crate::table::{table_width, table_within};
use crate::text::fit;
use crate::tui::layout::Pane;
use crate::tui::state::{State, Target};
use crate::tui::widgets::{hanging, marked, put, split_top};

const LEAST_NEEDED: [&str; 4] = ["bytes", "files", "waves", "largest"];

pub fn draw(frame: &mut Frame, area: Rect, state: &mut State) {
    let (theme, chosen, width) = (
        state.theme,
        state.request.reader,
        usize::from(area.width) - 1,
    );
    let Some(rows) = state.comparison.latest_for(&state.request.settings) else {
        return put(
            frame,
            area,
            vec![Line::styled(" Planning every reader…", theme.faint())],
        );
    };
    let mut cells: Vec<Vec<String>> = [COMPARISON_HEADS.map(str::to_owned).to_vec()]
        .into_iter()
        .chain(rows.iter().map(|(cells, _)| cells.clone()))
        .collect();
    for head in LEAST_NEEDED {
        // A reader's name is never cut: whole columns go instead.
        if table_width(&cells, 1) > width {
            let (columns, column) = (
                cells[0].len(),
                cells[0].iter().position(|own| own == head).unwrap_or(0),
            );
            cells
                .iter_mut()
                .filter(|row| row.len() == columns)
                .for_each(|row| drop(row.remove(column)));
        }
    }
    let table = table_within(&cells, width);
    let [head, rest] = split_top(area, 1);
    let [list, remarks] = split_top(rest, rows.len());
    put(
        frame,
        head,
        vec![Line::styled(format!(" {}", table[0]), theme.faint())],
    );

    state.view.targets.push((list, Target::Rows(Pane::Readers)));
    let cursor = &mut state.view.scrolls[Pane::Readers as usize];
    cursor.at = chosen as usize;
    let window = cursor.window(rows.len(), list.height.into());
    let row = |index: usize| {
        marked(
            mark(state, Pane::Readers, index == chosen as usize, || false),
            [Span::raw(fit(&table[index + 1], width))],
        )
    };
    put(frame, list, window.map(row).collect());

    let remark = |reader: Reader| {
        let style = if reader == chosen {
            Style::new().bold()
        } else {
            theme.faint()
        };
        hanging(
            &format!("{:<15}{}", reader.name(), rows[reader as usize].1),
            area.width - 2,
            &" ".repeat(15),
            style,
        )
    };
    let all: Vec<Line> = Reader::VARIANTS.iter().copied().flat_map(remark).collect();
    let remarks = split_top(remarks, 1)[1].inner(Margin::new(1, 0));
    put(
        frame,
        remarks,
        if all.len() <= usize::from(remarks.height) {
            all
        } else {
            remark(chosen)
        },
    );
}
