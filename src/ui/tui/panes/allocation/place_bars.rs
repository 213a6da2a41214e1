//! The row of one node, one rack or the leftovers: what it holds, and how its turn went.

use ratatui::style::Style;
use ratatui::text::Span;

use super::bar::{Fill, Scale, Stretch};
use super::chart::{Body, Row};
use super::props::Props;
use crate::answer::explanation::place_name;
use crate::answer::stepping::{Moment, Pass, Portion};
use crate::spark::plan::Place;
use crate::support::text::size;

/// A bar shows at most this many full partitions, so that one is still large enough to see.
const MOST_PARTITIONS_A_BAR: u64 = 3;

/// More chunks than this are too narrow to tell apart, so the bar shows only the taken and the free bytes.
const MOST_CHUNKS_A_BAR: usize = 12;

pub struct PlaceBars<'a> {
    props: &'a Props<'a>,
    moment: &'a Moment<'a>,
    /// It stays the same through a pass.
    pub scale: Scale,
}

impl<'a> PlaceBars<'a> {
    pub fn new(props: &'a Props, moment: &'a Moment) -> Self {
        Self {
            props,
            moment,
            scale: scale(props, moment),
        }
    }

    pub fn name(&self, place: Place) -> &'a str {
        place_name(self.props.plan, place)
    }

    pub fn place(&self, place: Place) -> Row {
        let is_current = self.moment.place() == Some(place);
        let mut portions = self.moment.portions(place);
        if portions.len() > MOST_CHUNKS_A_BAR {
            portions = self.moment.totals(place);
        }
        let stretches = portions
            .into_iter()
            .map(|portion| self.stretch(portion, is_current));
        // A rack that has too little passes it on, and its row still says how much that was.
        let bytes = match self.moment.position.step() {
            Some(step) if is_current && step.partition().is_none() => {
                self.props.plan.step_bytes(step)
            }
            _ => self.moment.free(place),
        };
        Row {
            is_current,
            body: Body::Bar(stretches.collect(), self.scale.clone()),
            figure: size(bytes),
            note: self.note(place, is_current),
            ..Row::named(self.name(place))
        }
    }

    fn stretch(&self, portion: Portion, is_current: bool) -> Stretch {
        let theme = self.props.theme;
        let (fill, style) = match self.moment.position.partition() {
            _ if !portion.is_taken && is_current => (Fill::Hollow, Style::new()),
            _ if !portion.is_taken => (Fill::Hollow, theme.faint()),
            Some(partition) if is_current => (Fill::Solid, theme.partition(partition)),
            Some(partition) => (Fill::Crossed, theme.partition(partition)),
            None => (Fill::Crossed, theme.faint()),
        };
        match portion.chunk {
            Some(chunk) => self.props.stretch(chunk, fill, style),
            None => Stretch::new(portion.bytes, fill, style),
        }
    }

    /// How a place's latest turn went, or when its first comes.
    fn note(&self, place: Place, is_current: bool) -> Span<'static> {
        let Some(latest) = self.moment.latest_visit(place) else {
            return match self.moment.next_visit(place) {
                Some(at) => self.props.faint(format!("step {at}")),
                None if self.moment.free(place) > 0 => self.props.faint("no turn"),
                None => self.props.faint("none left"),
            };
        };
        match latest.partition() {
            Some(partition) if is_current => Span::styled(
                format!("makes P{partition}"),
                self.props.theme.partition(partition).bold(),
            ),
            Some(partition) => Span::styled(
                format!("made P{partition}"),
                self.props.theme.partition(partition),
            ),
            None if is_current => Span::styled("too little", Style::new().bold()),
            None => self.props.faint("too little"),
        }
    }
}

fn scale(props: &Props, moment: &Moment) -> Scale {
    let limit = props.plan.size_limit();
    let held = moment.most_held().max(props.stepping.largest_partition);
    let formula = &moment.trace.formula;
    let minimum = match moment.pass() {
        Pass::Nodes => formula.per_node.size,
        Pass::Racks => formula.per_rack.size,
        Pass::Leftovers => 0,
    };
    let minimum = minimum.max(0) as u64;
    let most = match limit {
        Some(limit) => held.clamp(
            limit.saturating_add(limit / 4 + 1),
            limit.saturating_mul(MOST_PARTITIONS_A_BAR),
        ),
        None => held.max(minimum.saturating_add(minimum / 4 + 1)),
    };
    Scale {
        most,
        limit,
        ticks: if minimum > 0 { vec![minimum] } else { vec![] },
    }
}
