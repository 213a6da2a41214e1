//! What `rewrite_data_files` would do with its defaults.

use serde_json::{Value, json};

use super::writer::Table;
use crate::support::MIB;

/// Of a table with so many files of one size in each of 30 partitions.
fn note(files_in_each: u64, size: u64) -> Value {
    let file = |number: u64| json!({"partition": {"a": number % 30}, "file_size_in_bytes": size});
    let table = Table {
        spec: &["a"],
        tuple: &[("a", 1000)],
        manifests: vec![(0..30 * files_in_each).map(file).collect()],
        ..Table::default()
    };
    let report = table
        .write()
        .plan("data --no-records --show small-files --small-size 300m");
    report["monitor"]["default_compaction"].clone()
}

#[test]
fn a_partition_needs_five_files_or_more_than_the_target_size() {
    // Spark rewrote none of such 120 files.
    let of_four = note(4, 1000);
    let text = of_four.as_str().unwrap();
    assert!(
        text.contains("none of the 120 small files: a partition needs 5 files"),
        "{text}"
    );
    assert!(text.contains("min-input-files"), "{text}");
    assert_eq!(note(5, 1000), Value::Null);
    assert_eq!(note(4, 129 * MIB), Value::Null);
    assert!(
        note(1, 1000)
            .as_str()
            .unwrap()
            .contains("only within a partition")
    );
}
