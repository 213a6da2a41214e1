//! The picture of Iceberg's rule: row groups drop from a waiting line into the bins that are open.

use ratatui::style::Style;

use super::bar::{Fill, Scale, Stretch};
use super::chart::{AxisLabel, Body, Margins, Row, spaced, window};
use super::props::{Picture, Props};
use crate::answer::explanation::bin_name;
use crate::answer::stepping::BinHistory;
use crate::spark::plan::{BinId, BinsDecision, SliceId};
use crate::support::text::size;

pub const HELP: &[&str] = &[
    "Iceberg puts each row group, unsorted, in the oldest open bin that has room up to ┆, or else in a new one. \
     When more bins are open than the lookback, the heaviest closes and is the next partition.",
    "█ is data, and ╱ is what deletes or the open cost add to its weight. [═] is waiting.",
];

/// Room for `bin 99999`.
const NAME_WIDTH: u16 = 9;

pub fn picture(props: &Props, history: &BinHistory, width: u16, room: usize) -> Picture {
    let formula = &history.trace.formula;
    let margins = Margins {
        group: 0,
        name: NAME_WIDTH,
        has_notes: true,
    };
    let split_size = formula.split_size();
    let view = OpenBins {
        props,
        history,
        // Only a bin with one heavy slice passes the limit.
        scale: Scale {
            most: formula.totals.heaviest.clamp(
                split_size.saturating_add(split_size / 8),
                split_size.saturating_mul(2),
            ),
            limit: Some(split_size),
            ticks: vec![],
        },
        bar_width: margins.bar_width(width).into(),
    };
    // One more than the lookback is open just before the heaviest closes.
    let most_open = history
        .trace
        .bins
        .len()
        .min(formula.lookback.value as usize + 1);
    let for_bins = most_open.min(room.saturating_sub(2).max(1));
    let open = history.open_at(props.position());
    let current = open.iter().position(|&id| Some(id) == view.current_bin());
    let shown = window(open.len(), current.unwrap_or(0), for_bins);

    let mut rows = vec![view.waiting(), view.heading(split_size, open.len())];
    rows.extend(open[shown].iter().map(|&id| view.bin(id)));
    rows.resize_with(2 + for_bins, || Row {
        body: Body::Bar(vec![], view.scale.clone()),
        ..Row::default()
    });
    Picture {
        rows: spaced(rows, room),
        margins,
    }
}

struct OpenBins<'a> {
    props: &'a Props<'a>,
    history: &'a BinHistory,
    scale: Scale,
    bar_width: usize,
}

impl OpenBins<'_> {
    fn current_bin(&self) -> Option<BinId> {
        let trace = &self.history.trace;
        Some(
            match self.props.position().step_in(&trace.steps)?.decision {
                BinsDecision::Binned(slice, _) => trace.slices[slice].bin,
                BinsDecision::Closed(bin, _) => bin,
            },
        )
    }

    fn weight_of(&self, slice: SliceId) -> u64 {
        self.history.trace.weight_of(slice, &self.props.plan.inputs)
    }

    fn heading(&self, split_size: u64, in_picture: usize) -> Row {
        let label = AxisLabel {
            at: split_size,
            mark: "┆",
            text: format!("room for {}", size(split_size)),
        };
        let open = in_picture - usize::from(self.props.position().partition().is_some());
        Row {
            body: Body::Axis(vec![label], self.scale.clone()),
            figure: "weight".to_owned(),
            ..Row::named(format!("{open} open"))
        }
    }

    /// A slice's data, and then what its deletes or the open cost add.
    fn stretches(&self, slice: SliceId, fill: Fill, style: Style) -> [Stretch; 2] {
        let range = self.history.trace.slices[slice].range();
        let added = self.weight_of(slice) - range.length;
        [
            self.props.stretch(range, fill, style),
            Stretch::new(added, Fill::Hatched, style),
        ]
    }

    fn bin(&self, id: BinId) -> Row {
        let props = self.props;
        let position = props.position();
        let bin = self.history.bin_at(position, id);
        let partition = self.history.trace.bins[id].partition as usize;
        let style = props.theme.partition(partition);
        let stretches = if bin.slices.len() * 2 > self.bar_width {
            vec![
                Stretch::new(bin.load.bytes, Fill::Solid, style),
                Stretch::new(bin.load.weight - bin.load.bytes, Fill::Hatched, style),
            ]
        } else {
            let slices = bin.slices.iter();
            slices
                .flat_map(|&slice| self.stretches(slice, Fill::Solid, style))
                .collect()
        };
        let is_current = self.current_bin() == Some(id);
        let note = match bin.slices {
            _ if position.partition() == Some(partition) => props.arrow_to(partition),
            [_] if is_current => props.faint("new"),
            [.., newest] if is_current => {
                props.faint(format!("+{}", size(self.weight_of(*newest))))
            }
            _ => props.faint(""),
        };
        Row {
            is_current,
            name_style: style,
            body: Body::Bar(stretches, self.scale.clone()),
            figure: size(bin.load.weight),
            note,
            ..Row::named(bin_name(id))
        }
    }

    /// Each waiting slice is as long as it weighs, so that one can see where the next will fit.
    fn waiting(&self) -> Row {
        let props = self.props;
        let position = props.position();
        let to_come = BinHistory::next_slice(position).index()..self.history.trace.slices.len();
        let mut stretches = vec![];
        for slice in to_come.take(self.bar_width).map(SliceId::new) {
            let range = self.history.trace.slices[slice].range();
            let mut stretch = props.stretch(range, Fill::Hollow, Style::new());
            stretch.length = self.weight_of(slice);
            stretches.push(stretch);
        }
        let scale = Scale {
            limit: None,
            ..self.scale.clone()
        };
        Row {
            body: Body::Bar(stretches, scale),
            figure: size(self.history.bytes_waiting(position)),
            note: props.faint("of data"),
            ..Row::named("waiting")
        }
    }
}
