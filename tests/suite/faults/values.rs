//! Values at the ends of their range, time zones and casts prune as they do in Spark.

use serde_json::{Value, json};

use super::case::{Case, check};
use crate::support::items;

const PLAN: &str = "plan data --cores 2 --conf spark.sql.session.timeZone=UTC";

fn reads_only(name: &'static str) -> impl Fn(&Value) -> bool {
    move |answer| {
        let partitions = items(&answer["plans"][0]["partitions"]).iter();
        let chunks: Vec<&Value> = partitions.flat_map(|one| items(&one["chunks"])).collect();
        matches!(chunks[..], [only] if only["path"].as_str().unwrap().ends_with(name))
    }
}

/// The first actions of a Delta table with these columns.
fn table_head(columns: &[(&str, &str)], partition_columns: &[&str]) -> Vec<Value> {
    let field = |(name, data_type): &(&str, &str)| json!({"name": name, "type": data_type, "nullable": true, "metadata": {}});
    let fields: Vec<Value> = columns.iter().map(field).collect();
    let schema = json!({"type": "struct", "fields": fields});
    vec![
        json!({"protocol": {"minReaderVersion": 1, "minWriterVersion": 2}}),
        json!({"metaData": {
            "id": "t", "format": {"provider": "parquet", "options": {}},
            "schemaString": schema.to_string(), "partitionColumns": partition_columns, "configuration": {},
        }}),
    ]
}

fn with_log(case: Case, actions: &[Value]) -> Case {
    let lines: Vec<String> = actions.iter().map(Value::to_string).collect();
    case.text(
        "data/_delta_log/00000000000000000000.json",
        &lines.join("\n"),
    )
}

/// A Delta table with a file for each moment, which is both its partition `p` and the only value of its column `c`.
fn history(mut case: Case) -> Case {
    let mut actions = table_head(&[("c", "timestamp"), ("p", "timestamp")], &["p"]);
    for (path, day, time) in [
        ("first.parquet", "0001-01-01", "00:00:00"),
        ("recent.parquet", "2026-01-01", "00:00:00"),
        ("last.parquet", "9999-12-31", "23:59:59"),
    ] {
        let bound = json!({"c": format!("{day}T{time}.000Z")});
        let statistics = json!({
            "numRecords": 10, "minValues": bound, "maxValues": bound, "nullCount": {"c": 0},
        });
        actions.push(json!({"add": {
            "path": path, "size": 1000, "partitionValues": {"p": format!("{day} {time}")},
            "modificationTime": 0, "dataChange": true, "stats": statistics.to_string(),
        }}));
        case = case.file(&format!("data/{path}"), 1000);
    }
    with_log(case, &actions)
}

#[test]
fn a_delta_table_holds_the_years_1_and_9999() {
    let cases = [
        ("c = TIMESTAMP '9999-12-31 23:59:59'", "last.parquet"),
        ("c > '2027-01-01'", "last.parquet"),
        ("c BETWEEN '2000-01-01' AND '2027-01-01'", "recent.parquet"),
        ("c <= TIMESTAMP '0001-01-01 00:00:00'", "first.parquet"),
        ("p > TIMESTAMP '2027-01-01 00:00:00'", "last.parquet"),
        ("p = '9999-12-31 15:59:59 PST'", "last.parquet"),
        ("year(p) = 1", "first.parquet"),
    ];
    check(&cases.map(|(clause, file)| {
        Case::new(
            "Statistics and partition values keep only the file that can match",
            format!("{PLAN} --where \"{clause}\""),
        )
        .with(history)
        .holds(reads_only(file))
    }));
}

#[test]
fn zones_casts_and_functions_mean_what_they_do_in_spark() {
    let two_folders = |right, flags: &str, kept: &str, pruned: &str| {
        Case::new(right, format!("{PLAN} {flags}"))
            .file(&format!("data/k={kept}/kept.csv"), 10)
            .file(&format!("data/k={pruned}/pruned.csv"), 10)
            .holds(reads_only("kept.csv"))
    };
    check(&[
        two_folders(
            "PST is a time zone, eight hours behind UTC in winter (Spark)",
            r#"--conf spark.sql.session.timeZone=PST --where "k = TIMESTAMP '2026-01-02 08:00:00Z'""#,
            "2026-01-02",
            "2026-01-01",
        ),
        two_folders(
            "Without ANSI, a cast that overflows wraps round (Spark)",
            r#"--spark-version 3.5 --where "cast(k as int) < 0""#,
            "3000000000",
            "5",
        ),
        two_folders(
            "char(65) is 'A', and no cast (Spark)",
            r#"--where "k = char(65)""#,
            "A",
            "65",
        ),
    ]);
}

#[test]
fn an_overflow_that_sparks_optimiser_may_drop_is_refused() {
    let keys = |right, clause: &str| {
        Case::new(
            right,
            format!(r#"{PLAN} --spark-version 3.5 --where "{clause}""#),
        )
        .file("data/k=9223372036854775808/large.csv", 10)
        .file("data/k=5/small.csv", 10)
    };
    check(&[
        keys(
            "Spark drops this cast and reads nothing, though 2^63 would wrap round",
            "CAST(k AS BIGINT) < 0",
        )
        .exits(&[2])
        .says("a cast to BIGINT that the decimal 9223372036854775808 overflows"),
        keys("A cast to INT wraps round (Spark)", "CAST(k AS INT) = 0")
            .holds(reads_only("large.csv")),
    ]);
}

#[test]
fn statistics_skip_through_a_cast_of_a_decimal_to_a_wider_integer() {
    let cases = [
        ("decimal(9,0)", "CAST(c AS INT) = 5", 1),
        ("decimal(9,0)", "CAST(c AS SMALLINT) = 5", 2),
        ("decimal(9,2)", "CAST(c AS INT) = 5", 2),
        ("decimal(19,0)", "CAST(c AS BIGINT) IN (5, 6)", 1),
        ("decimal(19,0)", "CAST(c AS BIGINT) < 5.5", 1),
        ("decimal(20,0)", "CAST(c AS BIGINT) = 5", 2),
    ];
    check(&cases.map(|(data_type, clause, files_read)| {
        let command = format!(r#"{PLAN} --spark-version 3.5 --no-records --where "{clause}""#);
        let mut case = Case::new("Each file that is read has a partition (Spark)", command);
        let mut actions = table_head(&[("c", data_type)], &[]);
        for value in [5, 70] {
            let path = format!("{value}.parquet");
            let bound = json!({"c": value});
            let statistics = json!({
                "numRecords": 1, "minValues": bound, "maxValues": bound, "nullCount": {"c": 0},
            });
            actions.push(json!({"add": {
                "path": path, "size": 1000, "partitionValues": {}, "stats": statistics.to_string(),
            }}));
            case = case.file(&format!("data/{path}"), 1000);
        }
        with_log(case, &actions).partitions(files_read)
    }));
}
