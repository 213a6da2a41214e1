//! The picture of a combining reader: the nodes in their racks, and then the racks and the leftovers.

use unicode_width::UnicodeWidthStr;

use super::chart::{AxisLabel, Body, Margins, Row, spaced, window};
use super::place_bars::PlaceBars;
use super::props::{Picture, Props};
use crate::answer::explanation::place_name;
use crate::answer::stepping::{Moment, Pass, Rack};
use crate::spark::cluster::{HostId, RackId};
use crate::spark::plan::Place;
use crate::support::text::{counted, fit_path, printable, size};

pub const HELP: &[&str] = &[
    "Hadoop makes partitions in three passes: from what one node holds, then one rack, then the leftovers.",
    "A bar is what a node or a rack holds. [═] is a free file or chunk, █ has just become a partition, and × has just been taken \
     away, here or through a copy elsewhere. A bar that reaches ┆ fills a partition; : marks the minimum, if \
     one is set.",
    "Where the nodes do not fit, a rack is one row, with a small column for the free bytes of each node.",
];

/// The three passes, with the current one marked.
pub fn passes(current: Pass) -> &'static str {
    match current {
        Pass::Nodes => "[nodes] ▸ racks ▸ leftovers",
        Pass::Racks => "nodes ▸ [racks] ▸ leftovers",
        Pass::Leftovers => "nodes ▸ racks ▸ [leftovers]",
    }
}

pub struct ClusterView<'a> {
    props: &'a Props<'a>,
    moment: &'a Moment<'a>,
    bars: PlaceBars<'a>,
    margins: Margins,
    bar_width: u16,
}

impl<'a> ClusterView<'a> {
    pub fn new(props: &'a Props, moment: &'a Moment, width: u16) -> Self {
        let margins = margins(props, moment, width);
        Self {
            props,
            moment,
            bars: PlaceBars::new(props, moment),
            margins,
            bar_width: margins.bar_width(width),
        }
    }

    /// The rows that would show every node, and every rack, with the heading.
    pub fn rows_wanted(&self) -> usize {
        1 + self.moment.node_count().max(self.moment.racks().len() + 1)
    }

    pub fn picture(&self, room: usize) -> Picture {
        let height = if self.rows_wanted() * 2 <= room {
            self.rows_wanted() * 2 - 1
        } else {
            self.rows_wanted().min(room)
        };
        let below_heading = height.saturating_sub(1);
        let mut rows = vec![];
        if self.moment.pass() == Pass::Nodes {
            rows.push(Row {
                group: self.group("", ' '),
                ..self.heading("node")
            });
            rows.extend(self.nodes(below_heading));
        } else {
            rows.push(self.heading("rack"));
            rows.extend(self.racks(below_heading));
        }
        rows.resize_with(height, Row::default);
        Picture {
            rows,
            margins: self.margins,
        }
    }

    /// The latest partitions, against the same scale as the places above them. Rows are kept for those to come.
    pub fn partitions(&self, room: usize) -> Picture {
        let position = self.moment.position;
        let shown = position.made().saturating_sub(room)..position.made();
        let row = |partition: usize| Row {
            name_style: self.props.theme.partition(partition),
            body: Body::Bar(
                self.props.contents(partition, self.bar_width),
                self.bars.scale.clone(),
            ),
            figure: size(self.props.plan.sizes()[partition]),
            note: self.props.faint(self.maker(partition)),
            ..Row::named(format!("P{partition}"))
        };
        let mut rows: Vec<Row> = shown.map(row).collect();
        rows.resize_with(self.props.plan.partition_count().min(room), Row::default);
        Picture {
            rows: spaced(rows, room),
            margins: self.margins,
        }
    }

    fn maker(&self, partition: usize) -> String {
        let place = self.moment.trace.place_of(partition);
        let name = place.map_or("", |place| place_name(self.props.plan, place));
        name.to_owned()
    }

    fn heading(&self, kind: &str) -> Row {
        let mut labels = vec![];
        if let Some(limit) = self.bars.scale.limit {
            let column = self.bars.scale.column(limit, self.bar_width);
            let room = column.max(self.bar_width.saturating_sub(column));
            let text = format!("full at {}", size(limit));
            let fits = text.len() + "┆ ".width() <= usize::from(room);
            labels.push(AxisLabel {
                at: limit,
                mark: "┆",
                text: if fits { text } else { "full".to_owned() },
            });
        }
        for &minimum in &self.bars.scale.ticks {
            labels.push(AxisLabel {
                at: minimum,
                mark: ":",
                text: "min".to_owned(),
            });
        }

        Row {
            body: Body::Axis(labels, self.bars.scale.clone()),
            figure: "free".to_owned(),
            note: self.props.faint("turn"),
            ..Row::named(kind)
        }
    }

    fn nodes(&self, room: usize) -> Vec<Row> {
        let racks: Vec<&Rack> = self
            .moment
            .racks()
            .iter()
            .filter(|rack| !rack.hosts.is_empty())
            .collect();
        let count = self.moment.node_count();
        if count > room {
            return self.nodes_by_rack(&racks, room);
        }
        let is_spaced = count * 2 <= room;
        let mut rows = vec![];
        for rack in racks {
            for index in 0..rack.hosts.len() {
                rows.push(self.node(rack, index, index == 0));
                if is_spaced {
                    let bracket = if index + 1 < rack.hosts.len() {
                        '│'
                    } else {
                        ' '
                    };
                    rows.push(Row {
                        group: self.group("", bracket),
                        ..Row::default()
                    });
                }
            }
        }
        rows
    }

    /// The current rack shows its nodes around the current one, and every other rack is one row.
    fn nodes_by_rack(&self, racks: &[&Rack], room: usize) -> Vec<Row> {
        let focus = self.focus();
        let index_in = |rack: &Rack| {
            rack.hosts
                .iter()
                .position(|&host| Some(Place::Node(host)) == focus)
        };
        let open = racks
            .iter()
            .position(|rack| index_in(rack).is_some())
            .unwrap_or(0);
        let hosts = racks[open].hosts.len();

        // One row says what is out of view.
        let room = room.saturating_sub(1).max(1);
        let for_nodes = room.saturating_sub(racks.len() - 1).max(room.div_ceil(2));
        let nodes = window(hosts, index_in(racks[open]).unwrap_or(0), for_nodes);
        let shown = window(racks.len(), open, room - nodes.len() + 1);
        let mut rows = vec![];
        for index in shown.clone() {
            if index == open {
                rows.extend(
                    nodes
                        .clone()
                        .map(|node| self.node(racks[open], node, node == nodes.start)),
                );
            } else {
                rows.push(self.closed_rack(racks[index]));
            }
        }
        let mut remark = format!("{} of {}", nodes.len(), counted(hosts as u64, "node"));
        if shown.len() > 1 {
            remark = format!(
                "{remark} here, {} of {} racks; ▃ is a node",
                shown.len(),
                racks.len()
            );
        }
        rows.push(Row::remark(remark));
        rows
    }

    /// The place to keep in view.
    fn focus(&self) -> Option<Place> {
        self.moment.place().or(self.moment.next_place())
    }

    fn node(&self, rack: &Rack, index: usize, names_rack: bool) -> Row {
        let last = rack.hosts.len() - 1;
        let bracket = match index {
            _ if last == 0 => '─',
            0 => '┌',
            _ if index == last => '└',
            _ => '│',
        };
        let rack_name = if names_rack {
            self.bars.name(Place::Rack(rack.id))
        } else {
            ""
        };
        Row {
            group: self.group(rack_name, bracket),
            ..self.bars.place(Place::Node(rack.hosts[index]))
        }
    }

    fn group(&self, rack_name: &str, bracket: char) -> String {
        let Some(room) = usize::from(self.margins.group).checked_sub(2) else {
            return String::new();
        };
        format!("{} {bracket}", fit_path(rack_name, room))
    }

    /// A small column for each node, or for the fullest of each few.
    fn closed_rack(&self, rack: &Rack) -> Row {
        let most = self.moment.most_held().max(1) as f64;
        let level = |hosts: &[HostId]| {
            let free = hosts
                .iter()
                .map(|&host| self.moment.free(Place::Node(host)));
            free.max().unwrap_or(0) as f64 / most
        };
        let per_column = rack
            .hosts
            .len()
            .div_ceil(usize::from(self.bar_width).max(1));
        Row {
            group: self.group(self.bars.name(Place::Rack(rack.id)), '▸'),
            body: Body::Levels(rack.hosts.chunks(per_column).map(level).collect()),
            figure: size(self.moment.free(Place::Rack(rack.id))),
            note: self.props.faint(counted(rack.hosts.len() as u64, "node")),
            ..Row::default()
        }
    }

    fn racks(&self, room: usize) -> Vec<Row> {
        let racks = self.moment.racks();
        let focus = self.focus();
        let current = racks
            .iter()
            .position(|rack| Some(Place::Rack(rack.id)) == focus);
        let is_cut = racks.len() + 1 > room;
        let for_racks = room.saturating_sub(1 + usize::from(is_cut)).max(1);
        let shown = window(racks.len(), current.unwrap_or(0), for_racks);
        let mut rows: Vec<Row> = racks[shown.clone()]
            .iter()
            .map(|rack| self.bars.place(Place::Rack(rack.id)))
            .collect();
        rows.push(self.bars.place(Place::Leftovers));
        if is_cut {
            let all = counted(racks.len() as u64, "rack");
            rows.push(Row::remark(format!("{} of {all}", shown.len())));
        }
        spaced(rows, room)
    }
}

fn margins(props: &Props, moment: &Moment, width: u16) -> Margins {
    let columns = |place| printable(place_name(props.plan, place)).width();
    let mut rack_name = 0;
    let mut node_name = "node".len();
    for rack in moment.racks().iter().filter(|rack| !rack.hosts.is_empty()) {
        rack_name = rack_name.max(columns(Place::Rack(rack.id)));
        for &host in &rack.hosts {
            node_name = node_name.max(columns(Place::Node(host)));
        }
    }
    let most = usize::from(width / 6).max(5);
    // If no rack is known, the column for racks is left out.
    if moment.racks().iter().all(|rack| rack.id == RackId::DEFAULT) {
        return Margins {
            group: 0,
            name: node_name
                .min(most)
                .max(columns(Place::Rack(RackId::DEFAULT))) as u16,
            has_notes: true,
        };
    }
    Margins {
        group: rack_name.clamp(5, most) as u16 + 2,
        name: node_name.clamp(5, most) as u16,
        has_notes: true,
    }
}
