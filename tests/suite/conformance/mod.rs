//! Replays Spark's recorded answers: the cause of each failure, and each partition of each plan.
//!
//! `tests/conformance/compare --record` writes them. `judge.py` there applies the same rules.

mod answers;
mod judge;
mod replay;

use replay::replay;

#[test]
fn agrees_with_spark_3_3() {
    replay("spark-3.3.jsonl");
}

#[test]
fn agrees_with_spark_3_4() {
    replay("spark-3.4.jsonl");
}

#[test]
fn agrees_with_spark_3_5() {
    replay("spark-3.5.jsonl");
}

#[test]
fn agrees_with_spark_4_0() {
    replay("spark-4.0.jsonl");
}

#[test]
fn agrees_with_spark_4_1() {
    replay("spark-4.1.jsonl");
}

#[test]
fn agrees_with_spark_4_2() {
    replay("spark-4.2.jsonl");
}

#[test]
fn agrees_with_spark_4_3() {
    replay("spark-4.3.jsonl");
}
