//! The README's picture is the real program's screen at each of the demo's steps.
//! `UPDATE_PICTURE=1 cargo test picture` draws it again.

mod film;
mod frame;

use crate::support::terminal::Terminal;

const COLUMNS: u16 = 100;
const ROWS: u16 = 27;
const STEPS: usize = 12;
/// The step that a viewer without animation shows.
const STILL_STEP: usize = 4;
const HOME: &str = "\x1b[H";
const DOWN: &str = "\x1b[B";

#[test]
fn the_picture_is_current() {
    let mut terminal = Terminal::explore(
        &std::env::temp_dir(),
        "--demo --cores 2 --min-partitions 4 --api wholeTextFiles --theme dark",
        COLUMNS,
        ROWS,
    );
    terminal.sees("A partition is full at").press(HOME);
    terminal.sees("Spark reads 13 files").settled();
    let mut screens = vec![terminal.screen()];
    for step in 1..=STEPS {
        let title = format!("step {step} of {STEPS}");
        terminal.press(DOWN).sees(&title).settled();
        screens.push(terminal.screen());
    }

    let drawn = film::svg(&screens, STILL_STEP);
    let path = crate::project_file("assets/explorer.svg");
    if std::env::var_os("UPDATE_PICTURE").is_some() {
        std::fs::write(&path, &drawn).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == drawn,
        "the screen has changed: run UPDATE_PICTURE=1 cargo test picture"
    );
}
