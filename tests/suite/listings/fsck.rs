//! What fsck's blocks show: block sizes, open and erasure-coded files, damage, and the output of each flag.

use std::fmt::Write;

use serde_json::{Value, json};

use super::inputs::{assumes, of_each_chunk, partitions, piped, plan, sample};
use crate::support::{MIB, counts};

const REPLICATED: &str = "replicated: replication=3";
const CODED: &str = "erasure-coded: policy=RS-3-2-1024k";
const ONE_REPLICA: &str = "Live_repl=1  [/r1/192.0.2.1:9866]";
const THREE_STRIPES: &str =
    "[blk_-9:/r1/192.0.2.1:9866, blk_-8:/r2/192.0.2.2:9866, blk_-5:/r2/192.0.2.3:9866]";

/// The lines of the file `/d/NAME`. Each block's line ends in `state`.
fn file(name: &str, policy: &str, lengths: &[u64], state: &str) -> String {
    let size: u64 = lengths.iter().sum();
    let count = lengths.len();
    let mut text = format!("/d/{name} {size} bytes, {policy}, {count} block(s):  OK\n");
    for (index, length) in lengths.iter().enumerate() {
        writeln!(text, "{index}. BP-1:blk_{index}_1 len={length} {state}").unwrap();
    }
    text
}

fn report(entries: &str) -> String {
    let start = "FSCK started by etl (auth:SIMPLE) from /192.0.2.9 for path /d at Thu Jan 01 00:00:00 UTC 2026";
    format!("{start}\n/d <dir>\n{entries}\nStatus: HEALTHY\n")
}

fn chunk_lengths(reader: &str, listing: &str) -> Value {
    of_each_chunk(&plan(&format!("--api {reader}"), listing), "length")
}

fn first_exported_file(listing: &str) -> Value {
    piped("export", listing).json()["files"][0].clone()
}

#[test]
fn only_even_blocks_show_a_block_size() {
    let uneven = file("a", REPLICATED, &[8 * MIB, MIB, 8 * MIB], ONE_REPLICA);
    let even = file("b", REPLICATED, &[10 * MIB, MIB * 2], ONE_REPLICA);
    let alone = report(&uneven);
    assert_eq!(chunk_lengths("textFile", &alone), json!([17 * MIB]));
    let blocks = json!([8 * MIB, MIB, 8 * MIB]);
    assert_eq!(chunk_lengths("combineText", &alone), blocks);
    assert!(assumes(&plan("", &alone), "the block size of 1 file"));
    assert!(assumes(&plan("", &alone), "128 MiB blocks"));

    assert!(!assumes(&plan("", report(&even)), "block"));
    let splits_of_10_mib = json!([10 * MIB, 7 * MIB, 10 * MIB, 2 * MIB]);
    let together = report(&format!("{uneven}{even}"));
    assert_eq!(chunk_lengths("textFile", &together), splits_of_10_mib);

    // HDFS takes no block size that is not a multiple of 512.
    let joined = report(&file("a", REPLICATED, &[1000, 1000, 7], ONE_REPLICA));
    assert_eq!(chunk_lengths("textFile", &joined), json!([2007]));
}

#[test]
fn a_block_size_that_fsck_shows_outranks_the_flag() {
    let arguments = "plan day=1 --block-size 64m --min-partitions 1";
    piped(arguments, sample("fsck-hadoop3-racks"))
        .prints("known: sizes in /data/logs, 128 MiB blocks")
        .prints("block 128 MiB)) = 128 MiB");
}

#[test]
fn one_block_group_is_split_at_the_usual_block_size() {
    let state = format!("Live_repl=3  {THREE_STRIPES}");
    let listing = report(&file("a", CODED, &[300 * MIB], &state));
    let splits = json!([128 * MIB, 128 * MIB, 44 * MIB]);
    assert_eq!(chunk_lengths("textFile", &listing), splits);
    assert_eq!(chunk_lengths("combineText", &listing), json!([300 * MIB]));
    let text_file = plan("--api textFile", &listing);
    let hosts = json!(["192.0.2.1", "192.0.2.2", "192.0.2.3"]);
    assert_eq!(partitions(&text_file)[0]["hosts"], hosts);
    assert!(assumes(&text_file, "the block size of 1 file"));

    // Three data blocks of 128 MiB cannot hold this group.
    let larger = report(&file("a", CODED, &[600 * MIB], &state));
    let splits = json!([256 * MIB, 256 * MIB, 88 * MIB]);
    assert_eq!(chunk_lengths("textFile", &larger), splits);
}

#[test]
fn a_block_is_damaged_only_if_it_cannot_be_read() {
    let is_damaged = |policy: &str, length: u64, state: &str| {
        let listing = report(&file("a", policy, &[length], state));
        first_exported_file(&listing)["damaged_blocks"] == json!([0])
    };
    let two_stripes = "Live_repl=2  [blk_-9:/r1/192.0.2.1:9866, blk_-8:/r2/192.0.2.2:9866]";
    assert!(is_damaged(
        CODED,
        3 * MIB,
        &format!("MISSING! {two_stripes}")
    ));
    assert!(is_damaged(CODED, 3 * MIB, "MISSING! Live_repl=0  []"));
    assert!(is_damaged(CODED, 3 * MIB, two_stripes));
    assert!(!is_damaged(CODED, 2 * MIB, two_stripes));
    assert!(is_damaged(REPLICATED, 5, "MISSING!"));
    let replica = "Live_repl=0  [/r1/192.0.2.1:9866";
    assert!(is_damaged(REPLICATED, 5, &format!("{replica}(CORRUPT)]")));
    let retired = format!("{replica}(DECOMMISSIONED)]");
    assert!(!is_damaged(REPLICATED, 5, &retired));

    let corrupt = &piped("export", sample("fsck-hadoop3-erasure-open")).json()["files"][3];
    assert_eq!(corrupt["path"], "hot/b.json");
    assert_eq!(corrupt["damaged_blocks"], json!([0]));
}

#[test]
fn replica_details_leave_the_replicas_that_a_reader_gets() {
    let replicas = [
        "/r1/192.0.2.1:9866(ud=a/1)(LIVE)",
        "/r1/192.0.2.2:9866(ud=b)(CORRUPT)",
        "/r2/192.0.2.3:9866(IN MAINTENANCE)",
        "DatanodeInfoWithStorage[192.0.2.4:9866,DS-1,DISK](ENTERING MAINTENANCE)",
    ];
    let state = format!("Live_repl=1  [{}]", replicas.join(", "));
    let exported = first_exported_file(&report(&file("a", REPLICATED, &[5], &state)));
    let readable = json!([["/r1/192.0.2.1", "/default-rack/192.0.2.4"]]);
    assert_eq!(exported["blocks"], readable);
}

#[test]
fn hadoop_2_names_the_nodes_of_a_block_that_is_being_written() {
    let open = "/d/a 9 bytes, 1 block(s), OPENFORWRITE:  MISSING 1 blocks of total size 9 B\n\
        0. BP-1:blk_1_1{UCState=UNDER_CONSTRUCTION, primaryNodeIndex=-1, replicas=[\
        ReplicaUC[[DISK]DS-1:NORMAL:192.0.2.1:50010|RBW], ReplicaUC[[DISK]DS-2:NORMAL:192.0.2.7:50010|RBW]]} \
        len=9 MISSING!\n";
    let closed = file("b", REPLICATED, &[5], ONE_REPLICA);
    let exported = first_exported_file(&report(&format!("{open}{closed}")));
    let nodes = json!([["/r1/192.0.2.1", "/default-rack/192.0.2.7"]]);
    assert_eq!(exported, json!({"path": "a", "size": 9, "blocks": nodes}));
}

#[test]
fn a_report_that_leaves_out_open_files_is_refused() {
    let listing = report(&file("a", REPLICATED, &[5], ONE_REPLICA));
    let summary = " Total files:\t1 (Files currently being written: 2)";
    piped("plan", listing + summary).fails(2, "line 7: the listing is incomplete");
}

#[test]
fn blocks_without_locations_get_simulated_replicas() {
    let listing = report(&file("a", REPLICATED, &[MIB, 60 * MIB], "Live_repl=3"));
    let combined = plan("--api combineText", &listing);
    assert_eq!(combined["simulated"], true);
    let mut lengths = of_each_chunk(&combined, "length");
    lengths.as_array_mut().unwrap().sort_by_key(Value::as_u64);
    assert_eq!(lengths, json!([MIB, 60 * MIB]));
    // Eleven blocks of 256 MiB, and a rest so small that the last split takes it along.
    let one_file = plan("--api textFile", sample("fsck-one-file-no-locations"));
    assert_eq!(counts(&one_file), [Some(11)]);
}

#[test]
fn snapshots_progress_and_storage_policies_change_nothing() {
    let entry = file("a", REPLICATED, &[5], ONE_REPLICA);
    let snapshot = format!(
        "/d/.snapshot <dir>\n/d/.snapshot/s1 <dir>\n{}/d <dir>",
        file(".snapshot/s1/a", REPLICATED, &[5], ONE_REPLICA)
    );
    let summary = " Total files:\t2\n Blocks queued for replication:\t1\n\n\
        Blocks satisfying the specified storage policy:\n\
        Storage Policy                  # of blocks       % of blocks\n\
        DISK:3(HOT)                        2             100.0000%\n\n\
        All blocks satisfy specified storage policy.\n";
    let clean = report(&entry);
    let with_flags = clean
        .replace("/d <dir>", &snapshot)
        .replace(":  OK", ": \n OK")
        + summary;
    let expected = piped("export", clean).json();
    assert_eq!(piped("export", with_flags).json(), expected);
}

#[test]
fn flags_that_list_no_files_are_refused() {
    let start = "FSCK started by etl (auth:SIMPLE) from /192.0.2.9";
    for listing in [
        format!("{start} at Thu Jan 01 00:00:00 UTC 2026\n\nBlock Id: blk_1\n"),
        format!("{start} for path /d at Thu\n....\n..Status: HEALTHY\n Total files:\t6\n"),
        "The list of corrupt files under path '/d' are:\nblk_1\t/d/a\n".to_owned(),
        "The filesystem under path '/d' has 0 CORRUPT files\n".to_owned(),
    ] {
        piped("plan", listing).fails(2, "run hdfs fsck PATH -files -blocks");
    }
}
