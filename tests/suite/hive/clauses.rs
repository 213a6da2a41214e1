//! Clauses on a catalog's table that Spark rewrites or rejects. The buckets are those that 3.5.10 and 4.3.0 read.

use serde_json::{Value, json};
use splitscope::spark::plan::NoPlan;
use splitscope::spark::settings::SparkVersion;

use super::described::{Table, settings};

const ALL: [u64; 8] = [0, 1, 2, 3, 4, 5, 6, 7];

/// Each of its 8 buckets is one file, of 100 bytes more than the bucket's number.
fn bucketed_by(type_name: &str) -> Table {
    let file = |bucket| (format!("part-0-x_{bucket:05}.c000.parquet"), 100 + bucket);
    Table::new(&json!({
        "using": "parquet",
        "columns": [["id", type_name], ["value", "string"]],
        "buckets": {"count": 8, "columns": ["id"]},
        "files": ALL.map(file).into_iter().collect::<Value>(),
    }))
}

fn buckets_read(table: &Table, version: &str, clause: &str) -> Result<Vec<u64>, NoPlan> {
    let settings = settings(SparkVersion::parse(version).unwrap(), [], Some(clause));
    let plan = table.result(&settings).result?.plan;
    let chunks = (0..plan.partition_count()).flat_map(|partition| plan.chunks(partition));
    let mut buckets: Vec<u64> = chunks.map(|chunk| chunk.length - 100).collect();
    buckets.sort_unstable();
    Ok(buckets)
}

fn assert_refused(table: &Table, version: &str, clause: &str, reason: &str) {
    let result = buckets_read(table, version, clause);
    assert!(
        matches!(&result, Err(NoPlan::Refused(failure)) if failure.message.contains(reason)),
        "{clause}: {result:?}"
    );
}

#[test]
fn arithmetic_that_spark_drops_before_it_chooses_buckets_is_refused() {
    let table = bucketed_by("bigint");
    for clause in [
        "id + 0 = 3",
        "0 + id = 3",
        "id * 1 = 3",
        "id + 1 + -1 = 3",
        "id + (1 - 1) = 3",
        "id + 0 IN (3, 4)",
        "id + 0 IS NULL",
        "id + 0 <=> 3",
        "try_add(id, 0) = 3",
    ] {
        assert_refused(&table, "4.3", clause, "write just id");
        assert_eq!(
            buckets_read(&table, "3.5", clause).unwrap(),
            ALL,
            "{clause}"
        );
    }
    for version in ["3.5", "4.3"] {
        assert_refused(&table, version, "+id = 3", "write just id");
        assert_refused(&table, version, "if(true, id, 0) = 3", "an IF");
        assert_refused(
            &table,
            version,
            "_metadata.file_size > 104",
            "_metadata.file_size",
        );
    }
}

#[test]
fn other_arithmetic_reads_every_bucket() {
    let table = bucketed_by("bigint");
    for clause in [
        "id - 0 = 3",
        "id / 1 = 3",
        "-(-id) = 3",
        "id + 1 = 4",
        "id + 1 - 1 = 3",
        "id * 2 = 6",
        "id + 1 IS NULL",
        "id | 0 = 3",
        "abs(id) = 3",
    ] {
        assert_eq!(
            buckets_read(&table, "4.3", clause).unwrap(),
            ALL,
            "{clause}"
        );
    }
}

#[test]
fn a_string_chooses_its_bucket_however_it_is_given() {
    let table = bucketed_by("string");
    for (clause, in_spark_3, in_spark_4) in [
        ("id = 'O''Neil'", 2, 5),
        ("id LIKE 'a'", 2, 2),
        ("id = value AND value = 'a'", 2, 2),
    ] {
        assert_eq!(
            buckets_read(&table, "3.5", clause),
            Ok(vec![in_spark_3]),
            "{clause}"
        );
        assert_eq!(
            buckets_read(&table, "4.3", clause),
            Ok(vec![in_spark_4]),
            "{clause}"
        );
    }
}

#[test]
fn an_unknown_column_is_named_with_the_nearest() {
    let failure = buckets_read(&bucketed_by("bigint"), "4.3", "vaule = 'a'").unwrap_err();
    assert!(failure.is_spark_failure());
    assert_eq!(failure.remedy(), "Did you mean value?");
}
