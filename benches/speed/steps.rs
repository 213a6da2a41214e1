//! From a key in pane 3 to the frame that shows the step, on a million files and 1,000 simulated nodes.

use crate::fixtures::flat;
use crate::measure::{median, seconds};
use crate::support::terminal::{DOWN, Terminal, text_of};

const ARGUMENTS: &str =
    ". --cores 2 --nodes 1000 --racks 25 --api wholeTextFiles --min-partitions 5000";
const HOME: &str = "\x1b[H";
const END: &str = "\x1b[F";

/// From "step 4 of 12" in the title of pane 3. `None` before the first step.
fn step_shown(screen: &vt100::Screen) -> Option<u64> {
    let text = text_of(screen);
    let (_, title) = text.split_once("┏ [3] Allocation")?;
    let (_, rest) = title.lines().next()?.split_once("step ")?;
    let (number, _) = rest.split_once(" of ")?;
    number.replace(',', "").parse().ok()
}

fn time_step(terminal: &mut Terminal, key: &str) -> f64 {
    let before = step_shown(&terminal.screen());
    seconds(|| {
        terminal
            .press(key)
            .until("another step", |screen| step_shown(screen) != before);
    })
}

fn report(key: &str, times: Vec<f64>) {
    let slowest = times.iter().copied().fold(0.0, f64::max);
    println!(
        "{key} in pane 3 to its frame, 1,000,000 files on 1,000 nodes: {:.1} ms, at most {:.1} ms",
        1e3 * median(times),
        1e3 * slowest
    );
}

pub fn measure() {
    let mut terminal = Terminal::explore(&flat(1_000_000), ARGUMENTS, 132, 40);
    terminal
        .sees_line(&["wholeTextFiles", " partitions"])
        .settled();
    terminal.press("3").sees("┏ [3] Allocation");
    terminal.press(HOME).settled();
    let downs = (0..50).map(|_| time_step(&mut terminal, DOWN)).collect();
    report("Down", downs);
    let mut ends = vec![];
    for _ in 0..9 {
        ends.push(time_step(&mut terminal, END));
        time_step(&mut terminal, HOME);
    }
    report("End", ends);
}
