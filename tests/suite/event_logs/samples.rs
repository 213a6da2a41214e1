//! The stored logs. Each job's files lay below `/data`, and `files.txt` has their sizes.

use std::fs::{self, File};
use std::time::{Duration, UNIX_EPOCH};

use serde_json::Value;

use crate::project_file;
use crate::support::Scratch;

pub const LONG_NAME: &str =
    "a-long-name-so-that-the-plan-cuts-the-location-short-as-it-does-for-real-tables";

pub fn stored(name: &str) -> Vec<u8> {
    fs::read(project_file(&format!("tests/event_logs/{name}"))).unwrap()
}

pub fn unpacked(name: &str) -> String {
    String::from_utf8(zstd::decode_all(&stored(name)[..]).unwrap()).unwrap()
}

/// One query of Spark 4.3, whose scan of CSV files has 6 tasks.
pub fn short_log() -> String {
    unpacked("codecs/log.zstd")
}

pub fn set_time(scratch: &Scratch, name: &str, milliseconds: u64) {
    let file = File::open(scratch.path(name)).unwrap();
    file.set_modified(UNIX_EPOCH + Duration::from_millis(milliseconds))
        .unwrap();
}

/// Writes a log as `log`, with its paths moved into `data`.
pub fn write_log(scratch: &Scratch, log: &str) {
    let data = scratch.path("data");
    scratch.write(
        "log",
        log.replace("/data/", &format!("{}/", data.display())),
    );
}

/// `release` is `3.3` or `4.3`.
pub fn job(release: &str) -> Scratch {
    let scratch = Scratch::new();
    let files = String::from_utf8(stored(&format!("spark-{release}/files.txt"))).unwrap();
    for line in files.lines() {
        let (size, name) = line.split_once(' ').unwrap();
        scratch.file(&format!("data/{name}"), size.parse().unwrap());
        set_time(&scratch, &format!("data/{name}"), 0);
    }
    write_log(&scratch, &unpacked(&format!("spark-{release}/log.zstd")));
    scratch
}

pub fn scans(scratch: &Scratch) -> Value {
    scratch.run("scans log --format json").json()
}

/// The scan of the folder whose name ends so.
#[track_caller]
pub fn scan_of<'a>(report: &'a Value, name: &str) -> &'a Value {
    let mut scans = report["scans"].as_array().unwrap().iter();
    let found = scans.find(|scan| {
        format!("{}/", scan["path"].as_str().unwrap_or("")).contains(&format!("{name}/"))
    });
    found.unwrap_or_else(|| panic!("no scan of {name} in {report}"))
}

/// The flags that start from the scan of a folder.
pub fn flags_for(scratch: &Scratch, name: &str) -> String {
    format!(
        "--event-log log --scan {}",
        scan_of(&scans(scratch), name)["scan"]
    )
}
