//! Measures the real binary, as ratios to a peer in the same run. `docs/performance.md` has the method.
//!
//! `cargo bench` runs everything but the comparisons with Spark; `cargo bench -- NAME…` runs the named parts.

mod arrival;
mod catalog;
mod clauses;
mod commands;
mod delta;
mod event_log;
mod fixtures;
mod iceberg;
mod lake;
mod measure;
mod memory;
mod python;
mod rows;
mod spark;
mod steps;
mod stores;
#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../../tests/support/mod.rs"]
mod support;

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use fixtures::{flat, tree};
use measure::{cpu_seconds, du, paired, peak_megabytes, run, seconds, splitscope};
use strum::{EnumString, VariantArray};
use support::terminal::Terminal;

/// The readers are named, since for key=value folders the default is another.
const PLAN_TREE: &str = "plan --recursive --api textFile --api wholeTextFiles";

#[derive(Clone, Copy, PartialEq, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase")]
enum Part {
    Plan,
    Memory,
    Arrival,
    Keys,
    Scaling,
    Advice,
    Records,
    Rows,
    Clauses,
    Delta,
    Iceberg,
    Commands,
    Lake,
    EventLog,
    Steps,
    Listing,
    /// After every part that measures memory: its mock grows this process, whose peak a child inherits.
    Stores,
    Idle,
    Spark,
    Catalog,
}

fn main() {
    // Cargo adds `--bench`.
    let names = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'));
    let mut parts: Vec<Part> = names.map(|name| name.parse().expect(&name)).collect();
    if parts.is_empty() {
        parts = Part::VARIANTS.to_vec();
        parts.retain(|&part| !matches!(part, Part::Spark | Part::Catalog));
    }
    for part in parts {
        match part {
            Part::Plan => plan(),
            Part::Memory => memory::measure(),
            Part::Arrival => arrival::measure(),
            Part::Keys => keys(),
            Part::Scaling => scaling(),
            Part::Advice => advice(),
            Part::Records => records(),
            Part::Rows => rows::measure(),
            Part::Clauses => clauses::measure(),
            Part::Delta => delta::measure(),
            Part::Iceberg => iceberg::measure(),
            Part::Commands => commands::measure(),
            Part::Lake => lake::measure(),
            Part::EventLog => event_log::measure(),
            Part::Steps => steps::measure(),
            Part::Stores => stores::measure(),
            Part::Listing => listing(),
            Part::Idle => idle(),
            Part::Spark => spark::measure(),
            Part::Catalog => catalog::measure(),
        }
    }
}

fn explore(folder: &Path, files: usize) -> Terminal {
    let mut terminal = Terminal::explore(folder, ". --cores 2", 132, 40);
    terminal
        .sees(&format!("textFile {files} partitions"))
        .settled();
    terminal
}

fn plan() {
    for (name, folder) in [
        ("1,000,000 files in one folder", flat(1_000_000)),
        ("200,000 files in a tree", tree(200_000)),
    ] {
        paired(
            &format!("plan, {name}"),
            "du -s",
            || run(&mut splitscope(PLAN_TREE, &folder)),
            || du(&folder),
        );
    }
}

fn keys() {
    let folder = flat(1_000_000);
    let mut large = explore(&folder, 1_000_000);
    let mut small = explore(&flat(100), 100);
    let mut counts = 3..;
    let plus = || {
        let headline = format!("wholeTextFiles {} partitions", counts.next().unwrap());
        seconds(|| large.press("+").sees(&headline))
    };
    paired(
        "+ to the new plan on screen, 1,000,000 files",
        "du -s",
        plus,
        || du(&folder),
    );
    // Moving to another pane plans nothing, so each key costs one frame.
    let frames = |terminal: &mut Terminal| {
        seconds(|| {
            for _ in 0..50 {
                terminal.press("2").sees("┏ [2] Chunks");
                terminal.press("1").sees("┏ [1] Files");
            }
        })
    };
    paired(
        "100 frames, 1,000,000 files",
        "100 files",
        || frames(&mut large),
        || frames(&mut small),
    );
}

fn scaling() {
    let large = flat(1_000_000);
    let small = flat(100_000);
    for (place, arguments) in [
        ("locally", "plan"),
        (
            "on 1,000 simulated nodes",
            "plan --nodes 1000 --racks 25 --min-partitions 5000",
        ),
    ] {
        paired(
            &format!("ten times the files, {place}"),
            "100,000 files",
            || run(&mut splitscope(arguments, &large)),
            || run(&mut splitscope(arguments, &small)),
        );
        let more = peak_megabytes(&mut splitscope(arguments, &large));
        let less = peak_megabytes(&mut splitscope(arguments, &small));
        println!(
            "ten times the files, {place}: {:.1} × the memory ({more:.0} MB against {less:.0} MB)",
            more / less
        );
    }
}

fn advice() {
    let folder = flat(100_000);
    for target in [
        "--api textFile --partitions 150000",
        "--api wholeTextFiles --partitions 777",
        "--api wholeTextFiles --partitions 777 --nodes 100 --racks 5",
        "--api binaryFiles --size 100m",
        "--api combineText --partitions 777",
        "--api read.json --partitions 777",
        "--api read.json --size 100m",
    ] {
        paired(
            &format!("tune {target}"),
            "plan",
            || run(&mut splitscope(&format!("tune {target}"), &folder)),
            || run(&mut splitscope("plan", &folder)),
        );
    }
}

fn records() {
    let file = fixtures::lines();
    paired(
        "plan --records, 1 GB of lines",
        "wc -l",
        || run(&mut splitscope("plan --records", &file)),
        || run(Command::new("wc").arg("-l").arg(&file)),
    );
}

fn listing() {
    let large = fixtures::fsck(1_000_000);
    let small = fixtures::fsck(100_000);
    let load = |file| splitscope(&format!("{PLAN_TREE} --listing"), file);
    paired(
        "an fsck listing of 1,000,000 files",
        "100,000 files",
        || run(&mut load(&large)),
        || run(&mut load(&small)),
    );
    println!(
        "peak memory, an fsck listing of 1,000,000 files: {:.0} MB",
        peak_megabytes(&mut load(&large))
    );
}

fn idle() {
    let terminal = explore(&flat(100_000), 100_000);
    let before = cpu_seconds(terminal.process());
    let start = Instant::now();
    // Long enough for two sweeps.
    std::thread::sleep(Duration::from_secs(125));
    println!(
        "idle, 100,000 files: {:.2}% of a core",
        100.0 * (cpu_seconds(terminal.process()) - before) / start.elapsed().as_secs_f64()
    );
}
