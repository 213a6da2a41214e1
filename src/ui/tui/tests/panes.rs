//! What single panes show.

use strum::VariantArray;

use super::driver::{Driver, launch, tree_of};
use crate::spark::settings::{Key, Reader};
use crate::support::text::MIB;
use crate::ui::tui::layout::Pane;

#[test]
fn checksums_and_markers_fold_into_one_row_that_opens() {
    let mut driver = Driver::on_files(&[(".a.crc", 12), ("_SUCCESS", 0), ("a", 9)]);
    driver
        .sees_line(&["▸ 2 checksums, markers", "12 B", "skipped"])
        .misses("_SUCCESS");
    driver
        .press("G\r")
        .sees("▶ ▾ 2 checksums")
        .sees_line(&["_SUCCESS", "starts with _"]);
    driver.press("\r").misses("_SUCCESS");
    driver.press("/succ").sees("▶ _SUCCESS");
}

#[test]
fn a_tables_metadata_folds_too_and_says_when_it_is_read_as_data() {
    let files = [
        ("data/a.parquet", 9),
        ("metadata/v1.metadata.json", 5),
        ("metadata/snap-1.avro", 5),
    ];
    let mut driver = Driver::on_files(&files);
    driver
        .sees("▸ 2 metadata files")
        .press("d")
        .sees_line(&["2 metadata files", "2 read as data"]);
}

#[test]
fn only_a_rest_that_was_halved_is_said_to_be() {
    let mut launch = launch();
    launch.reader = Some(Reader::CombineText);
    launch.settings.set(Key::SplitMax, Some(10 * MIB as i64));
    // A rest is halved if it lies between one and two times the maximum.
    let mut driver = Driver::new(
        &launch,
        tree_of(&[("a", 15 * MIB), ("b", 20 * MIB), ("c", MIB)]),
    );
    driver.press("2").sees("Chunks: a").sees("halved");
    driver.press("j").sees("Chunks: b").misses("halved");
    driver.press("j").sees("Chunks: c").misses("halved");
}

#[test]
fn the_comparison_joins_equal_readers_and_a_row_chooses_its_first() {
    let mut driver = Driver::on_files(&[("a.log", MIB), ("b.log", MIB)]);
    driver
        .press("7")
        .sees("Not for these files: read.parquet, orc");
    driver
        .sees("▶ textFile and 5 more")
        .sees("The same result: textFile, wholeTextFiles, read.text, csv")
        .sees_line(&["partitions", "largest", "skew"]);
    driver
        .click_on("binaryFiles, combineText")
        .sees("▶ binaryFiles, combineText");
    assert_eq!(driver.explorer.choices.reader, Reader::BinaryFiles);
}

#[test]
fn the_tune_charts_mark_now_and_the_advice() {
    let mut driver = Driver::on_files(&[("a", 120)]);
    driver
        .press("8")
        .sees("partitions by minPartitions")
        .sees("● now: 2 gives 2")
        .sees("2 gives 60 B");
    driver
        .press("a6\r")
        .sees("◆ advice: 6 gives 6")
        .sees("6 gives 20 B");
}

#[test]
fn the_tune_charts_reach_past_advice_that_is_far_away() {
    let mut driver = Driver::on_files(&[("a", 120_000)]);
    driver
        .press("a300\r")
        .sees("◆ advice: 300 gives 300")
        .sees("● now: 2 gives 2");
    // A sweep of a count goes to twice its value, and there each of 600 splits has 200 bytes.
    driver.sees("600 ┤");
}

#[test]
fn help_first_explains_the_pane_in_view() {
    let mut driver = Driver::on_files(&[("a", 1)]);
    driver
        .press("2?")
        .sees("Help: [2] Chunks")
        .sees("drawn to scale");
    driver
        .press("4?")
        .sees("Help: [4] Partitions")
        .sees("Skew is");
    driver.press("G").sees("Quit, and print");
}

#[test]
fn every_pane_and_overlay_keeps_the_answer_at_every_size() {
    let mut driver = Driver::on_lesson();
    driver.press("pa3\r");
    for (columns, rows) in [
        (60, 16),
        (61, 19),
        (80, 24),
        (100, 30),
        (100, 50),
        (200, 60),
    ] {
        driver.resize(columns, rows);
        for pane in Pane::VARIANTS {
            for keys in [&pane.number().to_string(), "z", "z", "?", "o", "y", "\x1b"] {
                driver.press(keys).sees("▶ wholeTextFiles 4 partitions");
            }
        }
    }
}
