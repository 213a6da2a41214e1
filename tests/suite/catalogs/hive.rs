//! Hive's metastore: what is asked, what is listed, and what a failure says.

use super::metastore::{MockMetastore, MockTable, Trouble, number};
use super::{assert_plans_as, iceberg_metadata, lengths, orders, run, run_with, text_of};
use crate::project_file;
use crate::support::Scratch;
use crate::support::cloud::MockStore;

#[test]
fn the_partitions_are_the_catalogs_and_not_the_folders() {
    let (scratch, metastore) = orders();
    scratch.file("elsewhere/a.csv", 40);
    metastore.change("orders", |table| {
        table.days.remove("2");
        table.add_day("gone");
        let elsewhere = format!("file:{}", text_of(&scratch, "elsewhere"));
        table.days.insert("a/b".to_owned(), elsewhere);
    });
    assert_eq!(lengths(&run(&scratch, &metastore.plan())), [10, 30, 40]);
    let filtered = format!("{} --where \"day = 'a/b'\"", metastore.plan());
    assert_eq!(lengths(&run(&scratch, &filtered)), [40]);
}

#[test]
fn only_the_partitions_that_a_clause_keeps_are_asked_for() {
    let (scratch, metastore) = orders();
    let plan = |clause| {
        run(
            &scratch,
            &format!("{} --where \"{clause}\"", metastore.plan()),
        )
    };
    assert_eq!(lengths(&plan("day > 1 AND id = 5")), [20, 30]);
    assert!(lengths(&plan("day = '9'")).is_empty());
    assert_eq!(metastore.state().batches, [["day=2", "day=3"]]);
}

#[test]
fn many_partitions_come_in_batches() {
    let (scratch, metastore) = orders();
    metastore.change("orders", |table| {
        (4..=700).for_each(|day| table.add_day(&day.to_string()));
    });
    scratch.file("data/day=700/a.csv", 70);
    assert_eq!(lengths(&run(&scratch, &metastore.plan())), [10, 20, 30, 70]);
    let mut sizes: Vec<usize> = metastore.state().batches.iter().map(Vec::len).collect();
    sizes.sort_unstable();
    assert_eq!(sizes, [100, 300, 300]);
}

#[test]
fn on_a_store_only_the_kept_folders_are_listed() {
    let store = MockStore::s3();
    let metastore = MockMetastore::start();
    let mut table = MockTable::of_spark("csv", "s3a://lake/t");
    for day in 1..=50 {
        store.put_sized(&format!("t/day={day}/a.csv"), day);
        table.add_day(&day.to_string());
    }
    metastore.put("orders", table);
    let scratch = Scratch::new();
    let plan = |more| {
        run_with(
            &scratch,
            &store.variables,
            &format!("{} {more}", metastore.plan()),
        )
    };
    assert_eq!(lengths(&plan("--where \"day = '7'\"")), [7]);
    for request in store.server.received() {
        let asked = format!("{} {}", request.path, request.parameter("prefix"));
        assert!(
            asked.contains("day=7") || !asked.contains("day="),
            "{asked}"
        );
    }

    let before = store.server.requests();
    assert_eq!(lengths(&plan("")).len(), 50);
    assert!(store.server.requests() - before < 10);

    metastore.change("orders", |table| {
        table
            .days
            .insert("51".to_owned(), "s3a://other/t".to_owned());
    });
    plan("").fails(2, "lie on several stores");
    assert_eq!(lengths(&plan("--where \"day = '7'\"")), [7]);
}

#[test]
fn hive_4_is_asked_in_its_own_way() {
    let (scratch, metastore) = orders();
    metastore.state().is_hive_4 = true;
    assert_eq!(lengths(&run(&scratch, &metastore.plan())), [10, 20, 30]);
}

#[test]
fn delta_and_iceberg_are_planned_from_their_logs() {
    let (scratch, metastore) = orders();
    let delta = project_file("tests/tables/delta/partitioned")
        .display()
        .to_string();
    metastore.put("orders", MockTable::of_spark("DELTA", &delta));
    assert_plans_as(&scratch, &run(&scratch, &metastore.plan()), &delta);

    // The folder has later files, which the catalog does not point to.
    metastore.put("orders", MockTable::of_iceberg(&iceberg_metadata(2)));
    assert_plans_as(
        &scratch,
        &run(&scratch, &metastore.plan()),
        &iceberg_metadata(2),
    );
}

#[test]
fn what_is_no_table_of_files_is_refused_before_its_partitions_are_asked_for() {
    let (scratch, metastore) = orders();
    let other = format!("plan --table sales.other {}", metastore.conf());
    run(&scratch, &other).fails(
        2,
        "there is no table sales.other in the metastore thrift://127.0.0.1:",
    );
    metastore.change("orders", |table| table.kind = "VIRTUAL_VIEW");
    run(&scratch, &metastore.plan()).fails(2, "view");
    assert!(metastore.state().batches.is_empty());
}

#[test]
fn each_failure_of_the_server_has_its_own_words() {
    const STRING: u8 = 11;
    const LIST: u8 = 15;
    let (scratch, metastore) = orders();
    let lists_in_lists = [vec![LIST], number(1)].concat().repeat(100);
    for (trouble, words) in [
        (
            Trouble::CutOff("get_table"),
            "hung up in the middle of an answer",
        ),
        (
            Trouble::CutOff("get_partitions_by_names"),
            "hung up in the middle of an answer",
        ),
        (Trouble::HangUp, "If it wants Kerberos"),
        (
            Trouble::Result(STRING, number(2_000_000_000)),
            "cannot be read",
        ),
        (Trouble::Result(LIST, lists_in_lists), "32 levels"),
    ] {
        metastore.state().trouble = trouble;
        run(&scratch, &metastore.plan()).fails(2, words);
    }
    metastore.state().trouble = Trouble::Silence;
    let impatient = [("SPLITSCOPE_TIMEOUT", "0.1".to_owned())];
    run_with(&scratch, &impatient, &metastore.plan()).fails(2, "it was silent for 0.4 s");
}

/// The key is a string in the catalog, so `01` and `1` are two values, and a write makes a file for each.
#[test]
fn a_write_goes_by_the_catalogs_values() {
    let (scratch, metastore) = orders();
    scratch.file("data/day=01/a.csv", 40);
    metastore.change("orders", |table| table.add_day("01"));
    let plan = format!("{} --partition-by day", metastore.plan());
    let write = &run(&scratch, &plan).json()["plans"][0]["write"];
    assert_eq!(write["repartitioned"]["least_files"], 4);
    assert_eq!(write["repartitioned"]["most_files"], 4);
}

#[test]
fn a_write_by_a_column_that_the_catalog_lacks_is_an_error() {
    let (scratch, metastore) = orders();
    let plan = run(
        &scratch,
        &format!("{} --partition-by dya", metastore.plan()),
    );
    assert_eq!(plan.status, 1, "{plan:?}");
    assert!(
        format!("{plan:?}").contains("Did you mean day?"),
        "{plan:?}"
    );
}

#[test]
fn the_code_gives_the_table_the_alias_of_the_clause() {
    let (scratch, metastore) = orders();
    for (clause, alias) in [
        ("o.day >= 2", r#".alias("o")"#),
        ("o.id = 2", r#".alias("o")"#),
        ("ORDERS.day >= 2", ""),
        ("sales.orders.day >= 2", ""),
    ] {
        let tune = metastore.plan().replacen("plan", "tune", 1);
        let tuned = run(&scratch, &format!("{tune} --where '{clause}'")).json();
        let read = format!(r#"spark.table("sales.orders"){alias}.where("{clause}")"#);
        for language in ["pyspark", "scala"] {
            let code = tuned["snippets"][language].as_str().unwrap();
            assert!(code.contains(&read), "{code}");
        }
    }
}
