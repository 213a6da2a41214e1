//! Reading a 1 GB event log, against unpacking it and counting its lines.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use regex::{Captures, Regex};

use crate::measure::{paired, peak_megabytes, run, splitscope};

const SIZE: usize = 1_000_000_000;
const SAMPLE: &[u8] = include_bytes!("../../tests/event_logs/spark-4.3/log.zstd");
/// How many tasks stand for each of the sample's. A large log is nearly all tasks.
const TASKS_EACH: usize = 100;

pub fn measure() {
    install_zstd();
    let log = large_log(SIZE);
    let mut peer = Command::new("sh");
    peer.args(["-c", "zstd -dc \"$0\" | wc -l"]).arg(&log);
    let mut scans = splitscope("scans --format json", &log);
    paired(
        "scans, 1 GB event log",
        "zstd -dc | wc -l",
        || run(&mut scans),
        || run(&mut peer),
    );
    println!(
        "peak memory, scans of a 1 GB event log: {:.0} MB",
        peak_megabytes(&mut scans)
    );
}

fn install_zstd() {
    if Command::new("zstd").arg("--version").output().is_err() {
        run(Command::new("apt-get").args(["install", "-y", "-qq", "zstd"]));
    }
}

/// The sample's queries again and again, each time with new ids, and packed at Spark's level.
fn large_log(size: usize) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("event-log-{size}.zstd"));
    if path.exists() {
        return path;
    }
    let sample = String::from_utf8(zstd::decode_all(SAMPLE).unwrap()).unwrap();
    let id = Regex::new(
        r#"("(?:Stage ID|RDD ID|ID|accumulatorId|executionId)":|"spark.sql.execution.id":")(\d+)"#,
    )
    .unwrap();
    let id_list = Regex::new(r#""Parent IDs":\[[\d,]+\]|"accumUpdates":.*"#).unwrap();
    let listed_id = Regex::new(r"(\[)(\d+)|(,)(\d+)").unwrap();
    let unfinished = path.with_extension("part");
    let mut out = zstd::Encoder::new(File::create(&unfinished).unwrap(), 1).unwrap();
    let mut written = 0;
    for round in 0.. {
        let shifted = |found: &Captures| {
            let before = found.get(1).or(found.get(3)).unwrap().as_str();
            let number: u64 = found
                .get(2)
                .or(found.get(4))
                .unwrap()
                .as_str()
                .parse()
                .unwrap();
            format!("{before}{}", number + round * 100_000)
        };
        for line in sample.lines() {
            let line = id.replace_all(line, shifted);
            let line = id_list.replace(&line, |list: &Captures| {
                listed_id.replace_all(&list[0], shifted).into_owned()
            });
            let is_task = line.starts_with(r#"{"Event":"SparkListenerTask"#);
            for copy in 0..if is_task { TASKS_EACH } else { 1 } {
                // Real tasks differ in their figures, which makes them slower to unpack.
                let line = line.replace(r#"Time":1"#, &format!(r#"Time":{}"#, 1 + copy % 9));
                writeln!(out, "{line}").unwrap();
                written += line.len() + 1;
            }
        }
        if written >= size {
            break;
        }
    }
    out.finish().unwrap();
    fs::rename(unfinished, &path).unwrap();
    path
}
