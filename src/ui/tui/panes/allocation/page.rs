//! The pane from top to bottom: the rule, the reader's picture, the caption, and what has been done so far.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::combine::ClusterView;
use super::props::{Picture, Props};
use super::{bins, chart, cut, pack};
use crate::answer::explanation::{self, Narrator};
use crate::answer::stepping::RuleState;
use crate::support::text::{counted, fit, size};
use crate::ui::tui::widgets::{put, wrapped};

/// The letters that a caption may need, with what wrapping wastes.
const CAPTION_LENGTH: u16 = 330;
/// Longer lines are hard to read.
const WIDEST_TEXT: u16 = 120;
/// The rule gets a row only if the picture keeps this many, which is the demo's six nodes and their heading.
const ROWS_BEFORE_RULE: u16 = 7;
/// From this height there are empty rows between the parts.
const ROOMY: u16 = 20;
/// Where this many rows are left over, they show the latest lines of the log.
const ROWS_FOR_LOG: u16 = 5;
/// With room for fewer bars than this, one line says more about the partitions.
const FEWEST_PARTITION_ROWS: usize = 5;
const MOST_NAMES: usize = 8;

pub fn draw(frame: &mut Frame, area: Rect, props: &Props) {
    if area.is_empty() {
        return;
    }
    let state = props.stepping.state(props.position());
    let text_width = area.width.min(WIDEST_TEXT);
    let caption_height = CAPTION_LENGTH
        .div_ceil(text_width)
        .max(4)
        .min(area.height.div_ceil(2));
    let caption = caption(props, &state, text_width, caption_height);
    let mut page = Page { frame, rest: area };
    if props.plan.step_count() == 0 {
        page.text(caption, caption_height);
        return;
    }

    let gap = u16::from(area.height >= ROOMY);
    // The last row is for the partitions so far.
    let below_picture = gap + caption_height + 1;
    let rule = wrapped(
        &explanation::size_sentence(props.plan),
        text_width,
        Style::new(),
    );
    let rule_height = rule.len() as u16 + gap;
    if area.height >= rule_height + ROWS_BEFORE_RULE + below_picture {
        page.text(rule, rule_height);
    }
    let room = usize::from(page.rest.height.saturating_sub(below_picture));
    let mut cluster = None;
    let picture = match &state {
        RuleState::Cut(trace) => cut::picture(props, &|_| Some(trace.formula), area.width, room),
        RuleState::Hive(trace) => {
            let formula_of = |input| trace.folder_of(input).method.formula();
            cut::picture(props, &formula_of, area.width, room)
        }
        RuleState::Buckets => pack::picture(props, 0, area.width, room),
        RuleState::Pack(trace) => {
            pack::picture(props, trace.formula.share.open_cost, area.width, room)
        }
        RuleState::Bins(history) => bins::picture(props, history, area.width, room),
        RuleState::Combine(moment) => {
            let view = cluster.insert(ClusterView::new(props, moment, area.width));
            let spare = room.saturating_sub(view.rows_wanted());
            let for_partitions = spare.max(room / 5 * usize::from(gap));
            view.picture(room - for_partitions.min(props.plan.partition_count()))
        }
    };
    page.picture(&picture, room, props);
    if page.rest.height > caption_height + 1 {
        page.text(vec![], 1);
    }
    page.text(caption, caption_height);

    let room = usize::from(page.rest.height.saturating_sub(1));
    match cluster {
        Some(view) if room >= props.plan.partition_count().min(FEWEST_PARTITION_ROWS) => {
            page.text(vec![tally(props, 0)], 1);
            page.picture(&view.partitions(room), room, props);
        }
        Some(_) => page.text(vec![tally(props, area.width.into())], 1),
        None => page.text(vec![tally(props, 0)], 1),
    }
    if page.rest.height >= ROWS_FOR_LOG {
        page.text(vec![], 1);
        let lines = steps_so_far(props, page.rest);
        page.text(lines, page.rest.height);
    }
}

/// The part of the pane that is still empty.
struct Page<'a, 'b> {
    frame: &'a mut Frame<'b>,
    rest: Rect,
}

impl Page<'_, '_> {
    fn take(&mut self, height: u16) -> Rect {
        let height = height.min(self.rest.height);
        let area = Rect {
            height,
            ..self.rest
        };
        self.rest.y += height;
        self.rest.height -= height;
        area
    }

    fn text(&mut self, lines: Vec<Line>, height: u16) {
        let area = self.take(height);
        put(self.frame, area, lines);
    }

    fn picture(&mut self, picture: &Picture, room: usize, props: &Props) {
        let area = self.take(picture.rows.len().min(room) as u16);
        let buffer = self.frame.buffer_mut();
        chart::draw(buffer, area, &picture.rows, picture.margins, props.theme);
    }
}

/// Names as many files as leave room for the lesson. A lesson that does not fit whole is left out.
fn caption(props: &Props, state: &RuleState, width: u16, height: u16) -> Vec<Line<'static>> {
    let mut event = vec![];
    for most_names in (1..=MOST_NAMES).rev() {
        let narrator = Narrator {
            tree: props.tree,
            settings: props.settings,
            position: props.position(),
            most_names,
        };
        let caption = narrator.caption(state);
        event = sentences(&caption.event, width, Style::new().bold());
        let lesson = sentences(&caption.lesson, width, Style::new());
        if event.len() + lesson.len() <= usize::from(height) {
            event.extend(lesson);
            break;
        }
    }
    event
}

/// Wraps text, keeping each size on one line with its unit.
fn sentences(text: &str, width: u16, style: Style) -> Vec<Line<'static>> {
    const NO_BREAK: &str = "\u{a0}";
    if text.is_empty() {
        return vec![];
    }
    let mut text = text.to_owned();
    for unit in ["KiB", "MiB", "GiB", "TiB"] {
        text = text.replace(&format!(" {unit}"), &format!("{NO_BREAK}{unit}"));
    }
    let lines = wrapped(&text, width, style).into_iter();
    lines
        .map(|line| Line::styled(line.to_string().replace(NO_BREAK, " "), style))
        .collect()
}

/// How far the plan is, with as many of the latest partitions as fit in `width`.
fn tally(props: &Props, width: usize) -> Line<'static> {
    let position = props.position();
    let made = position.made();
    let to_go = if position.at() == position.last() {
        "done".to_owned()
    } else {
        format!("{} to go", size(props.stepping.bytes_to_go(position)))
    };
    let summary = format!("{}, {to_go}", counted(made as u64, "partition"));
    let mut line = Line::from(props.faint(summary));
    for partition in (0..made).rev() {
        let text = format!("  P{partition} {}", size(props.plan.sizes()[partition]));
        if line.width() + text.len() > width {
            break;
        }
        let span = Span::styled(text, props.theme.partition(partition));
        line.spans.insert(1, span);
    }
    line
}

fn steps_so_far(props: &Props, area: Rect) -> Vec<Line<'static>> {
    let at = props.position().at();
    let number_width = props.position().last().to_string().len();
    let line = |index: usize| {
        let step = props.plan.step(index);
        let words = explanation::step(props.tree, props.settings, props.plan, index);
        let text = format!("step {:>number_width$}  {words}", index + 1);
        let style = match step.partition() {
            Some(partition) => props.theme.partition(partition),
            None => props.theme.faint(),
        };
        Line::styled(fit(&text, area.width.into()), style)
    };
    (at.saturating_sub(area.height.into())..at)
        .map(line)
        .collect()
}
