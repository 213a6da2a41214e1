//! Listings to test with, and ways to run the program on them.

use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use crate::project_file;
use crate::support::{Run, Scratch, items};

pub const LS: &str = "\
-rw-r--r--   3 etl hadoop  200000000 2024-03-11 01:15 /data/logs/2024/events/part-00000-c000.csv.gz
-rw-r--r--   3 etl hadoop  300000000 2024-03-11 01:15 /data/logs/2024/events/part-00001-c000.csv.gz
";

pub const S3: &str = "\
2024-03-07 08:07:17   50000000 wh/t/raw/a.csv
2024-03-07 08:07:17   60000000 wh/t/raw/b.csv
";

/// The files in a folder of the project that have this suffix.
pub fn files_in(folder: &str, suffix: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(project_file(folder)).unwrap();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|own| own == suffix));
    paths.sort();
    assert!(!paths.is_empty());
    paths
}

pub fn sample(name: &str) -> String {
    fs::read_to_string(project_file(&format!("tests/listings/{name}.txt"))).unwrap()
}

/// As `hdfs dfs -ls` prints these paths. One that ends in `/` is a folder.
pub fn ls(paths: &[&str], size: u64) -> String {
    let mut text = String::new();
    for path in paths {
        match path.strip_suffix('/') {
            Some(folder) => writeln!(text, "drwxr-xr-x   - a b 0 2024-03-11 01:15 {folder}"),
            None => writeln!(text, "-rw-r--r--   3 a b {size} 2024-03-11 01:15 {path}"),
        }
        .unwrap();
    }
    text
}

/// As `aws s3 ls` prints these keys.
pub fn s3_ls(keys: &[&str], size: u64) -> String {
    let mut text = String::new();
    for key in keys {
        writeln!(text, "2024-03-07 08:07:17 {size:10} {key}").unwrap();
    }
    text
}

/// Runs a command with the listing on standard input.
pub fn piped(arguments: &str, listing: impl AsRef<[u8]>) -> Run {
    let scratch = Scratch::new();
    let mut command = scratch.command(&format!("{arguments} --listing -"));
    Run::of(&mut command, listing.as_ref())
}

/// The JSON report. With one partition asked for, `textFile` makes a split of each block.
pub fn plan(arguments: &str, listing: impl AsRef<[u8]>) -> Value {
    let command = format!("plan {arguments} --min-partitions 1 --cores 2 --format json");
    piped(&command, listing).json()
}

pub fn partitions(report: &Value) -> &[Value] {
    items(&report["plans"][0]["partitions"])
}

/// One field of each chunk of the first plan.
pub fn of_each_chunk(report: &Value, field: &str) -> Value {
    let partitions = partitions(report).iter();
    let chunks = partitions.flat_map(|partition| items(&partition["chunks"]));
    chunks.map(|chunk| chunk[field].clone()).collect()
}

pub fn assumes(report: &Value, words: &str) -> bool {
    report["assumed"].to_string().contains(words)
}
