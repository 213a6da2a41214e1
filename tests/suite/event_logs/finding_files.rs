//! The files of a scan whose paths the log cuts short, whose table has moved on, or that a join pruned.

use serde_json::{Value, json};

use super::invented::{InventedScan, LAST_NIGHT, OVERHEAD, growing_delta_table, invent_log};
use super::samples::{scans, set_time};
use crate::support::{Scratch, items};

/// Folders `shop=0` and so on, with a file of 1,000 bytes that is older than any job.
fn shops(count: usize) -> Scratch {
    let scratch = Scratch::new();
    for shop in 0..count {
        let name = format!("data/t/shop={shop}/a.csv");
        scratch.file(&name, 1000);
        set_time(&scratch, &name, 1000);
    }
    scratch
}

/// Two cores share the files between two tasks.
fn scan_of_shops(count: u64, partition_filters: &'static str) -> InventedScan {
    let rest = if count > 2 { ", ..." } else { "" };
    InventedScan {
        location: format!(
            "InMemoryFileIndex({count} paths)[file:/data/t/shop=0, file:/data/t/shop=1{rest}]"
        ),
        partition_filters,
        started: LAST_NIGHT,
        ..InventedScan::of(count, 1000 * count, &[500, 500])
    }
}

fn checked(scratch: &Scratch, scan: InventedScan) -> Value {
    invent_log(scratch, 2, &json!({}), &[scan]);
    scans(scratch)["scans"][0].clone()
}

#[test]
fn a_table_with_a_new_folder_has_changed_and_can_be_planned() {
    let scratch = shops(40);
    let scan = checked(&scratch, scan_of_shops(39, "isnotnull(shop#1)"));
    assert_eq!(scan["verdict"], "files_changed", "{scan}");
    let plan = scratch.run("plan --event-log log --format json").json();
    assert_eq!(plan["plans"][0]["read"]["files"], 40);
    assert!(plan["plans"][0]["estimate"]["most_milliseconds"].is_u64());
}

#[test]
fn a_table_that_dropped_a_named_folder_has_changed() {
    let scratch = shops(2);
    scratch.remove("data/t/shop=0");
    let scan = checked(&scratch, scan_of_shops(2, "(shop#1 < 2)"));
    assert_eq!(scan["verdict"], "files_changed", "{scan}");
    assert_eq!(scan["partition_count"], 1);
}

#[test]
fn the_folder_above_a_jobs_own_paths_counts_only_if_the_further_files_are_newer() {
    let scratch = shops(10);
    scratch.file("data/t/shop=10/a.csv", 1000);
    assert_eq!(
        checked(&scratch, scan_of_shops(10, ""))["verdict"],
        "files_changed"
    );
    assert_eq!(
        checked(&scratch, scan_of_shops(6, ""))["verdict"],
        "unreachable"
    );
}

#[test]
fn a_scan_that_a_join_pruned_is_compared_only_if_it_kept_every_file() {
    let by_join = "isnotnull(shop#1), dynamicpruningexpression(shop#1 IN dynamicpruning#2)";
    let scratch = shops(10);
    assert_eq!(
        checked(&scratch, scan_of_shops(10, by_join))["verdict"],
        "same"
    );
    let pruned = InventedScan {
        files: 4,
        bytes: 4000,
        ..scan_of_shops(10, by_join)
    };
    for scratch in [scratch, Scratch::new()] {
        let scan = checked(&scratch, pruned.clone());
        assert_eq!(scan["verdict"], "not_compared", "{scan}");
        assert!(scan["reason"].to_string().contains("A join chose"));
    }
}

#[test]
fn each_scan_of_a_growing_delta_table_gets_its_own_version() {
    let scratch = Scratch::new();
    invent_log(&scratch, 2, &json!({}), &growing_delta_table(&scratch));
    let report = scans(&scratch);
    let all = report["scans"].as_array().unwrap();
    assert_eq!(all.len(), 12);
    for scan in all {
        assert_eq!(scan["verdict"], "same", "{scan}");
    }
    // The slowest scan's two tasks ran for 111 ms. At worst, one task of the compacted table does the work of both.
    let plan = scratch.run("plan --event-log log --format json").json();
    let most = &plan["plans"][0]["estimate_if_compacted"]["most_milliseconds"];
    assert_eq!(*most, (2 * 111 + OVERHEAD) * 11 / 10, "{plan}");
}

#[test]
fn each_of_many_filters_on_one_folder_keeps_its_own_files() {
    let scratch = shops(10);
    let filters = [
        ("(shop#1 < 2)", 2),
        ("(shop#1 < 7)", 7),
        ("(shop#1 > 5)", 4),
        ("(shop#1 > 0)", 9),
        ("(shop#1 < 2)", 2),
    ];
    let invented = filters.map(|(partition_filters, files)| InventedScan {
        partition_filters,
        ..InventedScan::of(files, 1000 * files, &[500, 500])
    });
    invent_log(&scratch, 2, &json!({}), &invented);
    let report = scans(&scratch);
    let verdicts: Vec<_> = items(&report["scans"])
        .iter()
        .map(|scan| &scan["verdict"])
        .collect();
    assert_eq!(verdicts, ["same"; 5]);
}

#[cfg(feature = "network")]
#[test]
fn scans_of_many_folders_on_a_store_each_get_their_own_verdict() {
    use crate::support::Run;
    use crate::support::cloud::MockStore;

    const FOLDERS: u64 = 40;
    let mock = MockStore::s3();
    let scan_of = |folder: u64| {
        mock.put_sized(&format!("t{folder}/a.csv"), 1000 + folder);
        // Every third folder has grown by a byte since the job. The slowest scan is listed first.
        let grown = u64::from(folder.is_multiple_of(3));
        InventedScan {
            location: format!("InMemoryFileIndex(1 paths)[s3a://lake/t{folder}]"),
            ..InventedScan::of(1, 1000 + folder - grown, &[5000 - 100 * folder])
        }
    };
    let invented: Vec<_> = (0..FOLDERS).map(scan_of).collect();
    let scratch = Scratch::new();
    invent_log(&scratch, 2, &json!({}), &invented);
    let mut command = scratch.command("scans log --all --format json");
    let report = Run::of(mock.configure(&mut command), b"").json();
    let verdicts: Vec<_> = items(&report["scans"])
        .iter()
        .map(|scan| &scan["verdict"])
        .collect();
    let expected = (0..FOLDERS).map(|folder| {
        if folder % 3 == 0 {
            "files_changed"
        } else {
            "same"
        }
    });
    assert_eq!(verdicts, expected.collect::<Vec<_>>());
}

#[test]
fn where_the_files_are_gone_it_says_how_to_give_others() {
    let scratch = Scratch::new();
    invent_log(
        &scratch,
        2,
        &json!({}),
        &[InventedScan::of(1, 1000, &[500])],
    );
    let remedy = "give their PATH, --table or --listing";
    assert!(scratch.run("tune --event-log log").stderr.contains(remedy));
    scratch.file("copy/a.csv", 1000);
    let run = scratch.run("tune copy --event-log log");
    assert_eq!((run.status, &*run.stderr), (0, ""));
}
