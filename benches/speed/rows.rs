//! Rows from Parquet footers: the time to read them, the time to use them again, and the memory to keep them.

use serde_json::Value;

use crate::fixtures;
use crate::measure::{du, paired, peak_megabytes, run, seconds, splitscope};
use crate::python::parquet_files;
use crate::support::terminal::{Terminal, text_of};

const PLAN: &str = "plan --api read.parquet --cores 2";
const FILES: u64 = 20_000;
const MANY_FILES: u64 = 1_000_000;
/// The head of pane 4 once the rows are known.
const HAS_ROWS: [&str; 3] = [" size ", " rows ", " chunks "];

pub fn measure() {
    against_duckdb();
    plus();
    memory();
}

fn against_duckdb() {
    let folder = fixtures::linked_parquet(FILES);
    let mut as_json = splitscope(&format!("{PLAN} --format json"), &folder);
    let report: Value = serde_json::from_slice(&as_json.output().unwrap().stdout).unwrap();
    assert!(report["plans"][0]["partitions"][0]["records"].is_u64());
    paired(
        "plan with rows, 20,000 Parquet files",
        "DuckDB's parquet_file_metadata",
        || run(&mut splitscope(PLAN, &folder)),
        || {
            parquet_files("time", &folder, FILES)
                .trim()
                .parse()
                .unwrap()
        },
    );
}

/// The count in the headline, if that plan's rows are on the screen too.
fn partitions_with_rows(screen: &vt100::Screen) -> Option<u64> {
    let text = text_of(screen);
    let is_head = |line: &str| HAS_ROWS.iter().all(|word| line.contains(word));
    if !text.lines().any(is_head) {
        return None;
    }
    let (_, rest) = text.split_once("read.parquet ")?;
    rest.split_whitespace()
        .next()?
        .replace(',', "")
        .parse()
        .ok()
}

fn plus() {
    let folder = fixtures::linked_parquet(MANY_FILES);
    let mut terminal = Terminal::explore(&folder, ". --api read.parquet --cores 2", 132, 40);
    terminal.sees_line(&HAS_ROWS).settled();
    let plus = || {
        let before = partitions_with_rows(&terminal.screen()).unwrap();
        seconds(|| {
            terminal.press("+").until("a new plan with rows", |screen| {
                partitions_with_rows(screen).is_some_and(|count| count != before)
            });
        })
    };
    paired(
        "+ to the new plan and its rows on screen, 1,000,000 Parquet files",
        "du -s",
        plus,
        || du(&folder),
    );
}

fn memory() {
    const GROUPED_FILES: u64 = 2000;
    const GROUPS: u64 = 1000;
    let peak = |groups| {
        let folder = fixtures::grouped_parquet(GROUPED_FILES, groups);
        1e6 * peak_megabytes(&mut splitscope(PLAN, &folder))
    };
    let for_a_group = (peak(GROUPS) - peak(1)) / (GROUPED_FILES * (GROUPS - 1)) as f64;
    println!("memory for each further row group: {for_a_group:.1} bytes");

    let folder = fixtures::linked_parquet(MANY_FILES);
    let with_rows = peak_megabytes(&mut splitscope(PLAN, &folder));
    let without = peak_megabytes(&mut splitscope(&format!("{PLAN} --no-records"), &folder));
    println!(
        "peak memory, plan of 1,000,000 Parquet files: {with_rows:.0} MB with rows, {without:.0} MB without"
    );
}
