//! Each file with its size, and where it goes or why it does not.

use ratatui::Frame;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::mark;
use crate::explain;
use crate::listing::{EntryId, EntryKind};
use crate::plan::Plan;
use crate::text::{fit, fit_paths, grouped, printable, size};
use crate::tui::Theme;
use crate::tui::layout::Pane;
use crate::tui::state::{MOMENT, Scene, State, Target};
use crate::tui::widgets::{marked, put, split_top, wrapped};

const NAMED_PARTITIONS: usize = 3;

pub fn subject(scene: &Scene) -> String {
    let (request, all) = (&scene.request, scene.tree().leaves.len());
    match request.filter.as_str() {
        "" => request.sort.label().to_owned(),
        filter => format!(
            "{}, {} of {} match \"{filter}\"",
            request.sort.label(),
            grouped(scene.rows.len() as u64),
            grouped(all as u64)
        ),
    }
}

pub fn draw(frame: &mut Frame, area: Rect, state: &mut State, scene: &Scene) {
    let (tree, theme) = (scene.tree(), state.theme);
    if scene.rows.is_empty() {
        let text = match (tree.leaves.is_empty(), tree.listing.info.is_scanned()) {
            (false, _) => "No file matches the filter. Esc clears it.",
            (true, true) => "No files yet. Waiting for some to appear.",
            (true, false) => "The listing has no files here.",
        };
        return put(
            frame,
            area.inner(Margin::new(1, 0)),
            wrapped(text, area.width - 2, theme.faint()),
        );
    }
    let [head, list] = split_top(area, 1);
    state.view.targets.push((list, Target::Rows(Pane::Files)));
    let window = state
        .cursors
        .rows
        .window(scene.rows.len(), list.height.into());
    let paths: Vec<String> = scene.rows[window.clone()]
        .iter()
        .map(|&id| {
            tree.short_path(id)
                + if tree.listing.kind(id) == EntryKind::Folder {
                    "/"
                } else {
                    ""
                }
        })
        .collect();
    let size_of = |&id: &EntryId| match tree.listing.kind(id) {
        EntryKind::Folder | EntryKind::BrokenLink => String::new(),
        _ => size(tree.listing.size(id)),
    };
    let size_width = scene.rows[window.clone()]
        .iter()
        .map(|id| size_of(id).len())
        .fold("size".len(), usize::max);
    let room = usize::from(area.width).saturating_sub(size_width + 6);
    let longest = paths
        .iter()
        .map(|path| printable(path).width())
        .max()
        .unwrap_or(0);
    let destinations: Vec<_> = scene.rows[window.clone()]
        .iter()
        .map(|&id| destination(scene, id, theme))
        .collect();
    let widest_destination = destinations
        .iter()
        .map(|(text, _)| text.width())
        .fold("goes to".len(), usize::max);
    let name_width = longest
        .max(12)
        .min(room.saturating_sub(widest_destination).max(room / 3));
    put(
        frame,
        head,
        vec![Line::styled(
            format!(
                "  {}  {:>size_width$}  goes to",
                fit("name", name_width),
                "size"
            ),
            theme.faint(),
        )],
    );

    let step = scene
        .plan()
        .filter(|_| matches!(state.view.focus, Pane::Allocation | Pane::Partitions));
    let step = step.and_then(|plan| Some((plan, *plan.steps().get(state.cursors.steps.at)?)));
    let now = crate::clock::now();
    let row = |((&id, path), (destination, style)): ((&EntryId, String), (String, Style))| {
        let item = tree.listing.metadata(id);
        let is_new = now.saturating_sub(item.changed) < MOMENT.as_secs() as u32;
        let spans = [
            Span::styled(
                format!(
                    "{}{path}  {:>size_width$}  ",
                    if is_new { "+" } else { " " },
                    size_of(&id)
                ),
                if is_new { theme.good() } else { Style::new() },
            ),
            Span::styled(fit(&destination, room - name_width), style),
        ];
        marked(
            mark(state, Pane::Files, state.cursors.file == Some(id), || {
                step.is_some_and(|(plan, step)| plan.step_touches(step, id))
            }),
            spans,
        )
    };
    put(
        frame,
        list,
        scene.rows[window]
            .iter()
            .zip(fit_paths(&paths, name_width))
            .zip(destinations)
            .map(row)
            .collect(),
    );
}

fn destination(scene: &Scene, id: EntryId, theme: Theme) -> (String, Style) {
    let listing = &scene.tree().listing;
    if let Some(folder) = listing.as_folder(id) {
        return (
            explain::folder_state(listing.folder(folder).why_unlisted.as_ref()).to_owned(),
            theme.faint(),
        );
    }
    let Some(plan) = scene.plan() else {
        return ("no plan".to_owned(), theme.faint());
    };
    match partitions(plan, id) {
        Some((first, text)) => (text, theme.partition(first)),
        None => (
            explain::skipped(plan.inputs.fate(id), listing.name(id)).to_owned(),
            theme.faint(),
        ),
    }
}

/// The first partition, and `P3`, `P3–P9` or `P3 P5 P8 +12`.
fn partitions(plan: &Plan, id: EntryId) -> Option<(usize, String)> {
    let input = plan.inputs.inputs_of(id).next()?;
    let own = plan.file_chunks(input);
    let (first, count) = (own.partition(0)?, own.chunks().len());
    let mut text = if count > 2 && plan.reader == crate::settings::Reader::TextFile {
        format!("P{first}–P{}", first + count - 1)
    } else {
        let mut named: Vec<String> = own
            .partitions()
            .take(NAMED_PARTITIONS)
            .map(|partition| format!("P{partition}"))
            .collect();
        named.dedup();
        named.extend((count > NAMED_PARTITIONS).then(|| format!("+{}", count - NAMED_PARTITIONS)));
        named.join(" ")
    };
    let cuts_files = !plan.reader.keeps_files_whole() && !plan.reader.is_columnar();
    if plan.inputs.inputs_of(id).nth(1).is_some() {
        text += "  and again";
    } else if let Some(codec) =
        plan.inputs.codecs[input].filter(|codec| cuts_files && !codec.can_be_cut())
    {
        text += &format!("  {}: not cut", codec.name());
    }
    Some((first, text))
}
