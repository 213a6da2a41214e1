//! The explorer on a job's scans.

use super::samples::{flags_for, job};
use super::whole_job::nightly;
use crate::support::Scratch;
use crate::support::terminal::Terminal;

#[test]
fn real_tasks_stand_beside_predicted_ones() {
    let scratch = job("4.3");
    // The listing's name is short, and the same on every machine.
    scratch.write("files.json", scratch.run("export data/retry").stdout);
    let arguments = format!("--listing files.json {}", flags_for(&scratch, "/retry"));
    let mut terminal = Terminal::explore(&scratch.path(""), &arguments, 80, 24);
    let screen = terminal
        .sees("With these settings: 7 tasks")
        .sees("Estimated time")
        .settled();
    insta::assert_snapshot!("80x24_real_tasks", screen);
    terminal
        .press("-")
        .misses("With these settings: 7 tasks")
        .sees("(the job had 7)")
        .sees("As it ran: 7 tasks");
}

#[test]
fn the_header_leaves_out_the_tests_for_null_that_spark_added() {
    let scratch = job("3.3");
    Terminal::explore(&scratch.path(""), &flags_for(&scratch, "tables-4"), 80, 24)
        .sees("where day >= '2026-01-02'");
}

#[test]
fn another_scan_can_be_picked_and_one_out_of_reach_says_why() {
    let scratch = job("4.3");
    let steps = scratch.run("scans log --format csv").stdout;
    let keys_to = |name| {
        let row = steps.lines().skip(1).position(|row| row.contains(name));
        format!("g{}\r", "j".repeat(row.unwrap()))
    };
    let (to_union, to_filter) = (keys_to("/union-a"), keys_to("/unreadable-filter"));
    let mut terminal =
        Terminal::explore(&scratch.path(""), &flags_for(&scratch, "/retry"), 160, 40);
    terminal
        .sees("As it ran: 7 tasks")
        .press("E")
        .sees("Task time");
    terminal
        .press(&to_filter)
        .sees("cannot be planned from the log alone");
    terminal
        .press(&to_union)
        .sees("With these settings: 16 tasks");
    assert_eq!(terminal.press("q").status(), 0);
    terminal
        .sees("read.text 16 partitions")
        .sees("splitscope plan /");
}

#[test]
fn it_opens_on_the_slowest_step_and_comes_back_from_a_scan() {
    let scratch = Scratch::new();
    scratch.write("log", nightly("before-3.5"));
    let screen = Terminal::explore(&scratch.path(""), "--event-log log", 80, 24)
        .sees("df.repartition(\"shop\")")
        .settled();
    insta::assert_snapshot!("80x24_whole_job", screen);

    let scratch = job("4.3");
    Terminal::explore(&scratch.path(""), &flags_for(&scratch, "/retry"), 80, 24)
        .sees("With these settings")
        .press("e")
        .misses("With these settings")
        .press("\x1b")
        .sees("Task time");
}

#[test]
fn the_list_of_steps_answers_help_and_enter_on_a_write() {
    let scratch = Scratch::new();
    scratch.write("log", nightly("before-3.5"));
    Terminal::explore(&scratch.path(""), "--event-log log", 80, 24)
        .sees("df.repartition(\"shop\")")
        .press("\r")
        .sees("Only a scan can be opened.")
        .press("?")
        .sees("the slowest first")
        .press("j")
        .misses("the slowest first");
}
