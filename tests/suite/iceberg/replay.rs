//! Holds plans of the copied tables against Spark's plans of the originals.

use serde_json::{Value, json};

use super::tables::{Case, WAREHOUSE, cases_of, chunks, copy_of};
use crate::support::{Run, Scratch, items};

fn plan(scratch: &Scratch, input: &str, case: &Case) -> Value {
    let mut command = scratch.command(&format!("plan {input} --format json --cores 2"));
    command.args(["--spark-version", &case.spark]);
    for (key, value) in &case.conf {
        command.arg(format!("--conf={key}={value}"));
    }
    for (key, value) in &case.options {
        command.arg(format!("--option={key}={value}"));
    }
    if let Some(clause) = &case.clause {
        command.arg(format!("--where={clause}"));
    }
    Run::of(&mut command, b"").json()["plans"][0].take()
}

/// Returns how many cases were refused, which is no wrong answer.
fn replay(table: &str, scratch: &Scratch, input: &str) -> usize {
    let mut refused = 0;
    for case in cases_of(table) {
        let ours = plan(scratch, input, &case);
        let question = format!("{table} where {:?} with {:?}", case.clause, case.options);
        if ours["error"]["kind"] == "not_modelled" {
            refused += 1;
        } else if case.expected["error"].is_string() {
            assert_eq!(ours["error"]["kind"], "bad_filter", "{question}");
        } else {
            assert!(ours["error"].is_null(), "{question}: {}", ours["error"]);
            assert_eq!(chunks(&ours), chunks(&case.expected), "{question}");
        }
    }
    refused
}

#[test]
fn deletes_of_every_kind_weigh_as_in_spark() {
    assert_eq!(replay("events", &copy_of("events"), "data"), 0);
    assert_eq!(replay("vectors", &copy_of("vectors"), "data"), 0);
}

#[test]
fn statistics_of_every_type_skip_as_in_spark() {
    assert!(replay("types", &copy_of("types"), "data") <= 3);
}

#[test]
fn every_transform_prunes_as_in_spark() {
    assert!(replay("every_transform", &copy_of("every_transform"), "data") <= 3);
}

#[test]
fn a_table_of_pyiceberg_is_planned_as_in_spark_from_its_folder_or_its_metadata_file() {
    let scratch = copy_of("pyiceberg");
    assert_eq!(replay("pyiceberg", &scratch, "data"), 0);
    let recorded = &cases_of("pyiceberg")[0];
    let file = recorded
        .path
        .replace(&format!("{WAREHOUSE}/pyiceberg"), "data");
    assert_eq!(
        chunks(&plan(&scratch, &file, recorded)),
        chunks(&recorded.expected)
    );
}

#[test]
fn an_export_keeps_all_that_a_clause_needs() {
    for table in ["events", "types"] {
        let scratch = copy_of(table);
        scratch.write("table.json", scratch.run("export data").stdout);
        let cases = cases_of(table)
            .into_iter()
            .filter(|case| case.clause.is_some());
        for case in cases.take(25) {
            let exported = plan(&scratch, "--listing table.json", &case);
            let direct = plan(&scratch, "data", &case);
            assert_eq!(chunks(&exported), chunks(&direct), "{:?}", case.clause);
        }
    }
}

#[test]
fn rows_are_sparks_or_a_range_that_holds_them() {
    let scratch = copy_of("events");
    let mut exact = 0;
    let mut ranges = 0;
    for case in cases_of("events")
        .iter()
        .filter(|case| case.clause.is_none())
    {
        let ours = plan(&scratch, "data --records", case);
        for (our, their) in items(&ours["partitions"])
            .iter()
            .zip(items(&case.expected["partitions"]))
        {
            if our["records"].is_u64() {
                assert_eq!(our["records"], their["records"]);
                exact += 1;
            } else {
                let range = &our["records_range"];
                let range = range["least"].as_u64().unwrap()..=range["most"].as_u64().unwrap();
                assert!(range.contains(&their["records"].as_u64().unwrap()), "{our}");
                ranges += 1;
            }
        }
    }
    assert!(exact > 0 && ranges > 0);
}

#[test]
fn vectors_give_exact_rows_with_no_data_file_at_hand() {
    let report = copy_of("vectors").plan("data --records");
    let partitions = items(&report["plans"][0]["partitions"]).iter();
    let rows: u64 = partitions
        .map(|partition| partition["records"].as_u64().unwrap())
        .sum();
    // Ids run from 0 to 599, and those below 130 and the last were deleted.
    assert_eq!(rows, 600 - 130 - 1);
}

#[test]
fn each_column_says_what_it_skipped_or_why_nothing() {
    let skipping = |table, clause: &str| {
        let report = copy_of(table).plan(&format!("data --where \"{clause}\""));
        let mut columns = report["plans"][0]["filter"]["skipping"].clone();
        columns[0]
            .as_object_mut()
            .unwrap()
            .remove("files_without_statistics");
        columns
    };
    let none = |column, why| json!([{"column": column, "skipped_files": 0, "why_none": why}]);
    // Six files hold a hundred ids each.
    let by_id = json!([{"column": "id", "skipped_files": 4, "why_none": null}]);
    assert_eq!(skipping("vectors", "id < 200"), by_id);
    assert_eq!(
        skipping("vectors", "city = 'Oslo'"),
        none("city", "ranges_overlap")
    );
    assert_eq!(skipping("vectors", "id % 2 = 0"), none("id", "not_usable"));
    assert_eq!(
        skipping("every_transform", "id = 3"),
        none("id", "no_statistics")
    );
}

#[test]
fn what_cannot_be_followed_is_refused_by_name() {
    let scratch = copy_of("types");
    for (clause, cause) in [
        ("n > xxhash64(3)", "xxhash64"),
        ("d = 'NaN'", "NaN"),
        ("_spec_id = 0", "the metadata column _spec_id"),
        ("bigint(n) IS NOT NULL OR id = 1", "IS NOT NULL of a cast"),
        ("n = big AND n > 3", "differ in type"),
        ("n = 3 AND big = n + 1", "beside a value"),
    ] {
        let report = scratch.plan(&format!("data --where \"{clause}\""));
        let error = &report["plans"][0]["error"];
        assert_eq!(error["kind"], "not_modelled", "{clause}");
        assert!(
            error["message"].as_str().unwrap().contains(cause),
            "{error}"
        );
    }
}
