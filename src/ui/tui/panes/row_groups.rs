//! In pane 2, a file's row groups under its chunks, and which chunk gets each.

use ratatui::text::Span;

use super::ruler::{Ruler, StretchLabel};
use crate::answer::analysis::PlanSummary;
use crate::input::rows::{FileRows, GroupedFormat, RowGroup};
use crate::spark::files::EntryId;
use crate::spark::plan::{InputId, Plan};
use crate::support::text::{counted, grouped};
use crate::ui::tui::theme::Theme;

const DECIDING_BYTE: &str = "▲";

/// The groups of one file that a plan reads.
pub struct FileGroups<'a> {
    plan: &'a Plan,
    input: InputId,
    format: GroupedFormat,
    groups: Vec<RowGroup>,
}

impl<'a> FileGroups<'a> {
    /// `None` unless the file is in a partition and its groups are known.
    pub fn of(summary: &'a PlanSummary, file: EntryId) -> Option<Self> {
        let plan = &summary.plan;
        let index = summary.row_index.as_ref()?;
        let input = plan.inputs.inputs_of(file).next()?;
        plan.file_chunks(input).partition(0)?;
        let FileRows::Groups(groups) = index.file(input) else {
            return None;
        };
        Some(Self {
            plan,
            input,
            format: index.format,
            groups: groups.to_vec(),
        })
    }

    pub fn label(&self) -> &'static str {
        match self.format {
            GroupedFormat::Parquet => "row groups",
            GroupedFormat::Orc => "stripes",
            GroupedFormat::Avro => "Avro blocks",
        }
    }

    fn chunk_of(&self, group: &RowGroup) -> usize {
        let last_byte = self.plan.inputs.sizes[self.input].saturating_sub(1);
        let byte = self.format.deciding_byte(group).min(last_byte);
        self.plan.file_chunks(self.input).index_at(byte)
    }

    fn partition_of(&self, group: &RowGroup) -> usize {
        let file = self.plan.file_chunks(self.input);
        file.partition(self.chunk_of(group)).unwrap_or_default()
    }

    /// Each group in the colour of the partition that reads it.
    pub fn spans(&self, ruler: Ruler, theme: Theme) -> Vec<Span<'static>> {
        let group_at = |offset| {
            let started = self.groups.partition_point(|group| group.start <= offset);
            let index = started.saturating_sub(1);
            let group = self.groups.get(index)?;
            (offset < group.start.saturating_add(group.length)).then_some(index as u64)
        };
        let label = |index: u64| {
            let group = &self.groups[index as usize];
            let partition = self.partition_of(group);
            let rows = counted(group.rows, "row");
            StretchLabel {
                names: vec![format!("{rows} → P{partition}"), rows, grouped(group.rows)],
                style: theme.partition(partition),
            }
        };
        ruler.spans(group_at, label)
    }

    /// A mark for each group's deciding byte, under the chunk that holds it.
    pub fn marks(&self, ruler: Ruler, theme: Theme) -> Vec<Span<'static>> {
        let file = self.plan.file_chunks(self.input);
        let mut marks = vec![Span::raw(" "); ruler.width];
        for column in 0..ruler.width.saturating_sub(1) {
            let start = ruler.offset_at(column);
            let is_before = |group: &RowGroup| self.format.deciding_byte(group) < start;
            let Some(group) = self.groups.get(self.groups.partition_point(is_before)) else {
                break;
            };
            if self.format.deciding_byte(group) >= ruler.offset_at(column + 1) {
                continue;
            }
            // A chunk that starts within this column is drawn from the next one.
            let is_in_next_chunk = self.chunk_of(group) != file.index_at(start);
            let style = theme.partition(self.partition_of(group));
            marks[column + usize::from(is_in_next_chunk)] = Span::styled(DECIDING_BYTE, style);
        }
        marks
    }

    /// The rule, and what it means for this file.
    pub fn note(&self) -> String {
        let name = self.format.group_name();
        let byte = match self.format {
            GroupedFormat::Parquet => "middle",
            GroupedFormat::Orc | GroupedFormat::Avro => "first",
        };
        let rule = format!(
            "A {name} goes whole to the chunk that holds its {byte} byte ({DECIDING_BYTE})."
        );
        let with_rows = self.groups.iter().filter(|group| group.rows > 0);
        let mut chunks_with_rows: Vec<usize> =
            with_rows.map(|group| self.chunk_of(group)).collect();
        chunks_with_rows.dedup();
        let chunks = self.plan.file_chunks(self.input).chunks().len();
        let groups = counted(self.groups.len() as u64, name);
        match chunks - chunks_with_rows.len() {
            _ if chunks_with_rows.is_empty() => "This file has no rows.".to_owned(),
            0 => format!("{rule} This file has {groups}."),
            empty => format!(
                "{rule} This file has {groups}, which leaves {} of its {} with no rows.",
                grouped(empty as u64),
                counted(chunks as u64, "chunk")
            ),
        }
    }
}

/// Why a file's groups are not drawn, where its footer was looked for.
pub fn why_not_drawn(summary: &PlanSummary, file: EntryId) -> Option<String> {
    let input = summary.plan.inputs.inputs_of(file).next()?;
    let index = summary.row_index.as_ref()?;
    match index.file(input) {
        FileRows::Groups(_) | FileRows::NotOpened => None,
        FileRows::Damaged(reason) => Some(format!("Spark fails on this file: {reason}.")),
        FileRows::Hidden(reason) => Some(format!("This file's rows are unknown: {reason}.")),
        FileRows::Obstructed(why) => Some(format!("This file's rows are unknown: {why}.")),
        FileRows::Unreadable(error) => Some(format!("This file's rows are unknown: {error}.")),
    }
}
