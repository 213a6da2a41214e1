//! Tables as other writers leave them. What is read and what is refused was seen on Spark 4.1.4 with Iceberg 1.12.0.

use std::fs;

use serde_json::{Value, json};

use super::tables::chunks;
use super::writer::{LIST, Table, block_ends, with_bounds};
use crate::support::Scratch;

/// The chunks that are read, without regard to their partitions.
fn read(table: &Table, clause: &str) -> Vec<String> {
    let report = table
        .write()
        .plan(&format!("data --no-records --where '{clause}'"));
    let mut chunks = chunks(&report["plans"][0]).concat();
    chunks.sort();
    chunks
}

const FIRST: &str = "0 0+1000";
const SECOND: &str = "1 0+1000";

/// Its first file has a = 1 and b = 2, and its second a = 2 and b = 1.
fn partitioned(spec: &'static [&'static str], tuple: &'static [(&'static str, i64)]) -> Table {
    let file = |a, b| json!({"partition": {"a": a, "b": b}});
    Table {
        spec,
        tuple,
        manifests: vec![vec![file(1, 2), file(2, 1)]],
        ..Table::default()
    }
}

fn swapped() -> Table {
    partitioned(&["a", "b"], &[("b", 1001), ("a", 1000)])
}

fn drop_id(field: &mut Value) {
    field.as_object_mut().unwrap().remove("field-id");
}

#[test]
fn fields_go_by_id_and_by_name_in_a_file_that_has_no_ids() {
    let changes: [fn(&mut Value); 4] = [
        |_| {},
        |field| field["name"] = json!(format!("f{}", field["field-id"])),
        |field| field["field-id"] = json!(field["field-id"].to_string()),
        drop_id,
    ];
    for (number, change_field) in changes.into_iter().enumerate() {
        let table = Table {
            change_field,
            ..swapped()
        };
        assert_eq!(read(&table, "a = 1"), [FIRST], "change {number}");
        assert_eq!(read(&table, "b = 1"), [SECOND], "change {number}");
    }
}

#[test]
fn bounds_and_row_groups_are_found_by_name_too() {
    let table = Table {
        manifests: vec![vec![with_bounds(5, 6), json!({"split_offsets": [4]})]],
        change_field: drop_id,
        ..Table::default()
    };
    assert_eq!(read(&table, "a = 1"), ["1 4+996"]);
}

#[test]
fn a_name_does_not_stand_in_for_one_id_among_others() {
    let table = Table {
        change_field: |field| {
            if field["name"] == "file_size_in_bytes" {
                drop_id(field);
            }
        },
        ..Table::default()
    };
    table.write().run("plan data").fails(2, "size is missing");
    assert!(read(&partitioned(&["a"], &[("a", 1007)]), "a = 1").is_empty());
}

#[test]
fn a_partition_field_is_null_where_a_manifest_lacks_it_and_ignored_where_the_spec_does() {
    let fewer = partitioned(&["a", "b"], &[("b", 1001)]);
    assert_eq!(read(&fewer, "b = 1"), [SECOND]);
    assert_eq!(read(&fewer, "a IS NULL"), [FIRST, SECOND]);
    let more = partitioned(&["b"], &[("a", 1000), ("b", 1001)]);
    assert_eq!(read(&more, "b = 1"), [SECOND]);
}

#[test]
fn a_spec_with_no_ids_counts_them_from_1000() {
    let table = Table {
        change_metadata: |metadata| {
            let fields = metadata["partition-specs"][0]["fields"].as_array_mut();
            fields.unwrap().iter_mut().for_each(drop_id);
        },
        ..swapped()
    };
    assert_eq!(read(&table, "a = 1"), [FIRST]);
}

#[test]
fn a_manifest_that_is_listed_twice_is_read_once() {
    let table = Table {
        change_list: |list| list.push(list[0].clone()),
        ..Table::default()
    };
    assert_eq!(read(&table, "true"), [FIRST, SECOND]);
}

#[test]
fn a_file_of_no_bytes_is_in_no_partition() {
    let empty = json!({"file_size_in_bytes": 0, "split_offsets": [4]});
    let table = Table {
        manifests: vec![vec![empty, json!({})]],
        ..Table::default()
    };
    assert_eq!(read(&table, "true"), [SECOND]);
}

#[test]
fn metadata_may_have_the_nulls_that_iceberg_takes_and_no_other_types() {
    let lenient = Table {
        change_metadata: |metadata| {
            metadata["snapshot-log"] = Value::Null;
            metadata["metadata-log"] = Value::Null;
            metadata["snapshots"][0]["schema-id"] = Value::Null;
        },
        ..Table::default()
    };
    assert_eq!(read(&lenient, "true"), [FIRST, SECOND]);
    let refused: [fn(&mut Value); 9] = [
        |metadata| metadata["current-snapshot-id"] = json!("1"),
        |metadata| metadata["properties"] = json!({"a": true}),
        |metadata| metadata["properties"] = json!({"a": null}),
        |metadata| metadata["refs"] = Value::Null,
        |metadata| metadata["statistics"] = Value::Null,
        |metadata| metadata["table-uuid"] = Value::Null,
        |metadata| metadata["snapshots"][0]["parent-snapshot-id"] = Value::Null,
        |metadata| metadata["snapshots"][0]["summary"]["total-data-files"] = json!(2),
        |metadata| metadata["snapshots"][0]["summary"]["total-data-files"] = Value::Null,
    ];
    for change_metadata in refused {
        let table = Table {
            change_metadata,
            ..Table::default()
        };
        table.write().run("plan data").fails(2, "v1.metadata.json");
    }
}

#[test]
fn the_name_of_a_metadata_file_says_whether_it_is_compressed() {
    let scratch = Table::default().write();
    scratch.rename(
        "data/metadata/v1.metadata.json",
        "data/metadata/v1.gz.metadata.json",
    );
    scratch.run("plan data").fails(2, "v1.gz.metadata.json");
}

/// Two manifests of two data files, and one of a delete file.
fn with_deletes(change_list: fn(&mut Vec<Value>)) -> Scratch {
    let data = vec![json!({}), json!({})];
    let table = Table {
        manifests: vec![data.clone(), data, vec![json!({"content": 1})]],
        change_list,
        ..Table::default()
    };
    table.write()
}

/// Cuts a file after each of its blocks but the last.
fn for_each_cut(scratch: &Scratch, name: &str, check: impl Fn()) {
    let whole = fs::read(scratch.path(name)).unwrap();
    for end in block_ends(&whole) {
        if end < whole.len() {
            scratch.write(name, &whole[..end]);
            check();
        }
    }
    scratch.write(name, whole);
}

const MANIFESTS: [&str; 2] = ["data/metadata/m1.avro", "data/metadata/m2.avro"];

#[test]
fn a_manifest_with_fewer_bytes_and_files_than_listed_is_an_error() {
    let scratch = with_deletes(|_| {});
    for name in MANIFESTS {
        for_each_cut(&scratch, name, || {
            scratch.run("plan data").fails(2, "is cut short");
        });
    }
}

/// Spark plans the files that are left, and so loses rows or brings deleted ones back.
#[test]
fn a_cut_that_only_the_summary_shows_is_a_warning() {
    let scratch = with_deletes(|list| {
        for manifest in list {
            manifest["added_files_count"] = Value::Null;
        }
    });
    for name in [LIST, MANIFESTS[0], MANIFESTS[1]] {
        for_each_cut(&scratch, name, || {
            let report = scratch.plan("data --no-records").to_string();
            assert!(report.contains("table_log_inconsistent"), "{report}");
        });
    }
}

#[test]
fn wrong_counts_do_not_stop_the_plan_and_their_warning_survives_an_export() {
    let table = Table {
        change_list: |list| list[0]["added_files_count"] = json!(7),
        change_metadata: |metadata| {
            metadata["snapshots"][0]["summary"]["total-data-files"] = json!("7");
        },
        ..Table::default()
    };
    let scratch = table.write();
    scratch.write("listing.json", scratch.run("export data").stdout);
    for input in ["data", "--listing listing.json"] {
        let report = scratch.plan(&format!("{input} --no-records"));
        assert_eq!(report["files"], 2);
        let warning = "hold 2 data files, and its summary counts 7. Its manifest list may be cut";
        assert!(report.to_string().contains(warning), "{report}");
    }
}

#[test]
fn missing_statistics_are_not_taken_for_ranges_that_overlap() {
    let wide = with_bounds(0, 9);
    for (files, lacking, why) in [
        (vec![wide.clone(), json!({}), json!({})], 2, "no_statistics"),
        (
            vec![wide.clone(), wide.clone(), json!({})],
            1,
            "ranges_overlap",
        ),
        (vec![wide.clone(), wide], 0, "ranges_overlap"),
    ] {
        let table = Table {
            manifests: vec![files],
            ..Table::default()
        };
        let report = table.write().plan("data --no-records --where 'a = 1'");
        let column = &report["plans"][0]["filter"]["skipping"][0];
        assert_eq!(column["files_without_statistics"], lacking);
        assert_eq!(column["why_none"], why);
    }
}

#[test]
fn the_statistics_of_a_pruned_file_explain_nothing() {
    let mut pruned = with_bounds(0, 9);
    pruned["partition"] = json!({"b": 2});
    let table = Table {
        manifests: vec![vec![pruned, json!({"partition": {"b": 1}})]],
        ..partitioned(&["b"], &[("b", 1001)])
    };
    let run = table
        .write()
        .run("plan data --no-records --where 'a = 1 AND b = 1'");
    run.prints("the log has no statistics for it");
}
