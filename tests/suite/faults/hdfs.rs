//! What fsck prints for files that are not a row of equal, closed, replicated blocks.

use std::fmt::Write;

use super::case::{Case, check};
use super::inputs::{TEXT_FILE, WHOLE_TEXT_FILES};
use crate::support::MIB;

const ONE_REPLICA: &str = "/default-rack/192.0.2.1:9866";

const OPEN_IN_HADOOP_3: &str = "\
FSCK started by etl (auth:SIMPLE) from /192.0.2.9 for path /d at Thu Jan 01 00:00:00 UTC 2026
/d <dir>
/d/a 134217728 bytes, replicated: replication=1, 1 block(s), OPENFORWRITE:  OK
0. BP-1-192.0.2.9-1:blk_0_1 len=134217728 Live_repl=1  [/default-rack/192.0.2.1:9866]

Under Construction Block:
1. BP-1-192.0.2.9-1:blk_2_2 len=0 Expected_repl=1  [/default-rack/192.0.2.1:9866]

Status: HEALTHY
 Total files:\t1
";

const OPEN_IN_HADOOP_2: &str = "\
FSCK started by etl (auth:SIMPLE) from /192.0.2.9 for path /d at Thu Jan 01 00:00:00 UTC 2026
/d <dir>
/d/log.txt 5000 bytes, 1 block(s), OPENFORWRITE:  MISSING 1 blocks of total size 5000 B
0. BP-1-192.0.2.9-1:blk_1_1{UCState=UNDER_CONSTRUCTION, truncateBlock=null, primaryNodeIndex=-1, \
replicas=[ReplicaUC[[DISK]DS-1:NORMAL:192.0.2.1:50010|RBW]]} len=5000 MISSING!

Status: CORRUPT
 Total files:\t1
";

/// As `hdfs fsck /d -files -blocks -racks` prints files with these block lengths.
fn fsck(files: &[(&str, &[u64])]) -> String {
    let mut text = String::from(
        "FSCK started by etl (auth:SIMPLE) from /192.0.2.9 for path /d \
         at Thu Jan 01 00:00:00 UTC 2026\n/d <dir>\n",
    );
    for (name, lengths) in files {
        if let Some((folder, _)) = name.rsplit_once('/') {
            writeln!(text, "/d/{folder} <dir>").unwrap();
        }
        let size: u64 = lengths.iter().sum();
        let count = lengths.len();
        writeln!(
            text,
            "/d/{name} {size} bytes, replicated: replication=1, {count} block(s):  OK"
        )
        .unwrap();
        for (number, length) in lengths.iter().enumerate() {
            let block = format!("BP-1-192.0.2.9-1:blk_{number}_1");
            writeln!(
                text,
                "{number}. {block} len={length} Live_repl=1  [{ONE_REPLICA}]"
            )
            .unwrap();
        }
    }
    writeln!(text, "\nStatus: HEALTHY\n Total files:\t{}", files.len()).unwrap();
    text
}

/// One file under RS-3-2 with block groups of these lengths, as Hadoop 3.5 prints it.
fn erasure_coded(groups: &[u64]) -> String {
    let blocks: Vec<String> = (0..5)
        .map(|n| format!("blk_-{}:/rack{}/192.0.2.{}:9866", 90 + n, n % 3, n + 1))
        .collect();
    fsck(&[("a", groups)])
        .replace(ONE_REPLICA, &blocks.join(", "))
        .replace(
            "replicated: replication=1",
            "erasure-coded: policy=RS-3-2-1024k",
        )
        .replace("repl=1", "repl=5")
}

#[test]
fn fsck_output_is_planned_as_hdfs_serves_it() {
    let with_replica = |replica| fsck(&[("a", &[100])]).replace(ONE_REPLICA, replica);
    let combine_text = format!(
        "plan --listing listing --api combineText --cores 2 --conf $SPLITmaxsize={}",
        256 * MIB
    );
    check(&[
        Case::new(
            "A short first block is not the block size (Spark on HDFS, after concat)",
            TEXT_FILE,
        )
        .listing(&fsck(&[("a", &[MIB, 60 * MIB])]))
        .partitions(2),
        Case::new("The same after an append", TEXT_FILE)
            .listing(&fsck(&[("a", &[1000, 2 * MIB])]))
            .partitions(2),
        Case::new(
            "HDFS orders names by signed bytes (Spark on HDFS)",
            WHOLE_TEXT_FILES,
        )
        .listing(&fsck(&[
            ("été.txt", &[400]),
            ("a.txt", &[100]),
            ("b.txt", &[100]),
        ]))
        .partitions(2),
        Case::new(
            "On HDFS a subfolder makes wholeTextFiles fail (Spark on HDFS)",
            WHOLE_TEXT_FILES,
        )
        .listing(&fsck(&[("a", &[100]), ("old/b", &[100])]))
        .exits(&[1])
        .says("ArrayIndexOutOfBounds"),
        Case::new(
            "A full block group is three blocks under RS-3-2 (Spark on HDFS)",
            TEXT_FILE,
        )
        .listing(&erasure_coded(&[6 * MIB, 6 * MIB, 2 * MIB]))
        .partitions(7),
        Case::new(
            "combineText takes each block group as one block (Spark on HDFS)",
            combine_text,
        )
        .listing(&erasure_coded(&[384 * MIB; 4]))
        .partitions(4),
        Case::new(
            "An open file's empty last block is not counted in its line",
            TEXT_FILE,
        )
        .listing(OPEN_IN_HADOOP_3)
        .partitions(2),
        Case::new(
            "Hadoop 2 calls an open block MISSING, and Spark reads it (Spark on HDFS)",
            TEXT_FILE,
        )
        .listing(OPEN_IN_HADOOP_2)
        .partitions(2)
        .never_says("job fails|remove"),
        Case::new("-racks with -replicaDetails", TEXT_FILE)
            .listing(&with_replica("/r1/192.0.2.1:9866(LIVE)"))
            .partitions(2),
        Case::new("-racks with -upgradedomains", TEXT_FILE)
            .listing(&with_replica("/r1/192.0.2.1:9866(ud=undefined)"))
            .partitions(2),
    ]);
}
