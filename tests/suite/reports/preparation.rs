//! What `plan` says of the listing and the schema. The jobs and tasks are those in the event log of Spark 4.3.

use serde_json::{Value, json};

use crate::support::Scratch;

/// A folder `d=N` for each count, with so many folders below it.
fn levels(counts: &[usize]) -> Scratch {
    let scratch = Scratch::new();
    for (day, &slots) in counts.iter().enumerate() {
        for slot in 0..slots {
            scratch.file(&format!("data/d={day}/s={slot}/a"), 10);
        }
    }
    scratch
}

fn preparation(scratch: &Scratch, arguments: &str) -> Value {
    let report = scratch.run(&format!(
        "plan {arguments} --cores 2 --no-records --format json"
    ));
    report.json()["plans"][0]["preparation"].clone()
}

fn listing(folders: u64, jobs: u64, tasks: u64) -> Value {
    json!({"folders": folders, "jobs": jobs, "tasks": tasks})
}

#[test]
fn each_level_of_more_than_32_folders_is_a_job_whatever_the_filter() {
    let scratch = levels(&[33, 33]);
    let arguments = "data --api read.text --where d=1";
    assert_eq!(
        preparation(&scratch, arguments)["listing"],
        listing(69, 2, 66)
    );
    scratch
        .run(&format!("plan {arguments}"))
        .prints("lists 69 folders in 2 jobs with 66 tasks")
        .prints("the filter keep 33");
}

#[test]
fn hidden_folders_do_not_count_towards_a_job() {
    let scratch = levels(&[1; 32]);
    scratch.file("data/_tmp/a", 10);
    scratch.file("data/.x/a", 10);
    assert_eq!(
        preparation(&scratch, "data --api read.text")["listing"],
        listing(65, 0, 0)
    );
}

#[test]
fn a_task_lists_all_that_lies_below_its_folder() {
    let mut counts = [1; 33];
    counts[0] = 34;
    let scratch = levels(&counts);
    let arguments = "data --api read.text";
    assert_eq!(
        preparation(&scratch, arguments)["listing"],
        listing(100, 1, 33)
    );
    let fewer = "--conf spark.sql.sources.parallelPartitionDiscovery.parallelism=5";
    assert_eq!(
        preparation(&scratch, &format!("{arguments} {fewer}"))["listing"],
        listing(100, 1, 5)
    );
}

#[test]
fn the_files_that_a_glob_matches_are_listed_too() {
    let found = preparation(&levels(&[35]), "data/*/*/a --api read.text");
    assert_eq!(found["listing"], listing(0, 1, 35));
    assert!(found["inference"].is_null());
}

#[test]
fn a_schema_is_inferred_from_the_files_before_any_filter() {
    let scratch = levels(&[17, 18]);
    for (arguments, reads, listing_tasks) in [
        ("read.json --where d=0", "every_byte", 35),
        ("read.json --option multiLine=true", "every_byte", 0),
        ("read.csv", "first_line", 35),
        ("read.csv --option inferSchema=true", "every_byte", 35),
        ("read.parquet", "one_file", 0),
        ("read.parquet --option mergeSchema=true", "every_footer", 0),
    ] {
        assert_eq!(
            preparation(&scratch, &format!("data --api {arguments}"))["inference"],
            json!({"reads": reads, "of": {"files": 35, "bytes": 350}, "listing_tasks": listing_tasks}),
            "{arguments}"
        );
    }
    scratch
        .run("plan data --api read.json")
        .prints("Unless it is given a schema, Spark first reads all of 35 files");
    assert!(preparation(&scratch, "data/*/* --api textFile").is_null());
}
