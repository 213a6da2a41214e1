//! Clocks and gauges. Those that read `/proc` need Linux.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

const PAIRS: usize = 9;

pub fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

pub fn splitscope(arguments: &str, path: &Path) -> Command {
    let mut command = Command::new(crate::support::BINARY);
    command.args(arguments.split(' ')).arg(path);
    command
}

pub fn run(command: &mut Command) -> f64 {
    seconds(|| assert!(command.stdout(Stdio::null()).status().unwrap().success()))
}

pub fn du(folder: &Path) -> f64 {
    run(Command::new("du").arg("-s").arg(folder))
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Runs the two in turn, after one pair that warms the cache, and prints the median of the pairs' ratios.
pub fn paired(
    name: &str,
    peer_name: &str,
    mut own: impl FnMut() -> f64,
    mut peer: impl FnMut() -> f64,
) {
    let pairs: Vec<(f64, f64)> = (0..=PAIRS).map(|_| (own(), peer())).collect();
    let of = |pick: fn(&(f64, f64)) -> f64| median(pairs[1..].iter().map(pick).collect());
    println!(
        "{name}: {:.3} × {peer_name} ({:.0} ms against {:.0} ms)",
        of(|(own, peer)| own / peer),
        1e3 * of(|pair| pair.0),
        1e3 * of(|pair| pair.1)
    );
}

pub fn peak_megabytes(command: &mut Command) -> f64 {
    let used = command
        .stdout(Stdio::null())
        .spawn()
        .and_then(|mut child| child.wait4())
        .unwrap();
    assert!(used.status.success());
    used.rusage.maxrss as f64 / 1e6
}

pub fn status_megabytes(process: u32, field: &str) -> f64 {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let line = status.lines().find(|line| line.starts_with(field)).unwrap();
    line.split_whitespace()
        .nth(1)
        .unwrap()
        .parse::<f64>()
        .unwrap()
        * 1024.0
        / 1e6
}

pub fn cpu_seconds(process: u32) -> f64 {
    const TICKS_A_SECOND: f64 = 100.0;
    let stat = std::fs::read_to_string(format!("/proc/{process}/stat")).unwrap();
    stat.split_whitespace()
        .skip(13)
        .take(2)
        .map(|ticks| ticks.parse::<f64>().unwrap())
        .sum::<f64>()
        / TICKS_A_SECOND
}
