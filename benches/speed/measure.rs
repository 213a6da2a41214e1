//! Clocks and gauges. Those that read `/proc` need Linux.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

const PAIRS: usize = 9;
const PAIRS_IF_SLOW: usize = 3;
const SLOW_PAIR_SECONDS: f64 = 4.0;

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

/// The seconds that a command takes.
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
    let is_slow = own() + peer() > SLOW_PAIR_SECONDS;
    let pairs = if is_slow { PAIRS_IF_SLOW } else { PAIRS };
    let mut own_times = vec![];
    let mut peer_times = vec![];
    let mut ratios = vec![];
    for _ in 0..pairs {
        let own_time = own();
        let peer_time = peer();
        own_times.push(own_time);
        peer_times.push(peer_time);
        ratios.push(own_time / peer_time);
    }
    println!(
        "{name}: {:.3} × {peer_name} ({:.0} ms against {:.0} ms)",
        median(ratios),
        1e3 * median(own_times),
        1e3 * median(peer_times)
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
    let kibibytes: f64 = line.split_whitespace().nth(1).unwrap().parse().unwrap();
    kibibytes * 1024.0 / 1e6
}

pub fn cpu_seconds(process: u32) -> f64 {
    const TICKS_A_SECOND: f64 = 100.0;
    const USER_TIME: usize = 13;
    const SYSTEM_TIME: usize = 14;
    let stat = std::fs::read_to_string(format!("/proc/{process}/stat")).unwrap();
    let fields: Vec<&str> = stat.split_whitespace().collect();
    let ticks = |field: usize| fields[field].parse::<f64>().unwrap();
    (ticks(USER_TIME) + ticks(SYSTEM_TIME)) / TICKS_A_SECOND
}
