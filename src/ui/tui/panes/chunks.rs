//! Pane 2: the selected file, drawn to scale as blocks and as each reader's chunks.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::row_groups::{FileGroups, why_not_drawn};
use super::ruler::{Ruler, StretchLabel};
use crate::answer::analysis::{PlanSummary, ReaderResult};
use crate::answer::explanation;
use crate::spark::cluster::NodeId;
use crate::spark::files::{BlockHosts, EntryId, FileSystem, Listing};
use crate::spark::plan::{Placement, Plan};
use crate::spark::settings::Reader;
use crate::support::text::{counted, exact_size, fit, size};
use crate::ui::tui::theme::Theme;
use crate::ui::tui::widgets::{hanging, put};

pub const HELP: &[&str] = &[
    "The selected file, drawn to scale from its first byte to its last. The top row shows the blocks in which it is \
     stored, with the hosts that hold them.",
    "Each row below shows one reader's chunks. A chunk is the part of a file that one partition reads. The lines \
     under the rows give the size that chunks are measured against, and why this file was split or stayed whole.",
    "textFile lets the last chunk of a file grow to 1.1 times that size, so as not to make a tiny one.",
    "Parquet keeps its rows in row groups, and ORC in stripes. They are drawn under the chunks. Each goes whole to the \
     chunk that holds the byte marked ▲, so a chunk with no ▲ gets no rows.",
];

const BLOCKS_LABEL: &str = "blocks";
/// No block's part of the row has room to name more hosts than this.
const MOST_HOSTS: usize = 9;

pub struct Props<'a> {
    pub listing: &'a Listing,
    pub placement: &'a Placement,
    pub file: EntryId,
    /// Each gets a row.
    pub results: Vec<&'a ReaderResult>,
    pub chosen: Reader,
    /// Of the chosen reader.
    pub selected_partition: Option<usize>,
    /// While the user steps, how many of the chosen reader's partitions are made so far.
    pub made: Option<usize>,
    pub theme: Theme,
}

impl Props<'_> {
    fn chosen_summary(&self) -> Option<&PlanSummary> {
        let chosen = self.results.iter().find(|own| own.reader == self.chosen);
        chosen?.summary()
    }

    fn groups(&self) -> Option<FileGroups<'_>> {
        FileGroups::of(self.chosen_summary()?, self.file)
    }
}

/// The rows that a file of one chunk takes in a narrow pane: its rulers, and two lines for each note.
pub fn height_of_whole_file(reader_count: usize, chosen: Reader) -> u16 {
    let row_groups = if chosen.records().are_columnar() {
        4
    } else {
        0
    };
    1 + 3 * reader_count as u16 + row_groups
}

pub fn draw(frame: &mut Frame, area: Rect, props: &Props) {
    let mut lines = rows(props, area.width.into());
    let notes = notes(props, area.width);
    if lines.len() + notes.len() < usize::from(area.height) {
        lines.push(Line::default());
    }
    lines.extend(notes);
    lines.push(Line::default());
    let room = usize::from(area.height).saturating_sub(lines.len());
    lines.extend(block_list(props, area.width.into(), room));
    put(frame, area, lines);
}

fn rows(props: &Props, width: usize) -> Vec<Line<'static>> {
    let names = props.results.iter().map(|result| result.reader.name());
    let groups = props.groups();
    let labels = names.chain(groups.as_ref().map(FileGroups::label));
    let label_width = labels.map(str::len).fold(BLOCKS_LABEL.len(), usize::max) + 1;
    let ruler = Ruler {
        width: width.saturating_sub(label_width),
        bytes: props.listing.size(props.file),
    };
    let row = |label: &str, style: Style, spans: Vec<Span<'static>>| {
        let mut line = Line::from(Span::styled(fit(label, label_width), style));
        line.extend(spans);
        line
    };
    let mut lines = vec![row(BLOCKS_LABEL, Style::new(), blocks_ruler(props, ruler))];
    for result in &props.results {
        let style = if result.reader == props.chosen {
            props.theme.accent()
        } else {
            Style::new()
        };
        let spans = match result.summary() {
            Some(summary) => chunks_ruler(props, summary, ruler),
            None => vec![Span::styled("no plan", props.theme.faint())],
        };
        lines.push(row(result.reader.name(), style, spans));
        if let Some(groups) = &groups
            && result.reader == props.chosen
        {
            lines.push(row("", Style::new(), groups.marks(ruler, props.theme)));
            lines.push(row(
                groups.label(),
                Style::new(),
                groups.spans(ruler, props.theme),
            ));
        }
    }
    lines
}

fn blocks_ruler(props: &Props, ruler: Ruler) -> Vec<Span<'static>> {
    if ruler.bytes == 0 {
        return vec![Span::styled("none: the file is empty", props.theme.faint())];
    }
    let blocks = props.placement.blocks(props.file);
    let topology = props.placement.topology();
    let label = |block| {
        let nodes = replicas(props, block).into_iter();
        let hosts: Vec<&str> = nodes
            .map(|id| topology.host(topology.node(id).host))
            .collect();
        StretchLabel {
            names: vec![
                explanation::hosts(&hosts, MOST_HOSTS),
                explanation::hosts(&hosts, 1),
            ],
            style: Style::new(),
        }
    };
    ruler.spans(|offset| Some(blocks.block_at(offset)), label)
}

fn chunks_ruler(props: &Props, summary: &PlanSummary, ruler: Ruler) -> Vec<Span<'static>> {
    let plan = &summary.plan;
    let input = plan.inputs.inputs_of(props.file).next();
    let file = match input.map(|input| plan.file_chunks(input)) {
        Some(file) if file.partition(0).is_some() => file,
        _ => {
            let name = props.listing.name(props.file);
            let why = explanation::skipped(plan.inputs.fate(props.file), name);
            return vec![Span::styled(why, props.theme.faint())];
        }
    };
    let is_chosen = plan.reader == props.chosen;
    let label = |index: u64| {
        let partition = file.partition(index as usize).unwrap_or_default();
        let chunk = file.chunks()[index as usize];
        let length = size(chunk.length);
        if is_chosen && props.made.is_some_and(|made| partition >= made) {
            return StretchLabel {
                names: vec![format!("{length}, in no partition yet"), length],
                style: props.theme.faint(),
            };
        }
        // Another reader's P0 is another partition, so it does not get the colour of this one's.
        let mut style = if is_chosen {
            props.theme.partition(partition)
        } else {
            props.theme.faint()
        };
        if is_chosen && props.selected_partition == Some(partition) {
            style = style.bold();
        }
        let name = format!("P{partition}");
        let row_index = summary.row_index.as_ref();
        let names = if row_index.and_then(|index| index.rows_in(chunk)) == Some(0) {
            vec![
                format!("{name} {length}, no rows"),
                format!("{name} no rows"),
                name,
            ]
        } else {
            vec![format!("{name} {length}"), name]
        };
        StretchLabel { names, style }
    };
    ruler.spans(|offset| Some(file.index_at(offset) as u64), label)
}

/// Why each reader split the file or not, the chosen reader first.
fn notes(props: &Props, width: u16) -> Vec<Line<'static>> {
    let summaries = props.results.iter().filter_map(|result| result.summary());
    let mut plans: Vec<&Plan> = summaries.map(|summary| &summary.plan).collect();
    plans.sort_by_key(|plan| plan.reader != props.chosen);
    let mut lines = vec![];
    if let Some(groups) = props.groups() {
        lines.extend(hanging(&groups.note(), width, "  ", Style::new()));
    } else if let Some(summary) = props.chosen_summary()
        && let Some(why) = why_not_drawn(summary, props.file)
    {
        lines.extend(hanging(&why, width, "  ", props.theme.warning()));
    }
    for plan in plans {
        let Some(input) = plan.inputs.inputs_of(props.file).next() else {
            continue;
        };
        let mut note = explanation::cut_note(plan, input);
        // The note of a reader that keeps files whole already names it.
        if !plan.reader.records().are_whole_files() {
            note = format!("{}: {note}", plan.reader.name());
        }
        lines.extend(hanging(&note, width, "  ", Style::new()));
        // The size says nothing about the chunks of a reader that splits no file.
        if plan.reader == props.chosen && plan.all_kept_whole().is_none() {
            let formula = format!("  {}", explanation::formula_result(plan));
            lines.extend(hanging(&formula, width, "    ", props.theme.faint()));
        }
    }
    lines
}

/// At most `room` lines.
fn block_list(props: &Props, width: usize, room: usize) -> Vec<Line<'static>> {
    let blocks = props.placement.blocks(props.file);
    let topology = props.placement.topology();
    let bytes = props.listing.size(props.file);
    let mut heading = format!("{} in {}", size(bytes), counted(blocks.count(), "block"));
    if exact_size(bytes) != size(bytes) {
        heading = format!("{heading} ({})", exact_size(bytes));
    }
    let mut texts = vec![heading];
    let file_system = props.placement.file_system;
    if file_system.block_hosts != BlockHosts::Replicas
        && *file_system != FileSystem::LOCAL
        && props.placement.cluster().is_none()
    {
        texts.push(format!(
            "{} has no nodes, so Hadoop reports localhost.",
            file_system.name
        ));
    }
    for block in (0..blocks.count()).take(room.saturating_sub(texts.len())) {
        let range = blocks.range(block);
        let length = size(range.end - range.start);
        let start = size(range.start);
        let nodes = replicas(props, block).into_iter();
        let nodes: Vec<&str> = nodes.map(|node| topology.node_path(node)).collect();
        texts.push(format!("{length:>9} from {start:<9} {}", nodes.join(", ")));
    }
    // A heading with no block under it says nothing new.
    if texts.len() == 1 && blocks.count() > 0 {
        return vec![];
    }
    let line = |text: String| Line::styled(fit(&text, width), props.theme.faint());
    texts.into_iter().map(line).collect()
}

fn replicas(props: &Props, block: u64) -> Vec<NodeId> {
    let mut nodes = vec![];
    props
        .placement
        .blocks(props.file)
        .replicas(block, &mut nodes);
    nodes
}
