//! The selected file, drawn as blocks and as each reader's cuts.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use crate::explain;
use crate::listing::{EntryId, EntryKind};
use crate::plan::Placement;
use crate::summary::ReaderResult;
use crate::text::{counted, exact_size, fit, printable, size};
use crate::tui::state::{Scene, State};
use crate::tui::widgets::{hanging, put, wrapped};

const LABEL_WIDTH: usize = 15;

pub fn draw(frame: &mut Frame, area: Rect, state: &State, scene: &Scene) {
    let (listing, theme) = (&scene.tree().listing, state.theme);
    let Some(file) = state
        .cursors
        .file
        .filter(|&id| listing.kind(id) == EntryKind::File)
    else {
        return put(
            frame,
            area,
            wrapped(
                "Select a file to see its blocks and cuts.",
                area.width,
                theme.faint(),
            ),
        );
    };
    let (placement, bytes) = (
        scene.analyzer.planner.placement(&scene.request.settings),
        listing.size(file),
    );
    let (locations, width) = (
        placement.blocks(file),
        usize::from(area.width).saturating_sub(LABEL_WIDTH),
    );
    let block_label = |block| {
        let hosts = hosts(&placement, file, block);
        (
            vec![explain::hosts(&hosts, 9), explain::hosts(&hosts, 1)],
            Style::new(),
        )
    };
    let blocks = if bytes == 0 {
        vec![Span::styled("none: the file is empty", theme.faint())]
    } else {
        ruler(
            width,
            bytes,
            |offset| locations.block_at(offset),
            block_label,
        )
    };
    let mut lines = vec![labelled("blocks", Style::new(), blocks)];
    for outcome in &scene.analysis.outcomes {
        let style = if outcome.reader == scene.request.reader {
            theme.accent()
        } else {
            Style::new()
        };
        lines.push(labelled(
            outcome.reader.name(),
            style,
            cuts(state, scene, outcome, file, width),
        ));
    }

    let mut notes = vec![];
    notes.extend(scene.plan().and_then(|plan| {
        explain::formula(plan)
            .into_iter()
            .rfind(|line| line.starts_with("max") || line.starts_with("split"))
    }));
    let mut outcomes: Vec<&ReaderResult> = scene.analysis.outcomes.iter().collect();
    outcomes.sort_by_key(|outcome| outcome.reader != scene.request.reader);
    for plan in outcomes
        .iter()
        .filter_map(|outcome| Some(&outcome.planned()?.plan))
    {
        notes.extend(
            plan.inputs
                .inputs_of(file)
                .next()
                .map(|input| format!("{}: {}", plan.reader.name(), explain::cut_note(plan, input))),
        );
    }
    let notes: Vec<Line> = notes
        .iter()
        .flat_map(|note| hanging(note, area.width, "  ", Style::new()))
        .collect();
    let has_room = lines.len() + notes.len() < usize::from(area.height);
    lines.extend(has_room.then(Line::default).into_iter().chain(notes));

    lines.push(Line::default());
    lines.push(Line::styled(
        format!(
            "{} in {}",
            exact_size(bytes),
            counted(locations.count(), "location")
        ),
        theme.faint(),
    ));
    for block in (0..locations.count()).take(usize::from(area.height)) {
        let range = locations.range(block);
        let text = format!(
            "{block:>3}  {:>10} from {:<10} {}",
            size(range.end - range.start),
            size(range.start),
            sites(&placement, file, block).join(", ")
        );
        lines.push(Line::styled(fit(&text, area.width.into()), theme.faint()));
    }
    put(frame, area, lines);
}

fn replicas(placement: &Placement, file: EntryId, block: u64) -> Vec<crate::cluster::NodeId> {
    let mut replicas = vec![];
    placement.blocks(file).replicas(block, &mut replicas);
    replicas
}

fn hosts(placement: &Placement, file: EntryId, block: u64) -> Vec<&str> {
    let topology = placement.topology();
    replicas(placement, file, block)
        .into_iter()
        .map(|site| topology.host(topology.node(site).host))
        .collect()
}

fn sites(placement: &Placement, file: EntryId, block: u64) -> Vec<&str> {
    replicas(placement, file, block)
        .into_iter()
        .map(|site| placement.topology().node_path(site))
        .collect()
}

fn labelled(label: &str, style: Style, spans: Vec<Span<'static>>) -> Line<'static> {
    [Span::styled(fit(label, LABEL_WIDTH), style)]
        .into_iter()
        .chain(spans)
        .collect()
}

fn cuts(
    state: &State,
    scene: &Scene,
    outcome: &ReaderResult,
    file: EntryId,
    width: usize,
) -> Vec<Span<'static>> {
    let (listing, theme) = (&scene.tree().listing, state.theme);
    let Some(plan) = outcome.planned().map(|planned| &planned.plan) else {
        return vec![Span::styled("no plan", theme.faint())];
    };
    let Some(own) = plan
        .inputs
        .inputs_of(file)
        .next()
        .map(|input| plan.file_chunks(input))
        .filter(|own| own.partition(0).is_some())
    else {
        return vec![Span::styled(
            explain::skipped(plan.inputs.fate(file), listing.name(file)),
            theme.faint(),
        )];
    };
    let label = |index: u64| {
        let partition = own.partition(index as usize).unwrap_or_default();
        let is_selected =
            outcome.reader == scene.request.reader && partition == state.cursors.partitions.at;
        let style = if is_selected {
            theme.partition(partition).bold()
        } else {
            theme.partition(partition)
        };
        (
            vec![
                format!("P{partition} {}", size(own.chunks()[index as usize].length)),
                format!("P{partition}"),
            ],
            style,
        )
    };
    ruler(
        width,
        listing.size(file),
        |offset| own.index_at(offset) as u64,
        label,
    )
}

/// Draws the parts of a file to scale. It asks which part lies under each column, so their number does not matter.
/// `label` gives a part's names, the fullest first.
fn ruler(
    width: usize,
    bytes: u64,
    part_at: impl Fn(u64) -> u64,
    label: impl Fn(u64) -> (Vec<String>, Style),
) -> Vec<Span<'static>> {
    // The last column shows the last byte, so that a sliver at the end is seen.
    let offset = |column: usize| {
        if column + 1 == width {
            bytes.saturating_sub(1)
        } else {
            (u128::from(bytes) * column as u128 / width as u128) as u64
        }
    };
    let parts: Vec<u64> = (0..width).map(|column| part_at(offset(column))).collect();
    let segment = |columns: &[u64]| {
        let ((names, style), inner) = (label(columns[0]), columns.len().saturating_sub(2));
        let name = names
            .iter()
            .map(|name| printable(name))
            .flat_map(|name| [format!(" {name} "), name.into_owned()])
            .find(|name| name.width() <= inner)
            .unwrap_or_default();
        let dashes = inner - name.width();
        let text = if columns.len() == 1 {
            "│".to_owned()
        } else {
            format!(
                "├{}{name}{}┤",
                "─".repeat(dashes / 2),
                "─".repeat(dashes.div_ceil(2))
            )
        };
        Span::styled(text, style)
    };
    parts.chunk_by(|a, b| a == b).map(segment).collect()
}
