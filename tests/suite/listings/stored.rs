//! Exports of every format version still open. The files in `tests/stored` are as a release wrote them, and must never
//! be changed.

use std::fs;

use serde_json::{Value, json};

use super::inputs::{assumes, files_in, of_each_chunk, partitions, piped, plan};
use crate::project_file;
use crate::support::{MIB, counts};

fn plan_stored(name: &str, arguments: &str) -> Value {
    let path = project_file(&format!("tests/stored/{name}.json"));
    plan(arguments, fs::read(path).unwrap())
}

#[test]
fn a_table_is_exported_again_byte_for_byte() {
    for name in ["v3-delta", "v3-iceberg"] {
        let stored =
            fs::read_to_string(project_file(&format!("tests/stored/{name}.json"))).unwrap();
        assert_eq!(piped("export", stored.clone()).stdout, stored, "{name}");
    }
}

#[test]
fn no_entry_or_replica_of_any_version_is_lost() {
    for path in files_in("tests/stored", "json") {
        let bytes = fs::read(&path).unwrap();
        let stored: Value = serde_json::from_slice(&bytes).unwrap();
        let again = piped("export", bytes).json();
        let mut fields = stored.as_object().unwrap().clone();
        fields.remove("version");
        if stored["version"] == 1 {
            // Version 2 holds only the block sizes that are known.
            for field in ["block_size", "files"] {
                fields.remove(field);
            }
            for (index, file) in stored["files"].as_array().unwrap().iter().enumerate() {
                for field in ["path", "size", "blocks", "block_lengths"] {
                    assert_eq!(again["files"][index][field], file[field], "{path:?}");
                }
            }
        }
        for (field, value) in &fields {
            assert_eq!(&again[field], value, "{field} in {path:?}");
        }
    }
}

#[test]
fn version_1_of_a_folder_keeps_its_order_and_its_subfolders() {
    let whole = plan_stored("v1-local", "--api wholeTextFiles");
    let in_order = json!(["z.txt", "a b.txt.gz", "m.txt"]);
    assert_eq!(of_each_chunk(&whole, "path"), in_order);
    assert_eq!(whole["bytes"], 116 * MIB + 3);
    assert_eq!(counts(&plan_stored("v1-local", "--api textFile")), [None]);
    // 70 MiB makes three splits, and each other file one.
    let recursive = plan_stored("v1-local", "--api textFile --recursive");
    assert_eq!(counts(&recursive), [Some(6)]);
}

#[test]
fn version_1_of_fsck_keeps_its_selection_replicas_and_assumptions() {
    let report = plan_stored("v1-fsck", "--api textFile");
    assert_eq!(counts(&report), [Some(4)]);
    let hosts = json!(["192.0.2.11", "192.0.2.2", "192.0.2.13"]);
    assert_eq!(partitions(&report)[3]["hosts"], hosts);
    assert!(!assumes(&report, "128 MiB"));
    assert!(assumes(
        &plan_stored("v1-assumed", "--recursive"),
        "no summary"
    ));
}

#[test]
fn version_1_loses_the_block_sizes_that_it_only_guessed() {
    // 1 GiB in the 64 MiB blocks of GCS, where the listing says 128 MiB.
    let gcs = plan_stored("v1-gcs", "--api textFile");
    assert_eq!(counts(&gcs), [Some(16)]);
    // One file of 61 MiB, whose first block of 1 MiB was taken for its block size, and one of two 8 MiB blocks.
    let uneven = plan_stored("v1-uneven", "--api textFile");
    let lengths = json!([61 * MIB, 8 * MIB, 8 * MIB]);
    assert_eq!(of_each_chunk(&uneven, "length"), lengths);
}

#[test]
fn version_2_holds_block_groups_several_paths_and_blocks_without_replicas() {
    // 500 MiB at the block size of 128 MiB, not at the groups' 384 MiB, and a small file.
    let coded = plan_stored("v2-fsck", "cold --api textFile");
    assert_eq!(counts(&coded), [Some(5)]);
    let keys = plan_stored("v2-s3", "--api textFile");
    assert_eq!(of_each_chunk(&keys, "path"), json!(["y/a", "x/a"]));
    assert!(assumes(&keys, "32 MiB blocks"));
    let unplaced = plan_stored("v2-no-replicas", "--api textFile");
    assert_eq!(counts(&unplaced), [Some(11)]);
    assert_eq!(unplaced["simulated"], true);
}

/// The counts are Spark's, for the tables `delta/mapped` and `iceberg/events` in `tests/tables`.
#[test]
fn version_3_holds_tables_with_their_statistics() {
    let delta = "--conf spark.default.parallelism=16 --conf spark.sql.files.maxPartitionBytes=127512 \
        --conf spark.sql.files.openCostInBytes=4000 --where 'id < 2500'";
    assert_eq!(counts(&plan_stored("v3-delta", delta)), [Some(16)]);
    assert_eq!(counts(&plan_stored("v3-iceberg", "")), [Some(4)]);
    let iceberg = "--option split-size=3500 --option file-open-cost=700 --option lookback=2";
    assert_eq!(counts(&plan_stored("v3-iceberg", iceberg)), [Some(5)]);
    let skipping = format!("{iceberg} --where 'id < 150'");
    assert_eq!(counts(&plan_stored("v3-iceberg", &skipping)), [Some(2)]);
}

#[test]
fn version_3_holds_odd_keys_and_other_clouds() {
    let keys = plan_stored("v3-odd-keys", "--api wholeTextFiles");
    assert_eq!(of_each_chunk(&keys, "path"), json!(["a"]));
    // 300,000,000 bytes in Azure's blocks of 256 MiB: the rest is more than a tenth of one.
    let azure = plan_stored("v3-azure", "--api textFile --recursive");
    assert_eq!(counts(&azure), [Some(2)]);
}
