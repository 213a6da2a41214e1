//! Keys and file changes, against the real program on a real folder.

use std::fs::File;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use crate::support::terminal::{DOWN, RIGHT, Terminal};
use crate::support::{BINARY, MIB, Scratch};

fn explore(scratch: &Scratch, arguments: &str) -> Terminal {
    let mut terminal = Terminal::explore(
        &scratch.path(""),
        &format!("{arguments} --cores 2"),
        132,
        34,
    );
    terminal.sees("wholeTextFiles");
    terminal
}

#[test]
fn every_pane_follows_the_files_and_the_cursor_stays() {
    let scratch = Scratch::new();
    let mut terminal = explore(&scratch, "data --nodes 1 --min-partitions 1");
    terminal.sees("textFile 0 partitions").sees("Waiting");
    scratch.file("data/m.log", 100 * MIB);
    terminal
        .sees("textFile 1 partition")
        .sees_line(&["▶+m.log", "100 MiB", "P0"]);
    scratch.file("data/a.log", 10 * MIB);
    terminal
        .sees("textFile 2 partitions (1 → 2)")
        .sees_line(&["▶", "m.log", "100 MiB  P1"])
        .sees("Chunks: m.log");
    scratch.file("data/m.log", 300 * MIB);
    terminal
        .sees("textFile 4 partitions")
        .sees("so 3 chunks")
        .sees("max 128 MiB")
        .press("vG")
        .sees("P3 ← m.log  44 MiB")
        .press("1");
    scratch.rename("data/a.log", "data/_a.log");
    terminal
        .sees("textFile 3 partitions")
        .sees_line(&["_a.log", "skipped: starts with _"])
        .sees("Chunks: m.log");
    scratch.remove("data/m.log");
    terminal.sees("textFile 0 partitions").misses("m.log");
}

#[test]
fn settings_are_stepped_typed_and_reset_and_the_last_command_repeats_them() {
    let scratch = Scratch::new();
    scratch.file("it's here/a", 64 * MIB);
    let mut terminal = explore(&scratch, r#""it's here""#);
    terminal
        .press("++")
        .sees("minPartitions [4]")
        .sees("textFile 4 partitions");
    terminal.press("-").sees("textFile 3 partitions");
    terminal
        .press(RIGHT)
        .press("--")
        .sees("block size [8 MiB]")
        .sees("textFile 8 partitions");
    terminal.press("\rlots\r").sees("\"lots\" is not a size");
    terminal.press("\x154m\r").sees("textFile 16 partitions");
    terminal
        .press("x")
        .sees("block size [32 MiB]")
        .sees("textFile 3 partitions");
    terminal
        .press("l\r13m\r")
        .sees("split.minsize [13 MiB]")
        .press("og\r9\ro")
        .sees("textFile 5 partitions");
    terminal
        .press("n")
        .sees("4 nodes in 2 racks (simulated)")
        .press("+q")
        .sees("splitscope plan");
    assert_eq!(terminal.status(), 0);
    let text = terminal.screen().contents();
    assert!(
        text.starts_with("textFile 5 partitions · wholeTextFiles 1 partition · simulated cluster"),
        "{text}"
    );
    let command = text
        .lines()
        .nth(1)
        .unwrap()
        .strip_prefix("splitscope ")
        .unwrap();
    scratch
        .run(command)
        .prints("textFile 5 partitions")
        .prints("/ 10 =")
        .prints("4 nodes in 2 racks");
}

#[test]
fn a_third_reader_joins_the_headline_with_its_own_settings() {
    let scratch = Scratch::with(&[("a", 1)]);
    let mut terminal = Terminal::explore(&scratch.path(""), "data --cores 3", 80, 24);
    terminal
        .sees("textFile")
        .press("rrrr")
        .sees("▶ read.text 1 partition")
        .sees("maxPartitionBytes [128 MiB]")
        .sees("cores 3")
        .sees("textFile 1 partition")
        .sees("wholeTextFiles 1 partition");
}

#[test]
fn a_renamed_file_keeps_the_cursor_and_is_no_arrival() {
    let scratch = Scratch::with(&[("a", 10), ("b", 20), ("c", 30)]);
    let an_hour_ago = SystemTime::now() - Duration::from_hours(1);
    for name in ["a", "b", "c"] {
        let file = File::options()
            .write(true)
            .open(scratch.path(&format!("data/{name}")));
        file.unwrap().set_modified(an_hour_ago).unwrap();
    }
    let mut terminal = explore(&scratch, "data --nodes 1");
    terminal
        .resize(132, 50)
        .sees("Arrivals: 0 per minute")
        .sees("Chunks: a");
    scratch.rename("data/a", "data/x");
    terminal.sees("Chunks: x").sees("▶ x");
    terminal.press(" ").sees("frozen");
    scratch.rename("data/x", "data/a2");
    terminal
        .sees("frozen, changed")
        .press(" ")
        .sees("Chunks: a2");
    scratch.file("data/new", 1);
    terminal.sees("4 of 4 files").sees("Arrivals: 1 per minute");
}

#[test]
fn the_history_outlasts_the_files() {
    let scratch = Scratch::with(&[("a", 1), ("b", 1), ("c", 1)]);
    let mut terminal = explore(&scratch, "data");
    terminal.press("5").sees("● now 3");
    // The history has one sample a second.
    std::thread::sleep(Duration::from_millis(1_100));
    for name in ["a", "b", "c"] {
        scratch.remove(&format!("data/{name}"));
    }
    terminal
        .sees("There are no files")
        .sees("● now 0")
        // The axis ends at the round number above the 3 files that were there.
        .sees("4 ┤");
}

#[test]
fn the_demo_opens_on_the_lesson_unless_told_otherwise() {
    let demo = |arguments: &str| {
        Terminal::explore(
            &std::env::temp_dir(),
            &format!("--demo {arguments}"),
            80,
            24,
        )
    };
    demo("")
        .sees("▶ wholeTextFiles 4 partitions")
        .sees("Spark reads 13 files")
        .press("q")
        .sees("splitscope plan --demo --min-partitions 4");
    demo("--min-partitions 1").sees("▶ wholeTextFiles 1 partition");
    demo("--api textFile --cores 2")
        .sees("▶ textFile")
        .sees("minPartitions [2]");
}

#[test]
fn a_failure_shows_its_remedy_and_the_next_key_works() {
    let scratch = Scratch::with(&[("sub/a", 30 * MIB)]);
    let mut terminal = explore(&scratch, "data");
    terminal
        .sees("textFile fails")
        .sees("Not a file")
        .sees("press d");
    terminal.press("d").sees("textFile 2 partitions");
    terminal
        .press("l\r1\r")
        .sees("textFile not planned")
        .sees("the limit is 20,000,000");
    terminal.press("x").sees("textFile 2 partitions");
}

#[test]
fn one_selection_links_the_panes() {
    let scratch = Scratch::with(&[("a", 10), ("b", 10), ("c", 10), ("d", 10)]);
    let mut terminal = explore(&scratch, "data --nodes 1");
    terminal
        .press("r")
        .press(DOWN)
        .press("j")
        .sees("Chunks: c")
        .sees("▶ P1")
        .sees("step 2 of 2");
    terminal.press("4k").sees("Chunks: a").sees("• b");
    terminal.press("3G").sees("Chunks: c").sees("• d");
    terminal.click(5, 8).sees("Chunks: b");
    terminal.press("\x1b[<65;5;9M").sees("Chunks: c");
    terminal
        .press("z")
        .misses("Chunks: c")
        .press("z")
        .sees("Chunks: c");
}

#[test]
fn files_are_sorted_filtered_and_frozen() {
    let scratch = Scratch::with(&[("apple", 1), ("berry.gz", 3), ("cherry", 2)]);
    let mut terminal = explore(&scratch, "data --min-partitions 1");
    terminal
        .press("ss")
        .sees("largest first")
        .press("g")
        .sees("Chunks: berry.gz");
    terminal
        .press("/ERR\r")
        .sees("2 of 3")
        .press("/\x15*.gz\r")
        .sees("1 of 3")
        .press("\x1b")
        .misses("of 3 match");
    terminal.press(" ").sees("frozen");
    scratch.file("data/date", 1);
    terminal
        .sees("frozen, changed")
        .sees("textFile 3 partitions");
    terminal
        .press(" ")
        .sees("textFile 4 partitions")
        .press("?")
        .sees("Raise or lower the selected setting");
}

#[test]
fn small_files_pile_up() {
    let scratch = Scratch::with(&[("big", 20 * MIB)]);
    let mut terminal = explore(
        &scratch,
        "data --api textFile --recursive --min-partitions 1 --max-small-files 5",
    );
    terminal.press("5").sees("0 of 1 file (0%) below 8 MiB");
    for number in 0..9 {
        scratch.file(&format!("data/day=1/{number}"), MIB);
    }
    terminal
        .sees("9 of 10 files (90%)")
        .sees("10 per minute")
        .sees_line(&["day=1", "9 → 1"])
        .sees("files 10 → 2, partitions 10 → 2");
    terminal
        .sees("--max-small-files 5 is exceeded")
        .press(">>")
        .sees("10 of 10 files (100%) below 32 MiB");
}

#[test]
fn every_limit_is_flagged_and_the_last_words_hold_though_frozen() {
    let scratch = Scratch::with(&[("a", 1), ("b", 1), ("c", 9)]);
    let mut terminal = explore(
        &scratch,
        "data --min-partitions 1 --max-partitions 2 --max-small-files 2 --max-skew 2",
    );
    terminal
        .sees("LIMIT --max-partitions")
        .sees("LIMIT --max-small-files")
        .sees("LIMIT --max-skew")
        .press(" ");
    terminal.sees("frozen");
    scratch.file("data/d", 1);
    terminal
        .sees("frozen, changed")
        .press("q")
        .sees("splitscope plan");
    let text = terminal.screen().contents();
    assert!(
        text.starts_with("textFile 4 partitions") && text.contains("--max-skew 2"),
        "{text}"
    );
}

#[test]
fn a_narrow_window_cuts_no_name_of_a_reader_and_keeps_files_apart() {
    let name = |day| {
        format!(
            "year=2026/month=12/day={day}/part-00000-0f8fad5b-d9cb-469f-a165-70867728950e.parquet"
        )
    };
    let scratch = Scratch::with(&[(&name(1), 1), (&name(2), 900 * MIB)]);
    let mut terminal = Terminal::explore(&scratch.path(""), "data --cores 2", 80, 24);
    terminal
        .sees("▶ read.parquet 8 partitions")
        .sees("day=1/part-00000…parquet")
        .sees("day=2/part-00000…parquet")
        .misses("press d");
    terminal
        .press("7")
        .sees("▶ read.parquet  ")
        .sees("Not for these files: textFile");
}

#[test]
fn keys_answer_under_writes_that_never_stop() {
    let scratch = Scratch::new();
    let is_done = AtomicBool::new(false);
    let mut terminal = explore(&scratch, "data");
    std::thread::scope(|scope| {
        scope.spawn(|| {
            for turn in 0..3_000_000 {
                if is_done.load(Ordering::Relaxed) {
                    break;
                }
                scratch.file(&format!("data/{}", turn % 300), 1 + turn % 7);
            }
        });
        terminal
            .sees("textFile 300 partitions")
            .press("+")
            .sees("minPartitions [3]")
            .sees("Asked for 3");
        is_done.store(true, Ordering::Relaxed);
    });
}

#[test]
fn lines_are_counted_and_shown() {
    let scratch = Scratch::new();
    scratch.write("data/a", "first one\nsecond on\nthird one\n");
    let mut terminal = explore(&scratch, "data --min-partitions 10");
    terminal
        .press("L")
        .sees("3 rows · 7 of 10 tasks empty")
        .sees("P0 first │ first one");
    terminal.press("jjj").sees("P3 last  │ second on");
}

#[test]
fn from_start_to_advice_to_snippet() {
    let scratch = Scratch::with_many(10, 100);
    let mut terminal = explore(&scratch, "data");
    terminal
        .press("r\r5\r")
        .sees("wholeTextFiles 5 partitions")
        .press("]")
        .sees("minPartitions [10]")
        .press("[")
        .sees("minPartitions [9]");
    terminal.sees("wholeTextFiles 5 partitions").settled();
    terminal.press("p").sees("now: 9 gives 5");
    terminal
        .press("a0\r")
        .sees("from 1 to")
        .press("\x154\r")
        .sees("set minPartitions to 4");
    terminal
        .press("A")
        .sees("wholeTextFiles 4 partitions")
        .sees_line(&["partitions  ", " 5 ", " 4"])
        .sees("minPartitions 9 → 4");
    terminal.press("y").sees("minPartitions=4)").sees("Scala");
    assert!(
        terminal.output().contains("\x1b]52;c;ZnJvbSBweXNwYXJr"),
        "the clipboard sequence holds \"from pyspark\""
    );
}

#[test]
fn a_piped_listing_leaves_the_keys_working() {
    let script = format!(
        "cat tests/listings/fsck-hadoop3-racks.txt | '{BINARY}' --listing - --api textFile --cores 2"
    );
    let mut terminal = Terminal::start(
        &crate::project_file(""),
        ["sh", "-c", &script].map(str::to_owned).to_vec(),
        80,
        24,
    );
    terminal
        .sees("no --hosts mapping")
        .press("d")
        .sees("textFile 5 partitions")
        .press("q");
    assert_eq!(terminal.status(), 0);
}

#[test]
fn a_listing_file_is_reloaded() {
    let scratch = Scratch::new();
    let entry = |name: &str| format!("2024-03-07 08:05:03          1 {name}\n");
    scratch.write("s3.txt", entry("a"));
    let mut terminal = explore(&scratch, "--listing s3.txt");
    scratch.write("s3.txt", entry("a") + &entry("b"));
    terminal.sees("textFile 2 partitions");
    scratch.write("s3.txt", entry("a") + "2024-03-");
    terminal
        .sees("line 2")
        .sees("stale")
        .sees("textFile 2 partitions");
    scratch.write("s3.txt", entry("a") + &entry("b") + &entry("c"));
    terminal.sees("textFile 3 partitions").misses("stale");
}
