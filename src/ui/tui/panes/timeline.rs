//! The tasks laid on the cores, so that waves, idle cores and the straggler can be seen.

use std::collections::BTreeSet;

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::allocation::bar::{Fill, Scale, Stretch};
use super::allocation::chart::{self, AxisLabel, Body, Margins, Row};
use crate::answer::analysis::PlanSummary;
use crate::answer::stepping::Schedule;
use crate::support::text::{counted, grouped, size};
use crate::ui::tui::theme::Theme;
use crate::ui::tui::widgets::{put, split_top, wrapped};

pub const HELP: &[&str] = &[
    "The timeline has a row for each core, and time runs to the right. Spark starts the tasks in order, each on the \
     first core that is free. · is a core with nothing to do.",
    "It is an estimate: a task's time is taken to follow its rows, or else its size, and starting it to cost \
     nothing. Where the cores do not fit, some are shown, and the row \"all\" says how many are busy.",
];

/// The heading, the axis and the verdict, on a narrow screen.
const ROWS_OF_TEXT: u64 = 4;

#[derive(Clone, Copy)]
pub enum WorkUnit {
    Bytes,
    Rows,
}

impl WorkUnit {
    fn show(self, weight: u64) -> String {
        match self {
            Self::Bytes => size(weight),
            Self::Rows => grouped(weight),
        }
    }

    fn plural(self) -> &'static str {
        match self {
            Self::Bytes => "bytes",
            Self::Rows => "rows",
        }
    }
}

pub struct Props<'a> {
    /// Made from `weights`.
    pub schedule: &'a Schedule,
    pub weights: &'a [u64],
    pub unit: WorkUnit,
    /// Whether a where clause drops some of the rows inside the tasks.
    pub is_upper_bound: bool,
    /// Tasks with no rows, which are drawn with no length.
    pub empty_tasks: usize,
    /// The task whose core is marked and kept in view.
    pub selected: Option<usize>,
    pub theme: Theme,
}

impl<'a> Props<'a> {
    /// `rows` are each task's, if the schedule was made from those and not from the sizes.
    pub fn of(
        summary: &'a PlanSummary,
        schedule: &'a Schedule,
        rows: Option<&'a [u64]>,
        theme: Theme,
    ) -> Self {
        Self {
            schedule,
            weights: rows.unwrap_or(summary.plan.sizes()),
            unit: match rows {
                Some(_) => WorkUnit::Rows,
                None => WorkUnit::Bytes,
            },
            is_upper_bound: summary.plan.filters_rows(),
            empty_tasks: summary.rows.as_ref().map_or(0, |rows| rows.empty),
            selected: None,
            theme,
        }
    }
}

/// The rows that would show every core with a task, and one without.
pub fn height(schedule: &Schedule) -> u16 {
    let lanes = schedule.cores.min(schedule.cores_used() as u64 + 2);
    u16::try_from(lanes + ROWS_OF_TEXT).unwrap_or(u16::MAX)
}

pub fn draw(frame: &mut Frame, area: Rect, props: &Props) {
    draw_titled(frame, area, "", props);
}

/// `title` stands before the heading.
pub fn draw_titled(frame: &mut Frame, area: Rect, title: &str, props: &Props) {
    let schedule = props.schedule;
    let mut heading = wrapped(
        &format!("{title}{}", heading(props)),
        area.width,
        Style::new().bold(),
    );
    heading.extend(wrapped(&verdict(props), area.width, Style::new()));
    let [top, rest] = split_top(area, heading.len());
    put(frame, top, heading);
    if schedule.end() == 0 {
        return;
    }

    let margins = Margins {
        group: 0,
        name: core_name(schedule.cores - 1).len() as u16,
        has_notes: false,
    };
    let lanes = Lanes {
        props,
        bar_width: margins.bar_width(area.width),
        scale: Scale {
            most: schedule.end(),
            ..Scale::default()
        },
    };
    let rows = lanes.rows(usize::from(rest.height).saturating_sub(1));
    chart::draw(frame.buffer_mut(), rest, &rows, margins, props.theme);
}

fn heading(props: &Props) -> String {
    let tasks = props.schedule.task_count() as u64;
    let cores = props.schedule.cores;
    format!(
        "{} on {}, {}. An estimate from {}.",
        counted(tasks, "task"),
        counted(cores, "core"),
        counted(tasks.div_ceil(cores), "wave"),
        match props.unit {
            WorkUnit::Bytes => "sizes",
            WorkUnit::Rows if props.is_upper_bound => "rows before the filter",
            WorkUnit::Rows => "rows",
        }
    )
}

fn verdict(props: &Props) -> String {
    let schedule = props.schedule;
    let lane = schedule.lane(schedule.last_core());
    let (Some(last), 1..) = (lane.tasks.last(), lane.end) else {
        return format!("No task has any {} to read.", props.unit.plural());
    };
    let mut sentences = vec![format!(
        "Cores are {} busy.",
        percent(schedule.busy_share())
    )];
    if props.empty_tasks > 0 {
        sentences.push(format!(
            "Starting {} takes time too.",
            counted(props.empty_tasks as u64, "empty task")
        ));
    }
    match schedule.cores - schedule.cores_used() as u64 {
        0 => {}
        1 => sentences.push("1 gets no task.".to_owned()),
        unused => sentences.push(format!("{} get no task.", grouped(unused))),
    }
    let alone = schedule.time_alone() as f64 / schedule.end() as f64;
    if schedule.cores > 1 && alone >= 0.01 {
        sentences.push(format!(
            "P{last} runs alone for the last {}.",
            percent(alone)
        ));
    }
    sentences.join(" ")
}

fn percent(share: f64) -> String {
    if share < 0.005 {
        "under 1%".to_owned()
    } else {
        format!("{:.0}%", share * 100.0)
    }
}

fn core_name(core: u64) -> String {
    format!("core {}", grouped(core + 1))
}

struct Lanes<'a> {
    props: &'a Props<'a>,
    bar_width: u16,
    scale: Scale,
}

impl Lanes<'_> {
    /// At most `room` rows, and the axis.
    fn rows(&self, room: usize) -> Vec<Row> {
        let schedule = self.props.schedule;
        let selected = self.props.selected.and_then(|task| schedule.core_of(task));
        let mut rows = vec![];
        let is_sampled = schedule.cores > room as u64;
        for core in self.cores_shown(room.saturating_sub(usize::from(is_sampled)), selected) {
            rows.push(Row {
                is_current: Some(core) == selected,
                ..self.lane(core)
            });
        }
        if is_sampled {
            rows.push(self.all_cores());
        }
        rows.push(self.axis());
        rows
    }

    /// The core that ends last and the selected one come first, then an even sample of those with tasks, then idle ones.
    fn cores_shown(&self, room: usize, selected: Option<usize>) -> BTreeSet<usize> {
        let schedule = self.props.schedule;
        let used = schedule.cores_used();
        let sample = (0..room).map(|index| index * used / room);
        let idle = used..schedule.cores as usize;
        let wanted = [schedule.last_core()]
            .into_iter()
            .chain(selected)
            .chain(sample)
            .chain(idle);
        let mut shown = BTreeSet::new();
        for core in wanted {
            if shown.len() == room {
                break;
            }
            shown.insert(core);
        }
        shown
    }

    fn lane(&self, core: usize) -> Row {
        let Props {
            schedule,
            theme,
            unit,
            ..
        } = *self.props;
        let lane = schedule.lane(core);
        let mut stretches = vec![];
        // Of more tasks than columns, only the last is told apart: it may be the straggler.
        let is_crowded = lane.tasks.len() > usize::from(self.bar_width);
        let merged = if is_crowded { lane.tasks.len() - 1 } else { 0 };
        for &task in &lane.tasks[merged..] {
            let weight = self.props.weights[task as usize];
            let stretch = Stretch::new(weight, Fill::Solid, theme.partition(task as usize));
            stretches.push(stretch.named(format!("P{task}"), unit.show(weight)));
        }
        if is_crowded {
            let stretch = Stretch::new(lane.end - stretches[0].length, Fill::Solid, theme.faint());
            stretches.insert(0, stretch.named(counted(merged as u64, "task"), ""));
        }
        stretches.push(Stretch::new(
            schedule.end() - lane.end,
            Fill::Dotted,
            theme.faint(),
        ));
        Row {
            body: Body::Bar(stretches, self.scale.clone()),
            figure: unit.show(lane.end),
            ..Row::named(core_name(core as u64))
        }
    }

    fn all_cores(&self) -> Row {
        let schedule = self.props.schedule;
        let level = |column: u16| {
            let time = u128::from(schedule.end()) * u128::from(column) / u128::from(self.bar_width);
            schedule.cores_busy_at(time as u64) as f64 / schedule.cores as f64
        };
        Row {
            body: Body::Levels((0..self.bar_width).map(level).collect()),
            figure: "share busy".to_owned(),
            ..Row::named("all")
        }
    }

    fn axis(&self) -> Row {
        let unit = self.props.unit;
        let end = self.props.schedule.end();
        let labels = time_axis(
            format!("time, as {} read →", unit.plural()),
            end,
            unit.show(end),
        );
        Row {
            body: Body::Axis(labels, self.scale.clone()),
            ..Row::default()
        }
    }
}

/// The labels at the start and at the end of a timeline.
pub fn time_axis(start_text: String, end: u64, end_text: String) -> Vec<AxisLabel> {
    vec![
        AxisLabel {
            at: 0,
            mark: "└",
            text: start_text,
        },
        AxisLabel {
            at: end,
            mark: "┘",
            text: end_text,
        },
    ]
}
