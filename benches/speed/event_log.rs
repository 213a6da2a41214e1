//! Reading a 1 GB event log, against unpacking it and counting its lines.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use regex::{Captures, Regex};

use crate::measure::{paired, peak_megabytes, run, splitscope};

const SIZE: usize = 1_000_000_000;
/// Between them they have scans of every kind, listings and writes.
const SAMPLES: [&[u8]; 2] = [
    include_bytes!("../../tests/event_logs/spark-4.3/log.zstd"),
    include_bytes!("../../tests/event_logs/nightly/before-3.5.zstd"),
];
/// Up to this many tasks stand for each of a sample's. A large log is mostly tasks.
const MOST_TASKS_EACH: u64 = 40;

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

/// The samples again and again, each time with new ids, paths and figures, and packed at Spark's level.
fn large_log(size: usize) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("varied-log-{size}.zstd"));
    if path.exists() {
        return path;
    }
    let samples =
        SAMPLES.map(|packed| String::from_utf8(zstd::decode_all(packed).unwrap()).unwrap());
    let mut variation = Variation::new();
    let unfinished = path.with_extension("part");
    let mut out = zstd::Encoder::new(File::create(&unfinished).unwrap(), 1).unwrap();
    let mut written = 0;
    for (round, sample) in (0..).zip(samples.iter().cycle()) {
        let copies = 1 + random(&mut variation.seed, MOST_TASKS_EACH);
        for line in sample.lines() {
            let line = variation.in_round(line, round, copies);
            let lines = if line.starts_with(r#"{"Event":"SparkListenerTask"#) {
                (0..copies)
                    .map(|copy| variation.other_task(&line, copy))
                    .collect()
            } else {
                vec![line]
            };
            for line in lines {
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

/// Each pattern but `id_list` has a text and then a number.
struct Variation {
    seed: u64,
    id: Regex,
    id_list: Regex,
    listed_id: Regex,
    partitions: Regex,
    partition: Regex,
    figure: Regex,
}

impl Variation {
    fn new() -> Self {
        let number_after = |text: &str| Regex::new(&format!(r"({text})(\d+)")).unwrap();
        Self {
            seed: 1,
            id: number_after(
                r#""(?:Stage ID|RDD ID|ID|accumulatorId|executionId|rootExecutionId)":|execution.id":""#,
            ),
            id_list: Regex::new(r#""Parent IDs":\[[\d,]+\]|"accumUpdates":.*"#).unwrap(),
            listed_id: number_after(r"[\[,]"),
            partitions: number_after(r#""(?:Number of Partitions|Number of Tasks|Partition ID)":"#),
            partition: number_after(r#""Partition ID":"#),
            figure: number_after(r#""(?:Update|Value)":"?|(?:Time|Read|Written|Size|Task ID)":"#),
        }
    }

    fn in_round(&self, line: &str, round: u64, copies: u64) -> String {
        let shifted = |id| id + round * 100_000;
        let line = changed(&self.id, line, shifted);
        let line = self.id_list.replace_all(&line, |list: &Captures| {
            changed(&self.listed_id, &list[0], shifted)
        });
        let line = changed(&self.partitions, &line, |count| count * copies);
        line.replace("/data/", &format!("/data/{round}/"))
    }

    /// Real tasks differ in nearly every figure that is not 0. A moment changes by less than 100 seconds.
    fn other_task(&mut self, line: &str, copy: u64) -> String {
        let line = changed(&self.partition, line, |partition| partition + copy);
        changed(&self.figure, &line, |figure| {
            figure + random(&mut self.seed, figure.clamp(1, 100_000))
        })
    }
}

/// A step of Knuth's linear congruential generator.
fn random(seed: &mut u64, below: u64) -> u64 {
    *seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
    (*seed >> 33) % below
}

fn changed(pattern: &Regex, line: &str, mut change: impl FnMut(u64) -> u64) -> String {
    let replace = |found: &Captures| format!("{}{}", &found[1], change(found[2].parse().unwrap()));
    pattern.replace_all(line, replace).into_owned()
}
