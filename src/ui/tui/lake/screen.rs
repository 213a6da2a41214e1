//! Draws the ranked datasets, and below them why the selected one has small files.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::list::DatasetList;
use crate::answer::analysis::LimitCheck;
use crate::answer::lake::Row;
use crate::input::Liveness;
use crate::support::clock;
use crate::support::text::{counted, grouped, size};
use crate::ui::tui::screen::{hint_line, title_line};
use crate::ui::tui::theme::Theme;
use crate::ui::tui::widgets::{
    Border, Content, ListRow, RowMark, TableColumn, WindowedTable, padded, put, split_bottom,
    split_top, wrapped,
};

const COLUMNS: [TableColumn; 10] = [
    TableColumn::path("dataset").shrinking_to(18),
    TableColumn::text("format").optional(4),
    TableColumn::number("files"),
    TableColumn::number("small").optional(3),
    TableColumn::number("median").optional(2),
    TableColumn::number("saves"),
    TableColumn::text("").shrinking_to(6).optional(1),
    TableColumn::number("last hour").optional(5),
    TableColumn::text("cause").optional(6),
    TableColumn::text("").optional(7),
];
/// The borders, the heads and three datasets.
const LEAST_LIST_ROWS: u16 = 6;
/// The details keep at least this many characters of room, so that the list seldom changes its height.
const USUAL_DETAILS: usize = 420;
const BORDERS: usize = 2;

pub fn draw(frame: &mut Frame, list: &mut DatasetList) {
    let area = frame.area();
    let theme = list.launch.theme;
    let now = clock::now();
    let header = header(list, area.width, now);
    let [top, rest] = split_top(area, header.len());
    put(frame, top, header);
    let [mut body, footer] = split_bottom(rest, 1, 0);
    put(frame, footer, vec![footer_line(list)]);

    if let Some(row) = list.selected() {
        let width = area.width.saturating_sub(4).max(1);
        let lines = details(list, row, width, now);
        let height = lines.len().max(USUAL_DETAILS.div_ceil(width.into())) + BORDERS;
        let [above, below] = split_bottom(body, height, LEAST_LIST_ROWS);
        body = above;
        let border = Border {
            title: row.place().name.clone(),
            details: facts_of(row),
            has_focus: false,
            theme,
        };
        let inside = border.draw(frame, below);
        put(frame, padded(inside), lines);
    }
    draw_rows(frame, body, list, now);
}

fn header(list: &DatasetList, width: u16, now: u32) -> Vec<Line<'static>> {
    let theme = list.launch.theme;
    let lake = &list.launch.lake;
    let heading = title_line::Heading {
        title: &list.launch.title,
        overview: &list.survey.overview(),
        status: title_line::status(
            list.status.map(Liveness::Polled),
            list.error.is_some(),
            theme,
        ),
        requests: lake.requests(),
    };
    let mut lines = vec![heading.line(width.into(), theme)];
    let mut add = |text: &str, style| {
        for mut line in wrapped(text, width.saturating_sub(2), style) {
            line.spans.insert(0, Span::raw(" "));
            lines.push(line);
        }
    };
    if list.status.is_none() && list.rows.is_empty() {
        add("Looking for datasets…", Style::new());
    } else {
        add(&list.survey.headline(), Style::new().bold());
    }
    for message in list.error.iter().cloned().chain(lake.waiting()) {
        add(&message, theme.error());
    }
    let total = list.launch.limits.check_total(&list.survey, now);
    for check in total.iter().filter(|check| check.is_exceeded()) {
        add(&check.message(), theme.error());
    }
    lines
}

fn footer_line(list: &DatasetList) -> Line<'static> {
    let other_ranking = if list.ranks_by_growth {
        "rank by saving"
    } else {
        "rank by last hour"
    };
    let hints = [
        ("↑/↓", "dataset"),
        ("Enter", "open it"),
        ("s", other_ranking),
        ("q", "quit"),
    ];
    hint_line(hints, list.launch.theme)
}

fn draw_rows(frame: &mut Frame, area: Rect, list: &mut DatasetList, now: u32) {
    let theme = list.launch.theme;
    let ranking = if list.ranks_by_growth {
        "came in the last hour"
    } else {
        "compacting saves"
    };
    let selected = list.cursor.at;
    let position = format!(
        "{} of {}",
        grouped(selected as u64 + 1),
        grouped(list.rows.len() as u64)
    );
    let border = Border {
        title: format!("Datasets, by the files that {ranking}"),
        details: Vec::from_iter((!list.rows.is_empty()).then_some(position)),
        has_focus: true,
        theme,
    };
    let inside = border.draw(frame, area);
    let most_saved = list.survey.rows.first().map_or(0, Row::saved);
    let table = WindowedTable {
        columns: &COLUMNS,
        row_count: list.rows.len(),
        cursor: &mut list.cursor,
        has_focus: true,
        theme,
    };
    table.draw(frame, inside, |index| {
        let row = &list.rows[index];
        let checks = list.launch.limits.check_row(row, now);
        let exceeds_a_limit = checks.iter().any(LimitCheck::is_exceeded);
        let cells = cells(row, most_saved, exceeds_a_limit, now, theme);
        ListRow::new(RowMark::selected_if(index == selected), cells)
    });
}

fn cells(
    row: &Row,
    most_saved: u64,
    exceeds_a_limit: bool,
    now: u32,
    theme: Theme,
) -> Vec<Content> {
    let texts = row.texts(now);
    let cause_style = match row.problem() {
        Some(_) => theme.error(),
        None => theme.warning(),
    };
    vec![
        Content::plain(&row.place().name),
        Content::plain(texts.format),
        Content::plain(texts.files),
        Content::plain(texts.small),
        Content::plain(texts.median),
        Content::plain(texts.saved),
        Content::Bar {
            value: row.saved(),
            most: most_saved,
            style: theme.warning(),
        },
        Content::plain(texts.last_hour),
        Content::Text(texts.cause.to_owned(), cause_style),
        Content::Text(
            if exceeds_a_limit { "LIMIT" } else { "" }.to_owned(),
            theme.error(),
        ),
    ]
}

/// For the title of its details, since a narrow list has no columns for them.
fn facts_of(row: &Row) -> Vec<String> {
    let Some(figures) = row.figures() else {
        return vec![];
    };
    let small = counted(figures.counts.small.files, "small file");
    vec![small, format!("median {}", size(figures.median_size))]
}

fn details(list: &DatasetList, row: &Row, width: u16, now: u32) -> Vec<Line<'static>> {
    let theme = list.launch.theme;
    let mut lines = vec![];
    let mut add = |text: &str, style| lines.extend(wrapped(text, width, style));
    if list.is_opening() {
        add("Opening it…", theme.warning());
    }
    if let Some(problem) = list.failure.clone().or_else(|| row.problem_sentence()) {
        add(&problem, theme.error());
    }
    let checks = list.launch.limits.check_row(row, now);
    if let Some(check) = checks.iter().find(|check| check.is_exceeded()) {
        add(&check.message(), theme.error());
    }
    let Some(figures) = row.figures() else {
        return lines;
    };
    match row.pile_up() {
        Some(pile_up) => {
            add(&pile_up.explanation(), Style::new());
            add(&pile_up.remedy(), theme.good());
        }
        None if row.problem().is_none() => add("No small files are piling up here.", Style::new()),
        None => {}
    }
    if let Some(note) = &figures.diagnosis.default_compaction {
        add(note, Style::new());
    }
    if let Some(dead) = figures.counts.dead.filter(|dead| dead.totals.files > 0) {
        add(&format!("Dead, and not counted: {dead}."), theme.faint());
    }
    lines
}
