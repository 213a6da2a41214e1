//! Replays what Spark made of tables in a real metastore. `compare --suite hive-layouts --record` writes the answers.

use std::collections::BTreeMap;
use std::fs;

use serde::Deserialize;
use serde_json::Value;
use splitscope::spark::plan::NoPlan;
use splitscope::spark::settings::SparkVersion;

use super::described::{Table, settings};
use crate::conformance::kinds_of_error;
use crate::project_file;

/// A path in the table's folder, an offset and a length.
type Chunk = (String, u64, u64);

#[derive(Deserialize)]
struct Recorded {
    spark: String,
    master: String,
    described: Value,
    questions: Vec<Question>,
}

#[derive(Deserialize)]
struct Question {
    name: String,
    #[serde(default)]
    conf: BTreeMap<String, String>,
    #[serde(rename = "where")]
    clause: Option<String>,
    error: Option<String>,
    #[serde(default)]
    partitions: Vec<Vec<Chunk>>,
}

fn replay(file: &str, fewest_questions: usize) {
    let text =
        fs::read_to_string(project_file("tests/conformance/recorded/hive").join(file)).unwrap();
    let mut asked = 0;
    let mut wrong = vec![];
    for line in text.lines() {
        let recorded: Recorded = serde_json::from_str(line).unwrap();
        let table = Table::new(&recorded.described);
        for question in &recorded.questions {
            asked += 1;
            let difference = difference(&recorded, &table, question);
            wrong.extend(difference.map(|text| format!("{}: {text}", question.name)));
        }
    }
    assert!(
        asked >= fewest_questions,
        "{file} has only {asked} questions"
    );
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn difference(recorded: &Recorded, table: &Table, question: &Question) -> Option<String> {
    let conf = question
        .conf
        .iter()
        .map(|(name, value)| (&**name, &**value));
    let settings = settings(
        SparkVersion::parse(&recorded.spark).unwrap(),
        conf.chain([("spark.master", &*recorded.master)]),
        question.clause.as_deref(),
    );
    let plan = match (table.result(&settings).result, &question.error) {
        (Ok(summary), None) => summary.plan,
        (Err(NoPlan::SparkFails(failure)), Some(error))
            if kinds_of_error(error)
                .unwrap()
                .contains(&serde_json::json!(failure.kind)) =>
        {
            return None;
        }
        (ours, error) => return Some(format!("we give {:?}, and Spark {error:?}", ours.err())),
    };
    let tree = table.analyzer.tree();
    let root = format!("{}/", table.scratch.path("data/t").display());
    let chunks_of = |partition| {
        let chunks = plan.chunks(partition).map(|chunk| {
            let path = tree.full_path(plan.file(chunk)).replace(&root, "");
            (path, chunk.offset, chunk.length)
        });
        chunks.collect()
    };
    let ours = in_any_order((0..plan.partition_count()).map(chunks_of).collect());
    let theirs = in_any_order(question.partitions.clone());
    (ours != theirs).then(|| format!("we give {ours:?}, and Spark {theirs:?}"))
}

/// Folders and files come in another order on each machine, and chunks of one length can then change partitions.
fn in_any_order(partitions: Vec<Vec<Chunk>>) -> (Vec<Vec<u64>>, Vec<Chunk>) {
    let lengths_in = |chunks: &Vec<Chunk>| {
        let mut lengths: Vec<u64> = chunks.iter().map(|chunk| chunk.2).collect();
        lengths.sort_unstable();
        lengths
    };
    let mut lengths: Vec<Vec<u64>> = partitions.iter().map(lengths_in).collect();
    lengths.sort();
    let mut chunks: Vec<Chunk> = partitions.into_iter().flatten().collect();
    chunks.sort();
    (lengths, chunks)
}

#[test]
fn tables_agree_with_spark_4_3() {
    replay("4.3.jsonl", 150);
}

#[test]
fn tables_agree_with_spark_3_5() {
    replay("3.5.jsonl", 150);
}

#[test]
fn hives_reader_agrees_with_spark_on_a_cluster() {
    replay("cluster-4.3.jsonl", 40);
}
