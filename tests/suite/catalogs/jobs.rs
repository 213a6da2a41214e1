//! The scans of a logged job, with their tables looked up by name.

use serde_json::{Value, json};

use super::metastore::MockTable;
use super::{orders, run, text_of};
use crate::event_logs::invented::{InventedScan, growing_delta_table, invent_log};
use crate::support::Scratch;

/// Of all three days. Two cores share the files between two tasks.
fn scan_of_orders() -> InventedScan {
    InventedScan {
        table: "spark_catalog.sales.orders",
        location: "CatalogFileIndex(3 paths)[file:/data/day=1, ...]".to_owned(),
        ..InventedScan::of(3, 60, &[500, 500])
    }
}

fn checked(scratch: &Scratch, flags: &str) -> Value {
    run(scratch, &format!("scans log --format json {flags}")).json()["scans"][0].clone()
}

#[test]
fn only_the_users_catalog_is_asked_and_only_for_a_chosen_scan() {
    let (scratch, metastore) = orders();
    // Only the catalog can tell that this folder is no partition.
    scratch.file("data/day=4/a.csv", 40);
    let conf = json!({"spark.hadoop.hive.metastore.uris": metastore.uri});
    invent_log(&scratch, 2, &conf, &[scan_of_orders()]);
    let given = metastore.conf();
    for (flags, remedy) in [("--all", "--conf"), (&given, "--scan 1 asks")] {
        let scan = checked(&scratch, flags);
        assert_eq!(scan["verdict"], "files_changed", "{scan}");
        assert!(scan["reason"].to_string().contains(remedy), "{scan}");
    }
    assert!(metastore.state().batches.is_empty());

    for choice in ["--all", "--scan 1"] {
        let scan = checked(&scratch, &format!("{choice} {given}"));
        assert_eq!(scan["verdict"], "same", "{scan}");
    }
    let plan = run(
        &scratch,
        &format!("plan --event-log log --scan 1 --format json {given}"),
    )
    .json();
    assert_eq!(plan["plans"][0]["read"]["bytes"], 60);
}

#[test]
fn a_catalog_that_lacks_the_table_leaves_the_logged_path() {
    let (scratch, metastore) = orders();
    metastore.state().tables.clear();
    invent_log(&scratch, 2, &json!({}), &[scan_of_orders()]);
    let scan = checked(&scratch, &format!("--all {}", metastore.conf()));
    assert_eq!(scan["verdict"], "same", "{scan}");
    assert!(
        scan["reason"]
            .to_string()
            .contains("The catalog gave no table"),
        "{scan}"
    );
}

#[test]
fn a_table_is_read_a_few_times_for_any_number_of_scans() {
    let (scratch, metastore) = orders();
    let filters = [
        "(day#1 > 0)",
        "(day#1 < 4)",
        "(day#1 < 5)",
        "(day#1 < 6)",
        "(day#1 < 7)",
    ];
    let scans = filters
        .repeat(4)
        .into_iter()
        .map(|partition_filters| InventedScan {
            partition_filters,
            ..scan_of_orders()
        });
    invent_log(&scratch, 2, &json!({}), &scans.collect::<Vec<_>>());
    let report = run(&scratch, &format!("scans log --all {}", metastore.conf()));
    assert_eq!(report.stdout.matches("same: ").count(), 20, "{report:?}");
    // For the first two filters, and then for any.
    assert_eq!(metastore.state().batches.len(), 3);
}

#[test]
fn a_scan_by_buckets_has_a_task_for_each() {
    let (scratch, metastore) = orders();
    for day in 1..=3 {
        scratch.rename(
            &format!("data/day={day}/a.csv"),
            &format!("data/day={day}/a_0000{day}.csv"),
        );
    }
    metastore.change("orders", |table| {
        for (name, value) in [
            ("numBuckets", "5"),
            ("numBucketCols", "1"),
            ("bucketCol.0", "id"),
        ] {
            table
                .parameters
                .insert(format!("spark.sql.sources.schema.{name}"), value.to_owned());
        }
    });
    let scan = InventedScan {
        buckets: Some("5 out of 5"),
        tasks: vec![100; 5],
        ..scan_of_orders()
    };
    invent_log(&scratch, 2, &json!({}), &[scan]);
    assert_eq!(checked(&scratch, "--all")["verdict"], "not_compared");
    let scan = checked(&scratch, &format!("--all {}", metastore.conf()));
    assert_eq!(scan["verdict"], "same", "{scan}");
    let by_hand = format!(
        "plan --event-log log --table sales.orders {}",
        metastore.conf()
    );
    run(&scratch, &by_hand).prints("read.csv 5 partitions");
}

#[test]
fn a_delta_table_that_moved_is_found_by_its_name_at_each_scans_version() {
    let (scratch, metastore) = orders();
    let mut scans = growing_delta_table(&scratch);
    for scan in &mut scans {
        scan.table = "spark_catalog.sales.orders";
    }
    invent_log(&scratch, 2, &json!({}), &scans);
    scratch.rename("data/t", "moved");
    metastore.put(
        "orders",
        MockTable::of_spark("delta", &text_of(&scratch, "moved")),
    );
    let report = run(&scratch, &format!("scans log --all {}", metastore.conf()));
    assert_eq!(report.stdout.matches("same: ").count(), 12, "{report:?}");
}
