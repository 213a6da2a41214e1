//! A lake of 300 mixed datasets with a million files. The targets: ranked within the time of `du -s` and in 300 MB, with
//! the first rows on screen in a second.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::fixtures::{fill, made};
use crate::measure::{du, median, paired, peak_megabytes, run, seconds, splitscope};
use crate::support::items;
use crate::support::terminal::Terminal;
use crate::{delta, iceberg};

const DELTA_TABLES: u64 = 60;
const ICEBERG_TABLES: u64 = 20;
const FILES_IN_A_TABLE: u64 = 5_000;
const PARTITIONED_DATASETS: u64 = 200;
const PARTITIONS: u64 = 27;
const FILES_IN_A_PARTITION: u64 = 100;
const FLAT_DATASETS: u64 = 20;
const FILES_IN_A_FLAT_DATASET: u64 = 3_000;
const DATASETS: u64 = DELTA_TABLES + ICEBERG_TABLES + PARTITIONED_DATASETS + FLAT_DATASETS;
const FILES: u64 = (DELTA_TABLES + ICEBERG_TABLES) * FILES_IN_A_TABLE
    + PARTITIONED_DATASETS * PARTITIONS * FILES_IN_A_PARTITION
    + FLAT_DATASETS * FILES_IN_A_FLAT_DATASET;

fn json_of(arguments: &str, path: &Path) -> Value {
    serde_json::from_slice(&splitscope(arguments, path).output().unwrap().stdout).unwrap()
}

/// Copies a table's log to each folder, and makes the files that it names there.
fn copy_table(original: &Path, folders: impl Iterator<Item = PathBuf>) {
    let plan = json_of("plan --no-records --format json", original);
    let partitions = items(&plan["plans"][0]["partitions"]).iter();
    let chunks = partitions.flat_map(|partition| items(&partition["chunks"]));
    let paths: Vec<&str> = chunks
        .map(|chunk| chunk["path"].as_str().unwrap())
        .collect();
    for folder in folders {
        fs::create_dir_all(folder.parent().unwrap()).unwrap();
        run(Command::new("cp").arg("-r").arg(original).arg(&folder));
        for path in &paths {
            let path = folder.join(Path::new(path).strip_prefix(original).unwrap());
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            File::create(path).unwrap();
        }
    }
}

fn lake() -> PathBuf {
    made(&format!("lake-{FILES}"), |root| {
        let folders = |kind: &'static str, count| {
            (0..count).map(move |number| root.join(format!("team_{}/{kind}_{number}", number % 10)))
        };
        copy_table(
            &delta::table(FILES_IN_A_TABLE),
            folders("delta", DELTA_TABLES),
        );
        copy_table(
            &iceberg::table(FILES_IN_A_TABLE),
            folders("iceberg", ICEBERG_TABLES),
        );
        for folder in folders("events", PARTITIONED_DATASETS) {
            for day in 0..PARTITIONS {
                let first = day * FILES_IN_A_PARTITION;
                fill(
                    &folder.join(format!("day={day}")),
                    first..first + FILES_IN_A_PARTITION,
                );
            }
        }
        for folder in folders("exports", FLAT_DATASETS) {
            fill(&folder, 0..FILES_IN_A_FLAT_DATASET);
        }
    })
}

pub fn measure() {
    let folder = lake();
    let report = json_of("plan --format json", &folder);
    assert_eq!(items(&report["datasets"]).len() as u64, DATASETS);
    assert_eq!(report["files"], FILES);

    let name = format!("a lake of {DATASETS} datasets and {FILES} files");
    paired(
        &format!("plan, {name}"),
        "du -s",
        || run(&mut splitscope("plan", &folder)),
        || du(&folder),
    );
    let megabytes = peak_megabytes(&mut splitscope("plan", &folder));
    println!("peak memory, {name}: {megabytes:.0} MB");
    let first_rows = |_| {
        let mut terminal = None;
        seconds(|| {
            _ = terminal
                .insert(Terminal::explore(&folder, ".", 132, 40))
                .sees("team_");
        })
    };
    let time = median((0..5).map(first_rows).collect());
    println!("the first rows on screen, {name}: {:.0} ms", 1e3 * time);
}
