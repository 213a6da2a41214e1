//! An export of a table by name gives its plan without the catalog.

use super::metastore::MockTable;
use super::{MEANT_FOR_NO_EYES, assert_plans_as, iceberg_metadata, lengths, orders, run, text_of};
use crate::project_file;
use crate::support::Scratch;

#[test]
fn it_keeps_the_partitions_and_no_secret() {
    let (scratch, metastore) = orders();
    scratch.file("elsewhere/a.csv", 40);
    metastore.change("orders", |table| {
        table.days.remove("2");
        table
            .days
            .insert("07".to_owned(), text_of(&scratch, "elsewhere"));
        table
            .options
            .insert("password".to_owned(), MEANT_FOR_NO_EYES.to_owned());
        table.parameters.insert(
            "source".to_owned(),
            format!("s3a://id:{MEANT_FOR_NO_EYES}@lake/t"),
        );
    });
    let exported = run(
        &scratch,
        &format!("export --table sales.orders {}", metastore.conf()),
    );
    assert!(!exported.stdout.contains(MEANT_FOR_NO_EYES));
    assert_eq!(exported.json()["version"], 4);
    assert_eq!(
        exported.json()["forgotten_folders"][0],
        text_of(&scratch, "data/day=2")
    );
    scratch.write("table.json", &exported.stdout);
    scratch.remove("data");

    let plan = |more| {
        lengths(&run(
            &scratch,
            &format!("plan --listing table.json --format json {more}"),
        ))
    };
    assert_eq!(plan(""), [10, 30, 40]);
    assert_eq!(plan("--where \"day = '07'\""), [40]);
    assert!(plan("--where \"day = '7'\"").is_empty());
    assert_eq!(
        run(&scratch, "export --listing table.json").stdout,
        exported.stdout
    );
}

#[test]
fn a_table_with_a_log_keeps_its_name_and_a_folder_needs_no_new_version() {
    let (scratch, metastore) = orders();
    metastore.put("orders", MockTable::of_iceberg(&iceberg_metadata(2)));
    let exported = run(
        &scratch,
        &format!("export --table sales.orders {}", metastore.conf()),
    );
    scratch.write("table.json", &exported.stdout);
    let planned = run(&scratch, "plan --listing table.json --format json");
    assert_plans_as(&scratch, &planned, &iceberg_metadata(2));
    let again = run(&scratch, "export --listing table.json").json();
    assert_eq!(again["table_name"], serde_json::json!(["sales", "orders"]));
    assert_eq!(run(&scratch, "export data").json()["version"], 3);
}

/// It is of a table that Spark wrote into a real metastore.
#[test]
fn the_stored_export_opens() {
    let stored = project_file("tests/stored/v4-catalog.json");
    let arguments = format!(
        "plan --listing {} --format json --where \"Day = 'a/b' AND hour = 1\"",
        stored.display()
    );
    assert_eq!(lengths(&run(&Scratch::new(), &arguments)), [40, 43]);
}
