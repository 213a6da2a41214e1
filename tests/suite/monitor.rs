//! Small files, their history, and the compaction preview.

use std::fs::File;
use std::time::{Duration, UNIX_EPOCH};

use serde_json::{Value, json};
use splitscope::cancel::Cancel;
use splitscope::monitor::{Census, past};
use splitscope::settings::{Key, Reader, Settings, SparkVersion};
use splitscope::source::{Progress, Source};

use crate::support::{MIB, Scratch, counts, items};

fn landing() -> Scratch {
    let scratch = Scratch::with(&[
        ("day=2/large", 40 * MIB),
        ("day=2/a", MIB),
        ("day=2/b", MIB),
        ("day=2/_SUCCESS", 0),
    ]);
    (0..30).for_each(|number| scratch.file(&format!("data/day=1/{number}"), 5 * MIB));
    scratch
}

#[test]
fn small_is_a_quarter_of_the_block_and_covers_the_whole_tree() {
    let scratch = landing();
    let small = |flags: &str| {
        scratch.plan(&format!("data --api wholeTextFiles {flags}"))["small_files"].clone()
    };
    assert_eq!(
        [
            small(""),
            small("--block-size 20m"),
            small("--small-size 41m")
        ],
        [32, 2, 33]
    );
}

#[test]
fn the_preview_is_the_plan_of_the_compacted_folder() {
    let scratch = landing();
    let monitor = &scratch
        .plan("data --api textFile --recursive --show small-files --compact-size 64m")["monitor"];
    // 150 MiB become 64 + 64 + 22, and 32 MiB splits cut those into 2 + 2 + 1.
    assert_eq!(
        monitor["folders"][0]["compaction"],
        json!({ "files": 30, "files_after": 3, "partitions": 30, "partitions_after": 5 })
    );
    assert_eq!(
        monitor["compaction"],
        json!({ "files": 33, "files_after": 5, "partitions": 34, "partitions_after": 8 })
    );
    assert_eq!(
        items(&monitor["histogram"])
            .iter()
            .map(|bar| bar["files"].clone())
            .collect::<Value>(),
        json!([0, 0, 0, 32, 0, 1, 0, 0])
    );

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
    assert_eq!(scratch.plan("data")["files"], 33);
}

#[test]
fn modification_times_give_a_history() {
    let scratch = Scratch::with(&[("old/a", 10), ("old/b", 10), ("new/c", 40 * MIB)]);
    for (name, time) in [("old/a", 1000), ("old/b", 5000), ("new/c", 9970)] {
        File::open(scratch.path("data").join(name))
            .unwrap()
            .set_modified(UNIX_EPOCH + Duration::from_secs(time))
            .unwrap();
    }
    let tree = Source::folders(&[scratch.path("data").display().to_string()])
        .unwrap()
        .load(&Progress::default())
        .unwrap();
    let settings = Settings::new(SparkVersion::V4_3, 2)
        .with_all(&[(Key::Recursive, 1), (Key::MinPartitions, 1)]);
    let mut states: Vec<_> = past(
        &tree,
        Reader::TextFile,
        &settings,
        10_000,
        &Cancel::default(),
    )
    .iter()
    .map(|sample| (sample.files, sample.partitions))
    .collect();
    states.dedup();
    assert_eq!(
        states,
        [(0, Some(0)), (1, Some(1)), (2, Some(2)), (3, Some(4))]
    );

    let census = Census::take(&tree, MIB, 10_000);
    let first = [&census.by_small_files, &census.by_growth]
        .map(|ranking| tree.listing.folder_name(ranking[0].folder));
    assert_eq!(
        (
            first,
            census.arrivals_per_minute(10_000),
            census.arrivals_per_minute(10_031)
        ),
        (["old", "new"], 1, 0)
    );
}
