//! Snapshots of each layout and pane. `INSTA_UPDATE=always cargo test` renews them.

use crate::support::terminal::Terminal;

fn demo(columns: u16, rows: u16) -> Terminal {
    let mut terminal = Terminal::explore(
        &std::env::temp_dir(),
        "--demo --cores 2 --min-partitions 4 --api wholeTextFiles",
        columns,
        rows,
    );
    terminal.sees("wholeTextFiles 4 partitions");
    terminal
}

#[test]
fn tabs_at_80_by_24() {
    let mut terminal = demo(80, 24);
    for (keys, name, sign) in [
        ("1", "files", "goes to"),
        ("2", "chunks", "never cuts"),
        ("3", "allocation", "handed back"),
        ("4", "partitions", "Asked for"),
        ("5", "small_files", "If compacted"),
        ("6", "findings", "warning"),
        ("7", "readers", "read.orc"),
        ("8pa3\r", "tune", "A applies it"),
        ("y", "snippet", "SparkSession"),
        ("?", "help", "Step the selected"),
    ] {
        insta::assert_snapshot!(
            format!("80x24_{name}"),
            terminal.press(keys).sees(sign).misses("Sweeping").settled()
        );
    }
}

#[test]
fn each_layout() {
    for (columns, rows, sign) in [
        (50, 10, "too small"),
        (60, 16, "goes to"),
        (100, 24, "Asked for"),
        (132, 36, "Asked for"),
        (160, 50, "If compacted"),
    ] {
        insta::assert_snapshot!(
            format!("{columns}x{rows}"),
            demo(columns, rows).sees(sign).settled()
        );
    }
}
