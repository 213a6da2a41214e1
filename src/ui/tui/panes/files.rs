//! Pane 1: each file with its size, and where it goes or why it does not.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::answer::explanation;
use crate::answer::stepping::Position;
use crate::spark::files::{EntryId, EntryKind, InputTree};
use crate::spark::plan::{FileFate, InputId, KeptWhole, Plan};
use crate::spark::settings::Reader;
use crate::support::text::{grouped, size};
use crate::ui::tui::cursor::Cursor;
use crate::ui::tui::state::{FileList, FileRow, NOTICE_TIME};
use crate::ui::tui::theme::Theme;
use crate::ui::tui::widgets::{
    Content, ListRow, RowMark, TableColumn, WindowedTable, padded, put_wrapped,
};

pub const HELP: &[&str] = &[
    "Every file below the path, in the order in which Spark lists them. \"goes to\" names the partitions that read \
     the file, P0 being the first, or says why the chosen reader skips it.",
    "A file is \"pruned\" if the where clause rules out its key=value folder. W edits the clause.",
    "Checksums, markers such as _SUCCESS and a table's metadata share the last row. Enter opens it.",
    "While you step in pane 3, this pane shows the files as they are after that step.",
];

const COLUMNS: [TableColumn; 3] = [
    TableColumn::path("name").shrinking_to(12),
    TableColumn::number("size"),
    TableColumn::text("goes to").shrinking_to(22).optional(1),
];
const NAMED_PARTITIONS: usize = 3;

pub struct Props<'a> {
    pub tree: &'a InputTree,
    pub rows: &'a FileList,
    pub plan: Option<&'a Plan>,
    /// How many of the folded files the plan reads.
    pub folded_files_read: usize,
    pub selected: Option<FileRow>,
    /// The step whose files are marked as belonging together.
    pub linked_step: Option<Position<'a>>,
    /// While the user steps, the step after which the files are shown.
    pub shown_step: Option<Position<'a>>,
    /// In seconds since 1970.
    pub now: u32,
    pub has_focus: bool,
    pub theme: Theme,
}

pub fn subject(tree: &InputTree, rows: &FileList) -> String {
    let order = rows.options.sort.label();
    let filter = &rows.options.filter;
    if filter.is_empty() {
        return order.to_owned();
    }
    let matching = grouped(rows.count() as u64);
    let all = grouped(tree.leaves.len() as u64);
    format!("{matching} of {all} match \"{filter}\", {order}")
}

pub fn draw(frame: &mut Frame, area: Rect, props: &Props, cursor: &mut Cursor) {
    if props.rows.count() == 0 {
        put_wrapped(
            frame,
            padded(area),
            why_empty(props.tree),
            props.theme.faint(),
        );
        return;
    }
    let table = WindowedTable {
        columns: &COLUMNS,
        row_count: props.rows.count(),
        cursor,
        has_focus: props.has_focus,
        theme: props.theme,
    };
    table.draw(frame, area, |index| match props.rows.entry(index) {
        Some(id) => entry_row(props, id),
        None => fold_row(props),
    });
}

fn why_empty(tree: &InputTree) -> &'static str {
    if !tree.leaves.is_empty() {
        "No file matches the filter. Esc clears it."
    } else if tree.listing.info.is_first_hand() {
        "No files yet. Waiting for some to appear."
    } else {
        "The listing has no files here."
    }
}

fn entry_row(props: &Props, id: EntryId) -> ListRow {
    let metadata = props.tree.listing.metadata(id);
    let mut path = props.tree.short_path(id);
    if metadata.kind == EntryKind::Folder {
        path.push('/');
    }
    let size = match metadata.kind {
        EntryKind::Folder | EntryKind::BrokenLink => String::new(),
        EntryKind::File | EntryKind::NotUtf8 | EntryKind::OldMarker | EntryKind::DoubleSlash => {
            size(metadata.size)
        }
    };
    let mark = if props.selected == Some(FileRow::Entry(id)) {
        RowMark::Selected
    } else if props.linked_step.is_some_and(|step| step.touches(id)) {
        RowMark::Linked
    } else {
        RowMark::None
    };
    let is_new = u64::from(props.now.saturating_sub(metadata.changed)) < NOTICE_TIME.as_secs();
    let style = if is_new {
        props.theme.good()
    } else {
        Style::new()
    };
    ListRow {
        mark,
        is_new,
        cells: vec![
            Content::Text(path, style),
            Content::Text(size, style),
            destination(props, id),
        ],
    }
}

fn fold_row(props: &Props) -> ListRow {
    let folded = &props.rows.folded;
    let faint = props.theme.faint();
    let sign = if props.rows.options.is_unfolded {
        "▾"
    } else {
        "▸"
    };
    let noun = if folded.has_table_metadata {
        "metadata files"
    } else {
        "checksums, markers"
    };
    let count = grouped(folded.files.len() as u64);
    let destination = if props.plan.is_none() {
        Content::plain("")
    } else if props.folded_files_read == 0 {
        Content::Text("skipped".to_owned(), faint)
    } else {
        let read = grouped(props.folded_files_read as u64);
        Content::Text(format!("{read} read as data"), props.theme.warning())
    };
    let cells = vec![
        Content::Words(Line::styled(format!("{sign} {count} {noun}"), faint)),
        Content::Text(size(folded.bytes), faint),
        destination,
    ];
    ListRow::new(
        RowMark::selected_if(props.selected == Some(FileRow::Fold)),
        cells,
    )
}

fn destination(props: &Props, id: EntryId) -> Content {
    let listing = &props.tree.listing;
    let faint = |text: &str| Content::Text(text.to_owned(), props.theme.faint());
    if let Some(folder) = listing.as_folder(id) {
        let why_unlisted = listing.folder(folder).why_unlisted.as_ref();
        return faint(explanation::folder_state(why_unlisted));
    }
    let Some(plan) = props.plan else {
        return Content::plain("");
    };
    // One word is enough, since the header shows the clause. That leaves room for the folder's name.
    if plan.inputs.fate(id) == FileFate::Pruned {
        return faint("pruned");
    }
    let input = plan.inputs.inputs_of(id).next();
    let Some(input) = input.filter(|&input| plan.file_chunks(input).partition(0).is_some()) else {
        return faint(explanation::skipped(plan.inputs.fate(id), listing.name(id)));
    };
    let made = props
        .shown_step
        .map_or(plan.partition_count(), Position::made);
    let Some(mut line) = partition_names(plan, input, made, props.theme) else {
        return faint(not_yet_text(plan.reader));
    };
    if plan.inputs.inputs_of(id).nth(1).is_some() {
        line.push_span(" and again");
    } else if let Some(KeptWhole::ByCodec(codec)) = plan.kept_whole(input) {
        line.push_span(format!(" ({}: not split)", codec.name()));
    }
    Content::Words(line)
}

fn not_yet_text(reader: Reader) -> &'static str {
    if reader.rule().goes_by_replicas() {
        "still free"
    } else if reader.rule().joins_files() {
        "not packed yet"
    } else {
        "not split yet"
    }
}

/// `P3`, `P3–P9` or `P3 P5 P8 +12`, among the first `made` partitions. `None` if the file's first chunk is in none of them.
fn partition_names(
    plan: &Plan,
    input: InputId,
    made: usize,
    theme: Theme,
) -> Option<Line<'static>> {
    let name = |partition: usize| Span::styled(format!("P{partition}"), theme.partition(partition));
    let file = plan.file_chunks(input);
    let chunk_count = file.chunks().len();
    if !plan.reader.rule().joins_files() {
        // A file's chunks are consecutive partitions.
        let first = file.partition(0)?;
        return match made.saturating_sub(first).min(chunk_count) {
            0 => None,
            1 => Some(name(first).into()),
            count => Some(vec![name(first), "–".into(), name(first + count - 1)].into()),
        };
    }
    let first_few = file.partitions().take(NAMED_PARTITIONS);
    let mut partitions: Vec<usize> = first_few.filter(|&partition| partition < made).collect();
    partitions.dedup();
    let (&first, others) = partitions.split_first()?;
    let mut line = Line::from(name(first));
    for &partition in others {
        line.extend([" ".into(), name(partition)]);
    }
    if chunk_count > NAMED_PARTITIONS {
        let more = grouped((chunk_count - NAMED_PARTITIONS) as u64);
        line.push_span(format!(" +{more}"));
    }
    Some(line)
}
