//! Replays Spark's recorded answers: the cause of each failure, and each partition of each plan.
//!
//! `tests/conformance/compare --record` writes them. `judge.py` there applies the same rules.

mod answers;
mod judge;
mod replay;
mod values;

pub use judge::kinds_of_error;
use replay::replay;

#[test]
fn agrees_with_spark_3_3() {
    replay("spark-3.3.jsonl", 300);
}

#[test]
fn agrees_with_spark_3_4() {
    replay("spark-3.4.jsonl", 300);
}

#[test]
fn agrees_with_spark_3_5() {
    replay("spark-3.5.jsonl", 300);
}

#[test]
fn agrees_with_spark_4_0() {
    replay("spark-4.0.jsonl", 300);
}

#[test]
fn agrees_with_spark_4_1() {
    replay("spark-4.1.jsonl", 300);
}

#[test]
fn agrees_with_spark_4_2() {
    replay("spark-4.2.jsonl", 300);
}

#[test]
fn agrees_with_spark_4_3() {
    replay("spark-4.3.jsonl", 300);
}

#[test]
fn prunes_as_spark_3_5_does() {
    replay("filters-3.5.jsonl", 300);
}

#[test]
fn prunes_as_spark_4_3_does() {
    replay("filters-4.3.jsonl", 360);
}

#[test]
fn prunes_by_everyday_clauses_as_spark_3_5_does() {
    replay("everyday-3.5.jsonl", 100);
}

#[test]
fn prunes_by_everyday_clauses_as_spark_4_3_does() {
    replay("everyday-4.3.jsonl", 100);
}

#[test]
fn counts_rows_as_spark_3_5_does() {
    replay("rows-3.5.jsonl", 10);
}

#[test]
fn counts_rows_as_spark_4_3_does() {
    replay("rows-4.3.jsonl", 15);
}
