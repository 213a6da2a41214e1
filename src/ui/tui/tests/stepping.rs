//! Pane 3's steps, and the panes that follow them.
//!
//! The demo's twelve steps make P0 at step 2, P1 at step 4, P2 at step 10 and P3 at step 12.

use super::driver::Driver;

#[test]
fn the_lesson_opens_before_its_first_step_and_the_keys_reach_both_ends() {
    let mut driver = Driver::on_lesson();
    driver.sees("before step 1").press("j");
    driver.sees_line(&["[3] Allocation", "step 1 of 12", "[nodes]"]);
    driver.press("jjj").sees("step 4 of 12");
    driver.press("k").sees("step 3 of 12");
    driver
        .press("Gj")
        .sees_line(&["step 12 of 12", "[leftovers]"]);
    driver.press("gk").sees("before step 1");
}

#[test]
fn the_other_panes_show_the_plan_as_far_as_it_has_come() {
    let mut driver = Driver::on_lesson();
    driver
        .sees_line(&["app.log ", "300 MiB  still free"])
        .sees_line(&["P0", "not made yet"]);
    driver
        .press("jj")
        .sees_line(&["▶ app.log ", "300 MiB  P0"])
        .sees_line(&["▶ P0", "300 MiB"]);
    driver
        .sees_line(&["archive.log.gz", "190 MiB  still free"])
        .sees_line(&["P1", "not made yet"]);
    driver
        .press("G")
        .misses("still free")
        .misses("not made yet");
}

#[test]
fn moving_in_another_pane_shows_the_whole_plan_again() {
    let mut driver = Driver::on_lesson();
    driver.press("jj4").sees("not made yet");
    driver
        .press("j")
        .sees_line(&["▶ P1", "390 MiB"])
        .sees("step 4 of 12");
    driver.misses("not made yet").misses("still free");
}

#[test]
fn the_selected_partition_says_where_it_came_from_and_what_it_holds() {
    let mut driver = Driver::on_lesson();
    driver.sees("on its way to 4").misses("skew");
    driver.resize(80, 24).press("4gj");
    driver.sees("P1, from node3 at step 4: archive.log.bz2, archive.log.gz");
    driver.press("G").sees("P3, from leftovers at step 12: ");
}

#[test]
fn a_step_that_made_no_partition_selects_none() {
    let mut driver = Driver::on_lesson();
    driver.press("jj").sees("▶ P0");
    driver.press("j").sees("step 3 of 12").misses("▶ P");
    assert_eq!(driver.explorer.cursors.partition, None);
}

#[test]
fn a_file_that_is_skipped_selects_no_partition() {
    let mut driver = Driver::on_files(&[("_hidden", 5), ("read", 5)]);
    driver.resize(140, 40).sees("▶ P0");
    driver.press("g").sees("▶ _hidden").misses("▶ P");
}

#[test]
fn enter_on_a_log_row_shows_its_step_and_edits_no_setting() {
    let mut driver = Driver::on_lesson();
    driver.press("v").sees("maxSize = ceil").click_on("→ P1");
    driver
        .press("\r")
        .sees("step 4 of 12")
        .misses("maxSize = ceil");
    assert!(driver.explorer.view.prompt.is_none());
}

#[test]
fn playing_takes_a_step_at_once_and_any_move_pauses_it() {
    let mut driver = Driver::on_lesson();
    driver.press("jP").sees("step 2 of 12").sees("P pause");
    driver.press("G").sees("P play");
    driver.press("P").sees("before step 1").sees("step 1 of 12");
}

#[test]
fn a_changed_setting_keeps_the_step() {
    let mut driver = Driver::on_lesson();
    driver
        .press("jjj+")
        .sees("minPartitions [5]")
        .sees("step 3 of");
}

#[test]
fn a_large_plans_picture_and_timeline_are_prepared_in_the_background() {
    let mut driver = Driver::on_files(&[("big", 30_000)]);
    driver.press("\r30000\r").sees("textFile 30000 partitions");
    let pictures = driver.explorer.scene.as_ref().unwrap().pictures.clone();
    assert!(pictures.stepping.get().is_none() && pictures.schedule.get().is_none());
    driver.press("3G").sees("P29999");
    driver.press("4z").sees("30,000 tasks on 2 cores");
}
