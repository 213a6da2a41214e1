//! The picture of a DataFrame reader: partitions as bins that fill from a line of waiting chunks.

use ratatui::style::Style;

use super::bar::{Fill, Scale, Stretch};
use super::chart::{AxisLabel, Body, Margins, Row, spaced};
use super::props::{Picture, Props};
use crate::spark::plan::Chunk;
use crate::support::text::{counted, size};

pub const HELP: &[&str] = &[
    "Spark sorts all chunks, largest first, and fills one partition at a time.",
    "█ is data, and ╱ is the open cost that each chunk adds. [═] is waiting. A partition closes when the next \
     chunk would pass ┆.",
];

pub const BUCKETS_HELP: &[&str] =
    &["A bucketed scan makes one partition of each bucket's files. █ is data, and [═] is waiting."];

/// Room for `P19999999`.
const NAME_WIDTH: u16 = 9;

pub fn picture(props: &Props, open_cost: i64, width: u16, room: usize) -> Picture {
    let margins = Margins {
        group: 0,
        name: NAME_WIDTH,
        has_notes: true,
    };
    let bins = Bins {
        props,
        open_cost: open_cost.max(0) as u64,
        scale: scale(props),
        bar_width: margins.bar_width(width),
    };
    let count = props.plan.partition_count();
    let made = props.position().made();
    let for_bins = room.saturating_sub(2).max(1);
    let start = made.saturating_sub(for_bins);

    let mut rows = vec![bins.waiting(), bins.heading()];
    rows.extend((start..made).map(|partition| bins.bin(partition)));
    rows.resize_with(2 + count.min(for_bins), || bins.empty_bin());
    Picture {
        rows: spaced(rows, room),
        margins,
    }
}

/// Twice the limit leaves room to show the chunk that did not fit.
fn scale(props: &Props) -> Scale {
    let limit = props.plan.size_limit();
    Scale {
        most: limit.map_or(props.stepping.largest_partition, |limit| {
            limit.saturating_mul(2)
        }),
        limit,
        ticks: vec![],
    }
}

struct Bins<'a> {
    props: &'a Props<'a>,
    open_cost: u64,
    scale: Scale,
    bar_width: u16,
}

impl Bins<'_> {
    fn heading(&self) -> Row {
        let label = |limit| AxisLabel {
            at: limit,
            mark: "┆",
            text: format!("room for {}", size(limit)),
        };
        let labels = self.scale.limit.into_iter().map(label).collect();
        Row {
            body: Body::Axis(labels, self.scale.clone()),
            figure: "data".to_owned(),
            ..Row::default()
        }
    }

    /// The chunks of the partitions that are still to be made, in Spark's order.
    fn chunks_to_come(&self) -> impl Iterator<Item = Chunk> {
        let plan = self.props.plan;
        let partitions = self.props.position().made()..plan.partition_count();
        partitions.flat_map(|partition| plan.chunks(partition))
    }

    fn bin(&self, partition: usize) -> Row {
        let props = self.props;
        let style = props.theme.partition(partition);
        let count = props.plan.chunks(partition).len() as u64;
        let is_current = props.position().partition() == Some(partition);
        let mut stretches = props.contents(partition, self.bar_width);
        let open_cost = self.open_cost.saturating_mul(count);
        stretches.push(Stretch::new(open_cost, Fill::Hatched, style).named("open cost", ""));
        if is_current
            && self.scale.limit.is_some()
            && let Some(next) = self.chunks_to_come().next()
        {
            let stretch = Stretch::new(next.length, Fill::Hollow, props.theme.faint());
            stretches.push(stretch.named("no room", "for the next"));
        }
        let noun = if props.plan.cuts_any_file() {
            "chunk"
        } else {
            "file"
        };
        Row {
            is_current,
            name_style: style,
            body: Body::Bar(stretches, self.scale.clone()),
            figure: size(props.plan.sizes()[partition]),
            note: props.faint(counted(count, noun)),
            ..Row::named(format!("P{partition}"))
        }
    }

    fn empty_bin(&self) -> Row {
        Row {
            body: Body::Bar(vec![], self.scale.clone()),
            ..Row::default()
        }
    }

    fn waiting(&self) -> Row {
        let props = self.props;
        let bytes = props.stepping.bytes_to_go(props.position());
        let mut stretches = vec![];
        let mut rest = bytes;
        for chunk in self.chunks_to_come().take(self.bar_width.into()) {
            stretches.push(props.stretch(chunk, Fill::Hollow, Style::new()));
            rest -= chunk.length;
        }
        stretches.push(Stretch::new(rest, Fill::Hollow, Style::new()));
        let scale = Scale {
            limit: None,
            ..self.scale.clone()
        };
        Row {
            body: Body::Bar(stretches, scale),
            figure: size(bytes),
            ..Row::named("waiting")
        }
    }
}
