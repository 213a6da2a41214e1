//! Each partition's size, files and hosts, and why there are so many.

use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::mark;
use crate::explain;
use crate::findings::Severity;
use crate::plan::Formula;
use crate::summary::PlanSummary;
use crate::text::{fit, fit_paths, grouped, size};
use crate::tui::layout::Pane;
use crate::tui::state::{Records, Scene, State, Target};
use crate::tui::widgets::{bar, marked, put, split_bottom, split_top, wrapped};

const WIDEST_BAR: usize = 20;
const LONGEST_HOSTS: usize = 24;
/// Narrower than this, a path says too little to be worth its column.
const SHORTEST_PATH: usize = 14;

pub fn draw(
    frame: &mut Frame,
    area: Rect,
    state: &mut State,
    scene: &Scene,
    planned: &PlanSummary,
) {
    let (PlanSummary { plan, stats, .. }, theme) = (planned, state.theme);
    let summary = summary(state, scene, planned, area.width - 2);
    let [table, bottom] = split_bottom(area, summary.len(), 3);
    put(frame, bottom.inner(Margin::new(1, 0)), summary);
    let [head, list] = split_top(table, 1);
    state
        .view
        .targets
        .push((list, Target::Rows(Pane::Partitions)));
    let window = state
        .cursors
        .partitions
        .window(stats.count, list.height.into());

    let counts_lines = state.records.is_wanted && matches!(plan.formula, Formula::Cut(_));
    let counts = state
        .records
        .counts(scene)
        .and_then(|counts| counts.as_ref().ok());
    let number = |partition: usize| match (counts_lines, counts) {
        (false, _) => grouped(plan.chunks(partition).len() as u64),
        (true, Some(counts)) => {
            counts.by_partition[partition].map_or("unknown".to_owned(), grouped)
        }
        (true, None) => if state.records.is_counting() {
            "…"
        } else {
            "unknown"
        }
        .to_owned(),
    };
    let host_names = |partition| {
        if plan.reader.is_dataframe() {
            String::new()
        } else {
            explain::hosts(&plan.hosts(partition), 1)
        }
    };
    let cells: Vec<[String; 2]> = window
        .clone()
        .map(|partition| [number(partition), host_names(partition)])
        .collect();
    let noun = match plan.formula {
        _ if counts_lines => "lines",
        Formula::Cut(_) => "files",
        _ if plan.reader.keeps_files_whole() => "files",
        _ => "chunks",
    };
    let heads = [
        noun,
        if plan.reader.is_dataframe() {
            ""
        } else {
            "hosts"
        },
    ];
    let [number_width, hosts_width] = [0, 1].map(|column| {
        cells
            .iter()
            .map(|row| row[column].width())
            .chain([heads[column].len()])
            .max()
            .unwrap_or(0)
            .min(LONGEST_HOSTS)
    });
    let id_width = 1 + stats.count.saturating_sub(1).to_string().len();
    let text = |id: &str, bytes: &str, [number, hosts]: [&str; 2]| {
        format!(
            " {id:<id_width$} {bytes:>10}  {number:>number_width$}  {}  ",
            fit(hosts, hosts_width)
        )
    };
    let room = usize::from(area.width).saturating_sub(text("", "", heads).width() + 2);
    let path_width = Some(room.saturating_sub(WIDEST_BAR.min(room / 3) + 1))
        .filter(|&width| width >= SHORTEST_PATH)
        .unwrap_or(0);
    let bar_width = room.saturating_sub(path_width + 1);
    let first_file = if path_width > 0 { "first file" } else { "" };
    put(
        frame,
        head,
        vec![Line::styled(
            format!(" {}{:bar_width$} {first_file}", text("", "size", heads), ""),
            theme.faint(),
        )],
    );

    let first_path = |partition| {
        plan.chunks(partition)
            .next()
            .map(|chunk| scene.tree().short_path(plan.file(chunk)))
    };
    let paths: Vec<String> = window
        .clone()
        .map(|partition| first_path(partition).unwrap_or_default())
        .collect();
    let row = |((partition, [number, hosts]), path): ((usize, &[String; 2]), String)| {
        let (bytes, step) = (
            plan.sizes()[partition],
            plan.steps()[plan.step_of(partition)],
        );
        let spans = [
            Span::styled(
                text(&format!("P{partition}"), &size(bytes), [number, hosts])
                    + &bar(bytes, stats.max, bar_width),
                theme.partition(partition),
            ),
            Span::styled(format!(" {path}"), theme.faint()),
        ];
        let is_linked = || {
            state
                .cursors
                .file
                .is_some_and(|file| plan.step_touches(step, file))
        };
        marked(
            mark(
                state,
                Pane::Partitions,
                partition == state.cursors.partitions.at,
                is_linked,
            ),
            spans,
        )
    };
    put(
        frame,
        list,
        window
            .zip(&cells)
            .zip(fit_paths(&paths, path_width))
            .map(row)
            .collect(),
    );
}

fn summary(state: &State, scene: &Scene, planned: &PlanSummary, width: u16) -> Vec<Line<'static>> {
    let mut lines = if state.records.is_wanted {
        records(state, scene, planned, width)
    } else {
        vec![]
    };
    lines.extend(wrapped(
        &explain::spread(&planned.stats),
        width,
        Style::new(),
    ));
    lines.extend(wrapped(&planned.why, width, Style::new().bold()));
    lines
}

fn records(state: &State, scene: &Scene, planned: &PlanSummary, width: u16) -> Vec<Line<'static>> {
    let (text, style) = match (Records::why_unknown(scene), state.records.counts(scene)) {
        (Some(why), _) => (format!("Records unknown: {why}."), state.theme.faint()),
        (None, Some(Ok(counts))) => (counts.summary.clone(), Style::new()),
        (None, Some(Err(why))) => (
            format!("Records unknown: {why}"),
            state.theme.severity(Severity::Error),
        ),
        (None, None) => (
            format!(
                "Counting lines… {} of {}",
                size(state.records.progress.get()),
                size(planned.plan.inputs.bytes)
            ),
            state.theme.accent(),
        ),
    };
    let mut lines = wrapped(&text, width, style);
    let (partition, has_lines) = (
        state.cursors.partitions.at,
        Records::why_unknown(scene).is_none(),
    );
    let texts = state.records.first_and_last(scene, partition);
    for (index, label) in ["first", "last "]
        .into_iter()
        .enumerate()
        .filter(|_| has_lines)
    {
        let text = texts.map_or(String::new(), |texts| {
            format!("P{partition} {label} │ {}", texts[index])
        });
        lines.push(Line::styled(
            fit(&text, width.into()),
            state.theme.partition(partition),
        ));
    }
    lines
}
