//! Peak memory for a million files with Spark's own names.

use std::path::Path;
use std::time::{Duration, Instant};

use crate::fixtures::{self, Arrivals};
use crate::measure::{peak_megabytes, splitscope, status_megabytes};
use crate::support::terminal::Terminal;

const FILES: u64 = 1_000_000;
const TIME_IN_EACH_PANE: Duration = Duration::from_secs(10);
const BETWEEN_ARRIVALS: Duration = Duration::from_millis(50);

pub fn measure() {
    let text = fixtures::flat(FILES);
    println!(
        "peak memory, plan of 1,000,000 text files: {:.0} MB",
        peak_megabytes(&mut splitscope("plan", &text))
    );
    in_the_explorer("text", &text, &["textFile 1000000 partitions"]);
    let parquet = fixtures::linked_parquet(FILES);
    in_the_explorer("Parquet", &parquet, &[" size ", " rows ", " chunks "]);
}

/// `when_ready` is a line that shows that the first plan is on screen. Its rows come later.
fn in_the_explorer(format: &str, folder: &Path, when_ready: &[&str]) {
    let mut arrivals = Arrivals::to(folder);
    let mut terminal = Terminal::explore(folder, ". --cores 2", 132, 40);
    terminal.sees_line(when_ready);
    terminal.misses("counting rows…").settled();
    for (key, when_answered) in [
        ("1", "┏ [1] Files"),
        ("5", "If compacted"),
        ("7", "left out"),
        ("8", "● now:"),
    ] {
        terminal.press(key).sees(when_answered);
        let start = Instant::now();
        while start.elapsed() < TIME_IN_EACH_PANE {
            arrivals.add();
            std::thread::sleep(BETWEEN_ARRIVALS);
        }
        let peak = status_megabytes(terminal.process(), "VmHWM");
        println!(
            "peak memory, explorer on 1,000,000 {format} files with more arriving, after pane {key}: {peak:.0} MB"
        );
    }
}
