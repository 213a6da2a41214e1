//! The picture of `textFile` and Hive's reader: a ruler laid along each file, and a close look at what is left of the current one.

use ratatui::style::Style;
use ratatui::text::Span;

use super::bar::{Fill, Scale, Stretch};
use super::chart::{AxisLabel, Body, Margins, Row, spaced, window};
use super::props::{Picture, Props};
use crate::answer::stepping::Position;
use crate::spark::plan::{Chunk, CutFormula, InputId, Trace};
use crate::support::text::{counted, size};

pub const HELP: &[&str] = &[
    "textFile splits each file alone, from its start. █ is a partition, [═] is still to do, and : marks the size \
     of a chunk.",
    "The close-up shows what was left of the current file. If that passes ┆, at 1.1 chunks, one chunk is split \
     off. Otherwise all of it is one partition.",
];

pub const HIVE_HELP: &[&str] = &[
    "Hive's reader splits each file alone, by a size that each folder has for itself. █ is a partition, [═] is still \
     to do, and : marks the size of a chunk.",
    "The close-up shows what was left of the current file, against the 1.1 chunks at ┆. ORC files have no such \
     ruler: they are split between stripes, or at blocks.",
];

/// `None` for a file that is not split by a size.
type FormulaOf<'a> = &'a dyn Fn(InputId) -> Option<CutFormula>;

/// Marks of the ruler that are closer than this many columns would hide the bar.
const CLOSEST_TICKS: u64 = 4;
/// The close look has an empty row, an axis and a bar.
const CLOSE_LOOK_ROWS: usize = 3;

pub fn picture(props: &Props, formula_of: FormulaOf, width: u16, room: usize) -> Picture {
    let margins = Margins {
        group: 0,
        name: (width / 4).min(30),
        has_notes: true,
    };
    let ruler = Ruler {
        props,
        formula_of,
        bar_width: margins.bar_width(width),
    };
    let count = props.plan.inputs.files.len();
    let current = props.position().chunk();
    let has_close_look = room >= CLOSE_LOOK_ROWS + 3;
    let for_files = room.saturating_sub(1 + usize::from(has_close_look) * CLOSE_LOOK_ROWS);
    let shown = window(
        count,
        current.map_or(0, |chunk| chunk.input.index()),
        for_files,
    );

    let in_focus = current.map_or(InputId::new(0), |chunk| chunk.input);
    let mut rows = vec![ruler.heading(in_focus, shown.len(), count)];
    let files = shown.map(|index| ruler.file(InputId::new(index), current));
    rows.extend(spaced(files.collect(), for_files));
    if has_close_look {
        rows.push(Row::default());
        // Before the first step, it shows the first file.
        let first = Position::new(props.plan, 1).chunk();
        rows.extend(ruler.close_look(current.or(first)));
    }
    Picture { rows, margins }
}

struct Ruler<'a> {
    props: &'a Props<'a>,
    formula_of: FormulaOf<'a>,
    bar_width: u16,
}

impl Ruler<'_> {
    fn split_size(&self, input: InputId) -> Option<u64> {
        let plan = self.props.plan;
        let block_size = plan.placement.block_size_of(plan.inputs.files[input]);
        Some((self.formula_of)(input)?.split_size(block_size))
    }

    /// The largest file fills the width, unless it is less than a chunk.
    fn scale(&self, split_size: Option<u64>) -> Scale {
        let plan = self.props.plan;
        let smallest = match &plan.trace {
            Trace::Cut(trace) => trace.formula.smallest_split(),
            // Each folder has its own size, and all files share one scale.
            _ => 1,
        };
        let most = self
            .props
            .stepping
            .largest_file
            .max(smallest.saturating_add(smallest / 4));
        let split_size = split_size.unwrap_or(u64::MAX);
        let count = (most - 1) / split_size;
        let is_legible = count.saturating_mul(CLOSEST_TICKS) <= u64::from(self.bar_width);
        let count = if is_legible { count } else { 0 };
        Scale {
            most,
            limit: None,
            ticks: (1..=count).map(|index| index * split_size).collect(),
        }
    }

    fn heading(&self, in_focus: InputId, shown: usize, count: usize) -> Row {
        let formula = (self.formula_of)(in_focus);
        let scale = self.scale(formula.map(|formula| formula.largest_split()));
        let label = |&at: &u64| AxisLabel {
            at,
            mark: ":",
            text: size(at),
        };
        let files = counted(count as u64, "file");
        Row {
            body: Body::Axis(scale.ticks.iter().map(label).collect(), scale),
            figure: "size".to_owned(),
            ..Row::named(if shown < count {
                format!("{shown} of {files}")
            } else {
                files
            })
        }
    }

    fn file(&self, input: InputId, current: Option<Chunk>) -> Row {
        let plan = self.props.plan;
        let bytes = plan.inputs.sizes[input];
        let own = plan.file_chunks(input);
        let done = match current {
            Some(chunk) if chunk.input == input => own.index_at(chunk.offset) + 1,
            Some(chunk) if chunk.input > input => own.chunks().len(),
            _ => 0,
        };
        let done_bytes = own.chunks().get(done).map_or(bytes, |next| next.offset);

        let mut scale = self.scale(self.split_size(input));
        let is_kept_whole = plan.kept_whole(input).is_some();
        scale
            .ticks
            .retain(|&tick| !is_kept_whole && done_bytes < tick && tick < bytes);
        let mut stretches = self.chunks_made(input, done, done_bytes);
        stretches.push(Stretch::new(
            bytes - done_bytes,
            Fill::Hollow,
            self.props.theme.faint(),
        ));

        let is_current = current.is_some_and(|chunk| chunk.input == input);
        let note = match done.checked_sub(1).map(|last| own.partition(last)) {
            None if is_kept_whole => self.props.faint("kept whole"),
            None => Span::default(),
            Some(None) => self.props.faint("dropped"),
            Some(Some(_)) if own.chunks().len() > 1 => {
                self.props.faint(counted(done as u64, "chunk"))
            }
            Some(Some(partition)) if is_current => self.props.arrow_to(partition),
            Some(Some(partition)) => Span::styled(
                format!("P{partition}"),
                self.props.theme.partition(partition),
            ),
        };
        Row {
            is_current,
            body: Body::Bar(stretches, scale),
            figure: size(bytes),
            note,
            ..Row::named(self.props.tree.short_path(plan.inputs.files[input]))
        }
    }

    /// A file's first `count` chunks, which are one stretch if they outnumber the columns.
    fn chunks_made(&self, input: InputId, count: usize, bytes: u64) -> Vec<Stretch> {
        if count > usize::from(self.bar_width) {
            return vec![Stretch::new(bytes, Fill::Solid, self.props.theme.faint())];
        }
        let own = self.props.plan.file_chunks(input);
        let mut stretches = vec![];
        for (index, chunk) in own.chunks()[..count].iter().enumerate() {
            if let Some(partition) = own.partition(index) {
                stretches.push(self.made(partition, chunk.length));
            }
        }
        stretches
    }

    fn made(&self, partition: usize, bytes: u64) -> Stretch {
        let style = self.props.theme.partition(partition);
        Stretch::new(bytes, Fill::Solid, style).named(format!("P{partition}"), size(bytes))
    }

    /// What was left of the current file, against the 1.1 chunks that decide.
    fn close_look(&self, current: Option<Chunk>) -> [Row; 2] {
        let plan = self.props.plan;
        let chunk = current.filter(|chunk| plan.kept_whole(chunk.input).is_none());
        let split_size = chunk.and_then(|chunk| self.split_size(chunk.input));
        let (Some(chunk), Some(split_size)) = (chunk, split_size) else {
            return [Row::default(), Row::default()];
        };
        let slop = split_size.saturating_add(split_size / 10);
        let left = plan.inputs.sizes[chunk.input] - chunk.offset;
        let scale = Scale {
            most: split_size.saturating_mul(2),
            limit: Some(slop.saturating_add(1)),
            ticks: vec![split_size],
        };
        let labels = vec![
            AxisLabel {
                at: slop,
                mark: "┆",
                text: "1.1 chunks".to_owned(),
            },
            AxisLabel {
                at: split_size,
                mark: ":",
                text: "1 chunk".to_owned(),
            },
        ];
        let to_do = |bytes| Stretch::new(bytes, Fill::Hollow, Style::new());
        let stretches = match self.props.position().partition() {
            Some(partition) => vec![
                self.made(partition, chunk.length),
                to_do(left - chunk.length),
            ],
            None => vec![to_do(left)],
        };
        let axis = Row {
            body: Body::Axis(labels, scale.clone()),
            ..Row::named("close up")
        };
        let bar = Row {
            body: Body::Bar(stretches, scale),
            figure: size(left),
            ..Row::named("left to split")
        };
        [axis, bar]
    }
}
