//! The answer, the settings beside it, and the list of all settings.

use super::driver::{Driver, launch, tree_of};
use crate::spark::settings::{Key, Reader, SetBy};
use crate::support::text::MIB;
use crate::ui::tui::state::all_keys;

const PARQUET_TABLE: [(&str, u64); 2] =
    [("day=1/a.parquet", 60 * MIB), ("day=2/b.parquet", 60 * MIB)];

#[test]
fn only_settings_that_can_change_the_answer_are_shown() {
    let mut driver = Driver::on_lesson();
    driver
        .sees("6 nodes in 3 racks")
        .sees_line(&["minPartitions [4]", "minsize.per.node –"]);
    for label in ["nodes –", "racks 1", "seed", "cores 2", "recursive"] {
        driver.misses(label);
    }
    driver
        .press("x")
        .sees_line(&["minPartitions [2]", "cores 2"]);
}

#[test]
fn the_files_choose_the_reader_and_no_other_readers_failure_is_shown() {
    let mut driver = Driver::on_files(&PARQUET_TABLE);
    driver
        .sees("▶ read.parquet 2 partitions")
        .misses("textFile")
        .misses("fails");
    driver
        .sees("maxPartitionBytes [128 MiB]")
        .sees("cores 2")
        .sees("assuming 2 cores");
}

#[test]
fn the_reader_follows_new_files_until_the_user_picks_one() {
    let mut driver = Driver::on_files(&[("a.log", 1)]);
    driver.sees("▶ textFile");
    driver
        .deliver(tree_of(&PARQUET_TABLE))
        .sees("▶ read.parquet");
    driver
        .press("r")
        .deliver(tree_of(&[("a.log", 1)]))
        .sees("▶ read.orc");
}

#[test]
fn a_chosen_dataframe_reader_hides_the_failure_of_text_file() {
    let mut launch = launch();
    launch.reader = Some(Reader::Csv);
    let mut driver = Driver::new(&launch, tree_of(&[("a.csv", 9), ("old/b.csv", 9)]));
    driver.sees("▶ read.csv").misses("fails").misses("press d");
}

#[test]
fn all_settings_give_the_key_the_default_and_who_set_it() {
    let mut launch = launch();
    let name = "spark.hadoop.mapreduce.input.fileinputformat.split.minsize";
    launch.settings.set_conf(name, "1024", SetBy::Conf);
    let mut driver = Driver::new(&launch, tree_of(&[("a", 4_096)]));
    driver
        .press("o")
        .sees_line(&["split.minsize", "1 KiB", "–", "--conf"]);
    driver.press("jj").sees(&format!("--conf {name}"));
    driver
        .press("\r4k\r")
        .sees_line(&["split.minsize", "4 KiB", "you, here"])
        .sees("textFile 1 partition");
    driver.press("\x1b").sees("split.minsize [4 KiB]");
}

#[test]
fn every_setting_can_be_selected_in_the_smallest_window() {
    let mut driver = Driver::on_files(&[("a", 1)]);
    driver.resize(60, 16).press("o");
    for key in all_keys(Reader::TextFile, &launch().settings) {
        driver.sees(&format!("{} [", key.label())).press("j");
    }
}

#[test]
fn a_text_setting_can_be_typed_and_shows_no_password() {
    let mut driver = Driver::on_files(&[("a", 1)]);
    driver.explorer.view.setting = Key::DefaultFileSystem;
    driver
        .press("o\rs3a://id:hunter2@lake\r")
        .sees("s3a://lake")
        .misses("hunter2");
}

#[test]
fn a_value_can_be_corrected_in_its_middle() {
    let mut driver = Driver::on_files(&[("a", 1_000)]);
    driver.press("\r10\x022\r").sees("minPartitions [120]");
}

#[test]
fn a_turn_that_changes_no_count_says_so() {
    // Blocks of 32 MiB decide until the total over minPartitions is smaller.
    let mut driver = Driver::on_files(&[("a.log", 384 * MIB)]);
    driver.press("+").sees("Still 3 partitions.");
    driver
        .press("+")
        .sees("textFile 4 partitions")
        .misses("Still");
}

#[test]
fn a_small_screen_gives_the_reason_below_the_files() {
    let mut driver = Driver::on_files(&[("a.log", 384 * MIB)]);
    driver.resize(80, 24).sees("[1] Files: ").sees("Got 3:");
}

#[test]
fn a_long_name_leaves_room_for_what_its_finding_says() {
    let hidden = format!("_{}.log", "x".repeat(150));
    let mut driver = Driver::on_files(&[("a.log", 1), (&hidden, 1)]);
    driver.resize(80, 24).sees("skips names that start with _");
}
