//! Snapshots of each layout and pane. `INSTA_UPDATE=always cargo test screens` renews them.

use crate::support::Scratch;
use crate::support::terminal::Terminal;

fn demo(columns: u16, rows: u16) -> Terminal {
    let mut terminal = Terminal::explore(&std::env::temp_dir(), "--demo --cores 2", columns, rows);
    terminal.sees("wholeTextFiles 4 partitions");
    terminal
}

/// The default of the cores is the machine's own number.
fn without_own_cores(screen: &str) -> String {
    let row = regex::Regex::new(r"(cores +2 +)\d+ +(a flag)").unwrap();
    row.replace(screen, "${1}N        ${2}").into_owned()
}

#[test]
fn tabs_at_80_by_24() {
    let mut terminal = demo(80, 24);
    // Each row has the keys to press, the snapshot's name, and words that show that the screen is complete.
    for (keys, name, sign) in [
        ("", "lesson", "Spark reads 13 files"),
        ("jjjj", "allocation", "step 4 of 12"),
        ("v", "log", "→ P3"),
        ("v1", "files_at_a_step", "still free"),
        ("G", "files", "checksums"),
        ("gj2", "chunks", "in 3 blocks"),
        ("4", "partitions", "skew"),
        ("z", "timeline", "on 2 cores"),
        ("z5", "small_files", "If compacted"),
        ("6", "findings", "warning"),
        ("7", "readers", "Not for these files"),
        ("8pa3\r", "tune", "◆ advice"),
        ("y", "snippet", "SparkSession"),
        ("o", "all_settings", "set by"),
        ("?", "help", "The charts show"),
    ] {
        let screen = terminal.press(keys).sees(sign).settled();
        insta::assert_snapshot!(format!("80x24_{name}"), without_own_cores(&screen));
    }
}

#[test]
fn each_layout() {
    for (columns, rows, sign) in [
        (50, 10, "too small"),
        (60, 16, "Spark reads 13 files"),
        (100, 30, "not made yet"),
        (120, 40, "not made yet"),
        (200, 60, "If compacted"),
    ] {
        let screen = demo(columns, rows).sees(sign).settled();
        insta::assert_snapshot!(format!("{columns}x{rows}"), screen);
    }
}

/// 120 tiny files under the names that Spark gives them.
fn tiny_files() -> Scratch {
    let scratch = Scratch::new();
    for task in 0..120 {
        let day = 10 + task % 2;
        let name = format!("part-{task:05}-2bcb03c1-93e4-4c1a-8f0e-5d2a7311158d-c000.json");
        scratch.write(&format!("data/day=2026-12-{day}/{name}"), "{}\n");
    }
    scratch
}

#[test]
fn the_first_screen_names_small_files_and_keeps_names_apart() {
    let scratch = tiny_files();
    let mut terminal = Terminal::explore(&scratch.path(""), "data --cores 2", 80, 24);
    let problem = "! 120 of 120 files are below 8 MiB";
    let screen = terminal.sees(problem).settled();
    assert!(screen.lines().nth(2).unwrap().contains(problem), "{screen}");
    terminal
        .press("/00042\r")
        .sees("day=2026-12-10/part-00042…json");
    terminal.press("5").sees("If compacted").misses(problem);
}

#[test]
fn a_failure_is_given_once_with_all_panes_in_view() {
    let scratch = tiny_files();
    let mut terminal = Terminal::explore(&scratch.path(""), "data --api textFile", 200, 60);
    let screen = terminal.sees("Here: press d.").settled();
    assert_eq!(screen.matches("Not a file").count(), 1, "{screen}");
}
