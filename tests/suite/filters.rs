//! What `--where` takes and what it refuses. The recorded suite in `conformance/` covers ordinary clauses.
//!
//! The expected folders are those that Spark 4.3.0 reads.

use crate::support::{Run, Scratch, items};

const FOLDERS: [&str; 4] = [
    "day=2026-01-30/city=Oslo/hour=07",
    "day=2026-01-31/city=New York/hour=09",
    "day=2026-02-01/city=O'Neil/hour=10",
    "day=__HIVE_DEFAULT_PARTITION__/city=a%2Fb/hour=23",
];

fn plan(version: &str, clause: &str) -> Run {
    let scratch = Scratch::new();
    for folder in FOLDERS {
        scratch.file(&format!("data/{folder}/part"), 100);
    }
    let mut command = scratch.command("plan data --api read.csv --cores 2 --format json");
    command.args(["--spark-version", version, "--where", clause]);
    Run::of(&mut command, b"")
}

/// Each folder has an hour of its own.
fn hours_read(version: &str, clause: &str) -> Vec<u32> {
    let run = plan(version, clause);
    assert_eq!(run.status, 0, "{clause}: {run:?}");
    let report = run.json();
    let mut hours = vec![];
    for partition in items(&report["plans"][0]["partitions"]) {
        for chunk in items(&partition["chunks"]) {
            let (_, rest) = chunk["path"].as_str().unwrap().split_once("hour=").unwrap();
            hours.push(rest[..2].parse().unwrap());
        }
    }
    hours.sort_unstable();
    hours.dedup();
    hours
}

fn assert_stops(clause: &str, status: i32, message: &str) {
    let run = plan("4.3", clause);
    let names_cause = run.stdout.contains(message) || run.stderr.contains(message);
    assert!(run.status == status && names_cause, "{message}: {run:?}");
}

#[test]
fn a_clause_is_read_as_people_type_it() {
    for (clause, hours) in [
        (r#"city = "Oslo""#, &[7][..]),
        ("hour == 7", &[7]),
        ("hour <> 7", &[9, 10, 23]),
        ("city in ('Oslo') or hour between 9 and 9", &[7, 9]),
        // Spark's answer to the clause without the keyword.
        ("WHERE hour = 7", &[7]),
        ("`city` = 'Oslo'", &[7]),
        ("day = DATE '2026-01-31'", &[9]),
        ("day >= date'2026-01-31'", &[9, 10]),
        (r"city = 'O\'Neil'", &[10]),
        (r"city = '\117slo'", &[7]),
        ("hour = 7 -- morning", &[7]),
        ("hour = 7 /* x */", &[7]),
    ] {
        assert_eq!(hours_read("4.3", clause), hours, "{clause}");
    }
}

#[test]
fn casts_nulls_and_data_columns_prune_as_in_spark() {
    for (clause, hours) in [
        ("month(day) = 1", &[7, 9][..]),
        ("day <=> null", &[23]),
        ("day = '2026-1-30'", &[7]),
        ("day like '2026-01%'", &[7, 9]),
        ("day between '2026-01' and '2026-02'", &[7, 9, 10]),
        ("hour not in (7, null)", &[]),
        ("city ilike 'o%'", &[7, 10]),
        ("not (hour = 7 or value = 'x')", &[9, 10, 23]),
    ] {
        assert_eq!(hours_read("4.3", clause), hours, "{clause}");
    }
}

#[test]
fn a_cast_that_fails_is_an_error_in_spark_4_and_null_in_spark_3() {
    for clause in ["day = 'junk'", "hour = 'x'", "city = 7"] {
        assert_stops(clause, 1, "bad_filter");
        assert!(hours_read("3.5", clause).is_empty(), "{clause}");
    }
    assert_stops("day = 2026-01-30", 1, "compares DATE with INT");
}

#[test]
fn what_cannot_be_evaluated_is_refused_by_name() {
    for (clause, cause) in [
        ("dayofweek(day) = 1", "dayofweek"),
        ("hour = 7 OR city RLIKE '^O'", "rlike"),
        ("day > current_date", "current_date"),
        ("day = 'yesterday'", "'yesterday' as a DATE"),
        ("day < TIMESTAMP '10:00:00'", "'10:00:00' as a TIMESTAMP"),
        // These are names of types, and no casts.
        ("long(hour) = 7", "long"),
        ("to_char(hour) = '7'", "to_char"),
        ("CASE WHEN hour = 7 THEN true END", "CASE"),
        ("city = Oslo", "a string needs quotes"),
        ("value IN ('a', city)", "data column value"),
        ("value = 1 AND value = 2", "can contradict"),
        ("city = ‘Oslo’", "typographic quote"),
        ("city = 'Oslo", "not closed"),
    ] {
        assert_stops(clause, 2, cause);
    }
}

/// As Spark 3.5.10 and 4.3.0 plan them.
#[test]
fn a_second_test_of_a_data_column_prunes_only_where_spark_works_it_out() {
    let all = &[7, 9, 10, 23][..];
    let none = &[][..];
    for (clause, in_spark_3, in_spark_4) in [
        ("s = 'x' AND s IS NOT NULL", all, all),
        ("s = 'x' AND s IS NULL", all, all),
        ("s = 'x' AND s = 'x'", all, all),
        ("s = 'x' AND s <> 'y'", all, all),
        ("s = 'x' AND s IN ('y', 'z')", all, all),
        ("s = 'x' AND s LIKE 'y%'", all, all),
        ("s = 'x' AND (s = 'x' OR hour = 7)", all, all),
        ("v = 1 AND v BETWEEN 0 AND 5", all, all),
        ("v = 1 AND v > w", all, all),
        ("s = 'x' AND s <> 'x'", none, none),
        ("v > 2 AND v <= 2", none, none),
        ("s = 'x' AND upper(s) = 'Y'", none, none),
        ("s = 'x' AND (s = 'y' OR hour = 7)", &[7], &[7]),
        ("NOT (s = 'x' AND s = 'y') AND hour = 7", &[7], &[7]),
        ("s = 'x' AND s = 'y'", all, none),
        ("s = 'x' AND s > 'y'", all, none),
        ("s = 'x' AND s IN ('y')", all, none),
        ("s = 'x' AND length(s) > 3", all, none),
        ("v = '1' AND v > '2'", all, none),
        ("(s = 'x' AND s = 'y') OR hour = 7", all, &[7]),
    ] {
        assert_eq!(hours_read("3.5", clause), in_spark_3, "{clause}");
        assert_eq!(hours_read("4.3", clause), in_spark_4, "{clause}");
    }
}

#[test]
fn a_clause_past_a_limit_is_refused() {
    for level in ["(", "NOT ", "lower(", "1 + "] {
        assert_stops(&level.repeat(5_000), 2, "more than 100 levels");
    }
    assert_stops(&"hour = 7 OR ".repeat(9_000), 2, "100,000 bytes");
    let doubling = "(".repeat(60) + "hour" + &" BETWEEN 1 AND 2)".repeat(60);
    assert_stops(&doubling, 2, "BETWEEN of a BETWEEN");
}

#[test]
fn a_clause_within_the_limits_is_evaluated() {
    let deep = "(".repeat(99) + "hour = 7" + &")".repeat(99);
    assert_eq!(hours_read("4.3", &deep), [7]);
    let long = "hour = 7 OR ".repeat(8_000) + "hour = 9";
    assert_eq!(hours_read("4.3", &long), [7, 9]);
}
