//! The list of datasets, through a terminal.

use super::inputs::{lake, spark_write};
use crate::support::terminal::{DOWN, Terminal};

#[test]
fn enter_opens_a_dataset_and_esc_comes_back_to_a_live_list() {
    let scratch = lake();
    let mut terminal = Terminal::explore(&scratch.path(""), "data --cores 2", 80, 24);
    let screen = terminal.sees("3 datasets").sees("● live").settled();
    insta::assert_snapshot!("80x24_lake", screen);
    terminal.press(DOWN).sees("STREAMING UPDATE");
    terminal.press("\r").sees("read.delta 2 partitions");
    spark_write(&scratch, "data/new/day=1", 0, 99);
    terminal
        .press("\x1b")
        .sees("4 datasets")
        .sees_line(&["new", "99", "98"]);
    // The cursor stays on its dataset, although another has come above it.
    terminal.sees_line(&["▶", "stream"]);
    terminal
        .press("\r")
        .sees("read.delta 2 partitions")
        .press("q");
    assert_eq!(terminal.status(), 0);
    assert!(terminal.output().contains("/data/stream --cores 2"));
}

#[test]
fn a_dataset_that_cannot_be_opened_leaves_the_list_on_screen() {
    let scratch = lake();
    scratch.write("data/broken/_delta_log/00000000000000000000.json", "{");
    let mut terminal = Terminal::explore(&scratch.path(""), "data --cores 2", 100, 30);
    terminal
        .sees("● live")
        .sees_line(&["broken", "cannot be read"]);
    terminal.press("G").sees("Not counted");
    terminal
        .press("\r")
        .misses("Not counted")
        .sees("4 datasets")
        .sees("damaged");
    terminal.press("g").sees("repartition(\"day\")").press("q");
    assert_eq!(terminal.status(), 0);
}
