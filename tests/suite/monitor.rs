//! Small files, their history, and the compaction preview.

mod alerts;
mod clock;
mod lakes;

use std::fs::File;
use std::sync::Arc;
use std::time::{Duration, UNIX_EPOCH};

use serde_json::json;
use splitscope::answer::small_files::{ArrivalTimes, FileCounts, past};
use splitscope::input::{Progress, Source};
use splitscope::spark::files::InputTree;
use splitscope::spark::plan::Planner;
use splitscope::spark::settings::{Key, Reader, Settings, SparkVersion};
use splitscope::support::cancel::Cancel;

use crate::support::{MIB, Scratch, counts, items};

fn landing() -> Scratch {
    let scratch = Scratch::with(&[
        ("day=2/large", 40 * MIB),
        ("day=2/a", MIB),
        ("day=2/b", MIB),
        ("day=2/_SUCCESS", 0),
    ]);
    for number in 0..30 {
        scratch.file(&format!("data/day=1/{number}"), 5 * MIB);
    }
    scratch
}

#[test]
fn small_is_a_quarter_of_the_block_and_covers_the_whole_tree() {
    let scratch = landing();
    for (flags, small_files) in [("", 32), ("--block-size 20m", 2), ("--small-size 41m", 33)] {
        let answer = scratch.plan(&format!("data --api wholeTextFiles {flags}"));
        assert_eq!(answer["small_files"], small_files, "{flags}");
    }
}

#[test]
fn the_preview_is_the_plan_of_the_compacted_folder() {
    let scratch = landing();
    let answer =
        scratch.plan("data --api textFile --recursive --show small-files --compact-size 64m");
    let monitor = &answer["monitor"];
    // 150 MiB become 64 + 64 + 22, and 32 MiB splits cut those into 2 + 2 + 1.
    assert_eq!(
        monitor["folders"][0]["compaction"],
        json!({ "files": 30, "files_after": 3, "partitions": 30, "partitions_after": 5 })
    );
    assert_eq!(
        monitor["compaction"],
        json!({ "files": 33, "files_after": 5, "partitions": 34, "partitions_after": 8 })
    );
    let bars = items(&monitor["histogram"]).iter();
    let files: Vec<_> = bars.map(|bar| bar["files"].clone()).collect();
    assert_eq!(files, [0, 0, 0, 32, 0, 1, 0, 0]);

    let rewritten = Scratch::with(&[
        ("day=1/0", 64 * MIB),
        ("day=1/1", 64 * MIB),
        ("day=1/2", 22 * MIB),
        ("day=2/large", 40 * MIB),
        ("day=2/a", 2 * MIB),
    ]);
    assert_eq!(
        counts(&rewritten.plan("data --api textFile --recursive")),
        [Some(8)]
    );
}

#[test]
fn the_metadata_of_a_table_is_neither_small_files_nor_compacted() {
    let scratch = Scratch::with(&[
        ("metadata/v1.metadata.json", 9),
        ("metadata/v2.metadata.json", 9),
        ("data/a.parquet", 99),
        ("data/b.parquet", 99),
    ]);
    let arguments = "data --api textFile --recursive --min-partitions 1 --show small-files";
    let answer = scratch.plan(arguments);
    assert_eq!(answer["small_files"], 2);
    // The two files of metadata are still read, each in a partition of its own.
    assert_eq!(answer["monitor"]["compaction"]["files_after"], 1);
    assert_eq!(answer["monitor"]["compaction"]["partitions_after"], 3);
    scratch
        .run(&format!("plan {arguments}"))
        .prints("rewrite_data_files");
}

/// Two old files, and one that came 30 seconds before the time 10,000.
fn files_of_three_ages() -> InputTree {
    let scratch = Scratch::with(&[("old/a", 10), ("old/b", 10), ("new/c", 40 * MIB)]);
    for (name, time) in [("old/a", 1000), ("old/b", 5000), ("new/c", 9970)] {
        let file = File::open(scratch.path("data").join(name)).unwrap();
        file.set_modified(UNIX_EPOCH + Duration::from_secs(time))
            .unwrap();
    }
    let source = Source::folders(&[scratch.path("data").display().to_string()]).unwrap();
    source.load(&Progress::default()).unwrap()
}

#[test]
fn modification_times_give_a_history() {
    let settings = Settings::new(SparkVersion::V4_3, 2)
        .with(Key::Recursive, 1)
        .with(Key::MinPartitions, 1);
    let planner = Planner::new(Arc::new(files_of_three_ages()));
    let samples = past(
        &planner,
        Reader::TextFile,
        &settings,
        10_000,
        &Cancel::default(),
    );
    let files: Vec<_> = samples.iter().map(|sample| sample.files).collect();
    let partitions: Vec<_> = samples.iter().map(|sample| sample.partitions).collect();
    assert_eq!(files, [0, 1, 2, 3]);
    assert_eq!(partitions, [Some(0), Some(1), Some(2), Some(4)]);
}

#[test]
fn modification_times_give_growth_and_arrivals() {
    let tree = files_of_three_ages();
    let counts = FileCounts::of(&tree, MIB, 10_000);
    assert_eq!(
        tree.listing.folder_name(counts.by_small_files[0].folder),
        "old"
    );
    assert_eq!(tree.listing.folder_name(counts.by_growth[0].folder), "new");
    assert_eq!(
        counts.arrival_times,
        Some(ArrivalTimes {
            first: 1000,
            last: 9970
        })
    );
    assert_eq!(counts.arrivals_per_minute(10_000), 1);
    assert_eq!(counts.arrivals_per_minute(10_031), 0);
}

#[test]
fn a_clause_prunes_the_previewed_plan_and_not_the_counts() {
    let scratch = landing();
    let read = "data --api read.text --where 'day = 2' --show small-files";
    let answer = scratch.plan(read);
    assert_eq!(answer["small_files"], 32);
    // The 42 MiB of day=2 make one partition for each core, before and after.
    assert_eq!(
        answer["monitor"]["compaction"],
        json!({ "files": 33, "files_after": 4, "partitions": 2, "partitions_after": 2 })
    );
    let unfiltered = scratch.plan("data --api read.text --show small-files");
    assert_eq!(
        answer["monitor"]["folders"],
        unfiltered["monitor"]["folders"]
    );
    scratch
        .run(&format!("plan {read}"))
        .prints("with --where (the other figures include what it prunes)");
}
