//! The time from a new file to the screen, among a million files.

use std::path::Path;
use std::time::Duration;

use splitscope::support::text::grouped;

use crate::fixtures::{self, Arrivals};
use crate::measure::{du, paired, seconds};
use crate::support::terminal::Terminal;

const FILES: u64 = 1_000_000;
/// Long enough for a pane's jobs to end, so that they do not slow `du`.
const TIME_TO_REST: Duration = Duration::from_secs(3);

pub fn measure() {
    let text = fixtures::flat(FILES);
    in_each_pane("text", &text, &["textFile 1000000 partitions"], 2_000_000);
    let parquet = fixtures::linked_parquet(FILES);
    in_each_pane(
        "Parquet",
        &parquet,
        &[" size ", " rows ", " chunks "],
        100_000,
    );
}

/// `when_ready` is a line that shows that the first plan is on screen. Its rows come later.
/// `target` is a count of partitions for which there is advice.
fn in_each_pane(format: &str, folder: &Path, when_ready: &[&str], target: u64) {
    let mut arrivals = Arrivals::to(folder);
    let mut terminal = Terminal::explore(folder, ". --cores 2", 132, 40);
    terminal.sees_line(when_ready);
    terminal.misses("counting rows…").settled();
    for (state, keys, when_answered) in [
        ("idle", "1", "┏ [1] Files"),
        ("pane 5 at work", "5", "If compacted"),
        ("pane 7 at work", "7", "left out"),
        ("pane 8 at work", "8", "● now:"),
        ("advice at work", &format!("a{target}\r"), "A applies"),
    ] {
        terminal.press(keys).sees(when_answered);
        let arrive = || {
            // The first file starts the pane's job again, and the second comes while that runs.
            add_and_wait(&mut arrivals, &mut terminal);
            let took = seconds(|| add_and_wait(&mut arrivals, &mut terminal));
            std::thread::sleep(TIME_TO_REST);
            took
        };
        paired(
            &format!("a new file to the screen, 1,000,000 {format} files, {state}"),
            "du -s",
            arrive,
            || du(folder),
        );
    }
}

fn add_and_wait(arrivals: &mut Arrivals, terminal: &mut Terminal) {
    arrivals.add();
    terminal.sees(&format!("{} files", grouped(FILES + arrivals.count)));
}
