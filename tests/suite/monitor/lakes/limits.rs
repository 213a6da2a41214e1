//! The limits, the metrics and `watch`, for each dataset.

use serde_json::{Value, json};

use super::inputs::{DeltaLog, lake, rows, spark_write};
use crate::churn::watchers::Watch;
use crate::support::{Scratch, items};

/// The last name of the dataset of each exceeded limit, or `all`.
fn exceeding(scratch: &Scratch, flags: &str) -> (i32, Vec<String>) {
    let run = scratch.run(&format!("plan data --cores 2 --format json {flags}"));
    let name = |limit: &Value| {
        let path = limit["dataset"].as_str().unwrap_or("all");
        path.rsplit('/').next().unwrap().to_owned()
    };
    (
        run.status,
        items(&run.json()["limits_exceeded"])
            .iter()
            .map(name)
            .collect(),
    )
}

#[test]
fn each_dataset_is_held_to_the_limits_by_its_live_files() {
    let scratch = lake();
    for (flags, expected) in [
        ("--datasets --max-small-files 40", &[][..]),
        ("--datasets --max-small-files 39", &["messy"]),
        ("--max-small-files 65", &[]),
        ("--max-small-files 64", &["all"]),
        ("--max-small-files 24", &["messy", "stream", "all"]),
        ("--max-folder-small-files 10", &["stream"]),
        // Each file weighs 4 MiB more, so 40 make 2 partitions for 2 cores, as do 25, and as 200 MiB do.
        ("--max-partitions 2", &[]),
        ("--max-partitions 1", &["messy", "stream", "tidy"]),
    ] {
        let status = if expected.is_empty() { 0 } else { 3 };
        let (actual_status, datasets) = exceeding(&scratch, flags);
        assert_eq!(datasets, expected, "{flags}");
        assert_eq!(actual_status, status, "{flags}");
    }
}

#[test]
fn a_dataset_that_cannot_be_read_meets_no_limit() {
    let scratch = lake();
    scratch.write("data/broken/_delta_log/00000000000000000000.json", "{");
    assert_eq!(exceeding(&scratch, ""), (0, vec![]));
    assert_eq!(
        exceeding(&scratch, "--datasets --max-small-files 99"),
        (2, vec![])
    );
    assert_eq!(exceeding(&scratch, "--datasets --max-small-files 39").0, 3);
}

#[test]
fn metrics_keep_those_of_a_folder_and_add_a_bounded_number() {
    let scratch = lake();
    for number in 0..120 {
        spark_write(&scratch, &format!("data/more/t{number}"), 0, 2);
    }
    let run = scratch.run("plan data --datasets --max-small-files 30 --format prometheus");
    for series in [
        r#"splitscope_files{path="data"} 306"#,
        r#"splitscope_datasets{path="data"} 123"#,
        r#"splitscope_folder_small_files{path="data",folder="stream"} 25"#,
        r#"splitscope_limit_state{path="data",limit="max-small-files",state="exceeded"} 1"#,
        r#"splitscope_limit_value{path="data",limit="max-small-files"} 40"#,
        r#"splitscope_dataset_files_saved{path="data",dataset="bronze/messy"} 36"#,
        r#"splitscope_dataset_limit_exceeded{path="data",dataset="bronze/messy",limit="max-small-files"} 1"#,
    ] {
        run.prints(&format!("{series}\n"));
    }
    assert_eq!(run.stdout.matches("splitscope_dataset_files{").count(), 100);
}

/// The events up to the first line for which `holds` is true, each as its kind and the last name of its dataset.
fn events_until(watch: &mut Watch, holds: impl Fn(&Value) -> bool) -> Vec<String> {
    let mut events = vec![];
    while !holds(&watch.latest) {
        watch.latest = serde_json::from_str(&watch.running.next_line()).unwrap();
        for event in items(&watch.latest["events"]) {
            let name = event["dataset"]
                .as_str()
                .unwrap()
                .rsplit('/')
                .next()
                .unwrap();
            events.push(format!("{} {name}", event["kind"].as_str().unwrap()));
        }
    }
    events
}

#[test]
fn watch_follows_each_dataset_and_says_each_crossing_once() {
    let scratch = lake();
    let mut watch = Watch::start(&scratch, "data", "--datasets --max-small-files 30");
    assert_eq!(items(&watch.latest["events"]).len(), 1);

    let mut table = DeltaLog::new(&scratch, "elsewhere");
    table.commit("WRITE", 50, 1000);
    scratch.rename("elsewhere", "data/new");
    assert_eq!(
        events_until(&mut watch, |line| line["files"] == 116),
        ["crossed new"]
    );
    assert_eq!(rows(&watch.latest, &["files"])[0], json!(["new", 50]));

    // A table that cannot be read keeps its figures and its alarm.
    let commit = "data/new/_delta_log/00000000000000000001.json";
    scratch.write(commit, "{");
    assert!(events_until(&mut watch, |line| line["unreadable_folders"] == 1).is_empty());
    assert_eq!(watch.latest["files"], 116);
    assert_eq!(items(&watch.latest["limits_exceeded"]).len(), 2);
    scratch.remove(commit);

    scratch.rename("data/bronze/messy/day=0", "away");
    assert_eq!(
        events_until(&mut watch, |line| line["files"] == 106),
        ["cleared messy"]
    );
    scratch.rename("data/new", "gone");
    assert_eq!(
        events_until(&mut watch, |line| line["files"] == 56),
        ["cleared new"]
    );
}
