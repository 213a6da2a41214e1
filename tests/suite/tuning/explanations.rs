//! The sentences on why a count is what it is. `properties` holds the settings that they name to their word.

use serde_json::json;
use splitscope::answer::explanation;
use splitscope::spark::plan::InputId;
use splitscope::spark::settings::{Key, Reader, Settings, SparkVersion};

use crate::generate::{plan, planner};
use crate::support::{MIB, Scratch};

#[test]
fn no_setting_is_named_for_files_that_none_can_split() {
    let scratch = Scratch::with(&[("a.csv.gz", 150 * MIB), ("b.csv.gz", 150 * MIB)]);
    let report = scratch
        .run("plan data --api read.csv --cores 8 --format json")
        .json();
    let sentence = report["plans"][0]["binds"].as_str().unwrap();
    assert!(
        sentence.contains("gzip cannot be split") && !sentence.contains("Partition"),
        "{sentence}"
    );
}

#[test]
fn a_default_is_not_called_asked_for() {
    let scratch = Scratch::with(&[("a", 10 * MIB)]);
    let run = scratch.run("plan data --api textFile --cores 16");
    run.prints("minPartitions defaults to 2, however large the cluster is.");
    assert!(!run.stdout.contains("Asked"), "{run:?}");
    scratch
        .run("plan data --api textFile --min-partitions 5")
        .prints("Asked for 5, got 5");
}

#[test]
fn a_note_says_halved_only_where_something_was() {
    let files = json!([
        { "path": "fits", "size": 90 },
        { "path": "even", "size": 300 },
        { "path": "odd", "size": 250 },
    ]);
    let planner = planner(&json!({ "files": files }));
    let settings = Settings::new(SparkVersion::default(), 2).with(Key::SplitMax, 100);
    let plan = plan(&planner, Reader::CombineText, &settings).unwrap();
    for (input, is_halved) in [(0, false), (1, false), (2, true)] {
        let note = explanation::cut_note(&plan, InputId::new(input));
        assert_eq!(note.contains("halved"), is_halved, "{note}");
    }
}

#[test]
fn partitions_of_empty_files_do_not_hide_that_a_setting_gives_more() {
    let files = json!([
        { "path": "a", "size": 10 },
        { "path": "b", "size": 900 },
        { "path": "c", "size": 500 },
        { "path": "d", "size": 0 },
    ]);
    let planner = planner(&json!({ "files": files }));
    let plan_with = |count| {
        let settings = Settings::new(SparkVersion::default(), 2).with(Key::MinPartitions, count);
        plan(&planner, Reader::WholeTextFiles, &settings).unwrap()
    };
    let shared = plan_with(4);
    assert_eq!(shared.sizes(), [910, 500, 0]);
    assert_eq!(
        explanation::setting_to_change(&shared),
        Some(Key::MinPartitions)
    );
    let apart = plan_with(141);
    assert_eq!(apart.sizes(), [10, 900, 500, 0]);
    assert_eq!(explanation::setting_to_change(&apart), None);
}
