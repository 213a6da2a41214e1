//! The pictures at sizes and on clusters that the screen's own tests do not reach.

use std::sync::Arc;

use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Cell;
use ratatui::layout::Size;

use super::page::draw;
use super::props::Props;
use crate::answer::explanation::place_name;
use crate::answer::stepping::Stepping;
use crate::input::listings::import;
use crate::input::{HostNames, Progress, select_in};
use crate::spark::files::InputTree;
use crate::spark::plan::{Place, Plan, Planner, Trace};
use crate::spark::settings::{Key, Reader, Settings, SparkVersion};
use crate::support::cancel::Cancel;
use crate::ui::tui::theme::Theme;

const DEMO: &[u8] = include_bytes!("../../../../../assets/demo.json");
/// What a terminal of 80 by 24 leaves for the pane.
const SMALL: Size = Size::new(76, 14);

struct Lesson {
    tree: Arc<InputTree>,
    settings: Settings,
    plan: Plan,
    stepping: Stepping,
}

impl Lesson {
    fn new(listing: &[u8], reader: Reader, values: &[(Key, i64)]) -> Self {
        let listing = import::read(listing, &HostNames::default(), &Progress::default()).unwrap();
        let tree = Arc::new(select_in(listing, &[]).unwrap());
        let mut settings = Settings::new(SparkVersion::V4_3, 2);
        for &(key, value) in values {
            settings.set(key, Some(value));
        }
        let cancel = Cancel::default();
        let plan = Planner::new(tree.clone()).plan(reader, &settings, &cancel);
        let plan = plan.ok().unwrap();
        let stepping = Stepping::prepare(&plan, &cancel).unwrap();
        Self {
            tree,
            settings,
            plan,
            stepping,
        }
    }

    fn rows(&self, at: usize, size: Size) -> Vec<String> {
        let props = Props {
            tree: &self.tree,
            settings: &self.settings,
            plan: &self.plan,
            stepping: &self.stepping,
            at,
            theme: Theme::NONE,
        };
        let mut terminal = Terminal::new(TestBackend::new(size.width, size.height)).unwrap();
        let frame = terminal.draw(|frame| draw(frame, frame.area(), &props));
        let rows = frame.unwrap().buffer.content.chunks(size.width.into());
        rows.map(|row| row.iter().map(Cell::symbol).collect())
            .collect()
    }

    /// Everything in view as one line, however it was wrapped.
    fn words(&self, at: usize, size: Size) -> String {
        let text = self.rows(at, size).join(" ");
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    fn row_with(&self, at: usize, text: &str) -> String {
        let rows = self.rows(at, SMALL);
        let row = rows.iter().find(|row| row.contains(text));
        row.unwrap_or_else(|| panic!("no {text} in {rows:#?}"))
            .clone()
    }
}

fn demo() -> Lesson {
    Lesson::new(DEMO, Reader::WholeTextFiles, &[(Key::MinPartitions, 4)])
}

#[test]
fn the_demo_answers_a_newcomers_questions_in_a_small_pane() {
    let answers = [
        (0, "full at 288.4 MiB (1.1 GiB ÷ minPartitions 4)"),
        (1, "a hash of"),
        (2, "only then checks whether the partition is full"),
        (3, "only on the nodes with its first block"),
        (4, "one partition a turn"),
        (7, "Why node5 again?"),
        (9, "An empty file has no block"),
        (10, "rack1 had enough too, but rack3 comes first"),
        (11, "join the leftovers"),
        (12, "That makes 4 partitions"),
    ];
    let demo = demo();
    for (at, answer) in answers {
        let words = demo.words(at, SMALL);
        assert!(words.contains(answer), "step {at}: {words}");
    }
    for node in 1..=6 {
        assert!(
            demo.row_with(0, &format!("node{node} "))
                .contains("MiB  step")
        );
    }
}

#[test]
fn taken_files_and_their_copies_differ_without_colour() {
    let demo = demo();
    let taker = demo.row_with(2, "▶node5");
    assert!(
        taker.contains("app.log█") && taker.contains("404.7 MiB  makes P0"),
        "{taker}"
    );
    assert!(demo.row_with(2, " node6").contains("×app.log×"));
}

#[test]
fn open_cost_is_drawn_apart_from_data() {
    let row = Lesson::new(DEMO, Reader::Text, &[]).row_with(10, "▶P9");
    assert!(row.contains("▉╱"), "{row}");
}

#[test]
fn the_ruler_tells_which_side_of_the_slop_a_file_is_on() {
    let lesson = Lesson::new(DEMO, Reader::TextFile, &[]);
    // 140 / 128 is 1.094, and 141 / 128 is 1.102.
    assert!(
        lesson
            .words(7, SMALL)
            .contains("audit.log is 140 MiB, or 1.09 chunks. That is not more")
    );
    assert!(
        lesson
            .words(8, SMALL)
            .contains("just over 1.1 chunks. That is more")
    );
}

#[test]
fn among_a_thousand_nodes_the_current_place_stays_in_view() {
    let file = |index| format!(r#"{{"path": "f{index}", "size": {}}}"#, 1000 + index);
    let files: Vec<String> = (0..3000).map(file).collect();
    let listing = format!(r#"{{"files": [{}]}}"#, files.join(","));
    let values = [
        (Key::Nodes, 1000),
        (Key::Racks, 25),
        (Key::MinPartitions, 400),
    ];
    let lesson = Lesson::new(listing.as_bytes(), Reader::WholeTextFiles, &values);
    let Trace::Combine(trace) = &lesson.plan.trace else {
        panic!("wholeTextFiles combines files");
    };
    let last = lesson.plan.step_count();
    for at in (1..last).step_by(41).chain(last - 10..=last) {
        let place = trace.steps.at(at - 1).place().unwrap();
        lesson.row_with(at, &format!("▶{} ", place_name(&lesson.plan, place)));
        if matches!(place, Place::Node(_)) {
            lesson.row_with(at, "of 25 racks");
        }
    }
}

#[test]
fn every_picture_keeps_to_any_area() {
    let minimums = [(Key::SplitMax, 200 << 20), (Key::MinPerNode, 100 << 20)];
    let lessons = [
        demo(),
        Lesson::new(DEMO, Reader::CombineText, &minimums),
        Lesson::new(DEMO, Reader::TextFile, &[(Key::MinPartitions, 5000)]),
        Lesson::new(DEMO, Reader::Text, &[(Key::SqlMaxPartitions, 3)]),
        Lesson::new(
            br#"{"files": [{"path": "a", "size": 0}]}"#,
            Reader::WholeTextFiles,
            &[],
        ),
    ];
    for lesson in lessons {
        for width in [1, 9, 30, 56, 196] {
            for height in [1, 2, 4, 8, 21, 52] {
                for at in [0, 2, usize::MAX] {
                    assert!(!lesson.words(at, Size::new(width, height)).is_empty());
                }
            }
        }
    }
}
