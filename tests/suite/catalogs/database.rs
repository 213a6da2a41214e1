//! A database as a lake.

use serde_json::{Value, json};

use super::metastore::MockTable;
use super::{iceberg_metadata, orders, run, text_of};
use crate::support::items;

#[test]
fn each_table_of_a_database_is_a_row_and_a_view_is_none() {
    let (scratch, metastore) = orders();
    scratch.file("data/day=1/b.csv", 10);
    scratch.file("data/day=9/forgotten.csv", 10);
    metastore.put("events", MockTable::of_iceberg(&iceberg_metadata(2)));
    metastore.put(
        "lost",
        MockTable::of_iceberg(&text_of(&scratch, "gone/metadata/v1.metadata.json")),
    );
    let mut view = MockTable::of_spark("csv", "");
    view.kind = "VIRTUAL_VIEW";
    metastore.put("view", view);

    let report = run(
        &scratch,
        &format!("plan --database sales --format json {}", metastore.conf()),
    )
    .json();
    let datasets = items(&report["datasets"]);
    let named = |name: &str| datasets.iter().find(|row| row["path"] == name).expect(name);
    assert_eq!(datasets.len(), 3, "{report}");
    let orders = named("sales.orders");
    assert_eq!(
        [&orders["format"], &orders["files"], &orders["files_saved"]],
        [&json!("csv"), &json!(4), &json!(1)]
    );
    let by_path = scratch.plan(&iceberg_metadata(2));
    assert_eq!(named("sales.events")["format"], "iceberg");
    assert_eq!(named("sales.events")["files"], by_path["files"]);
    assert_eq!(named("sales.lost")["files"], Value::Null);
    assert!(named("sales.lost")["error"].is_string());
}
