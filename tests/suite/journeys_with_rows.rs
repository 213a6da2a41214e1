//! Rows and the where clause in the explorer, against the real program on real folders.

use crate::support::columnar::{group, write_encrypted_parquet, write_parquet};
use crate::support::terminal::Terminal;
use crate::support::{MIB, Scratch};

const CLEAR_LINE: &str = "\x15";

fn explore(scratch: &Scratch, arguments: &str) -> Terminal {
    let arguments =
        format!("data --cores 2 --conf spark.sql.files.maxPartitionBytes=32m {arguments}");
    let mut terminal = Terminal::explore(&scratch.path(""), &arguments, 99, 28);
    terminal.sees("▶ ");
    terminal
}

/// Three chunks. The middle of the only row group, at 45 MiB, lies in the second.
fn one_large_row_group() -> Scratch {
    let scratch = Scratch::new();
    write_parquet(scratch.path("data/big.parquet"), &[group(90 * MIB, 4000)]);
    scratch
}

/// Each day's file has a hundred rows for each day of the month so far.
fn three_days() -> Scratch {
    let scratch = Scratch::new();
    for day in 1..=3 {
        let path = scratch.path(&format!("data/day={day}/a.parquet"));
        write_parquet(path, &[group(MIB, 100 * day)]);
    }
    scratch
}

fn column_of(terminal: &Terminal, text: &str) -> usize {
    let screen = terminal.text();
    let (before, _) = screen
        .lines()
        .find_map(|line| line.split_once(text))
        .unwrap();
    before.chars().count()
}

#[test]
fn rows_are_the_bars_and_the_timeline() {
    let scratch = one_large_row_group();
    explore(&scratch, "")
        .sees("3 partitions (2 empty)")
        .press("4")
        .sees("4,000 rows · 2 of 3 tasks empty")
        .sees_line(&["P0", "32 MiB", " 0  empty"])
        .sees_line(&["P1", "32 MiB", "4,000  ████"])
        .press("z")
        .sees("An estimate from rows.")
        .sees("P1 runs alone for the last 100%");
}

#[test]
fn the_deciding_byte_is_drawn_under_the_chunk_that_holds_it() {
    let scratch = Scratch::new();
    // The middle lies 4 bytes into the second chunk, far less than a column.
    write_parquet(scratch.path("data/a.parquet"), &[group(64 * MIB, 4000)]);
    let mut terminal = explore(&scratch, "");
    terminal
        .press("2")
        .sees_line(&["row groups", "4,000 rows → P1"])
        .sees("P0 32 MiB, no rows")
        .sees("holds its middle byte")
        .settled();
    assert_eq!(column_of(&terminal, "▲"), column_of(&terminal, "┤├") + 1);
}

#[test]
fn rows_do_not_vanish_when_a_setting_turns_or_a_file_arrives() {
    let scratch = one_large_row_group();
    let mut terminal = explore(&scratch, "");
    terminal.press("4").sees("2 of 3 tasks empty").settled();
    let drawn_before = terminal.output().len();
    terminal.press("-").sees("4,000 rows · 5 of 6 tasks empty");
    write_parquet(scratch.path("new.parquet"), &[group(MIB, 500)]);
    scratch.rename("new.parquet", "data/new.parquet");
    terminal.sees("4,500 rows");
    assert!(!terminal.output()[drawn_before..].contains("counting"));
}

#[test]
fn no_evenness_is_claimed_until_the_rows_are_known() {
    let scratch = one_large_row_group();
    explore(&scratch, "--no-records")
        .press("4z")
        .sees("skew unknown")
        .misses("█")
        .misses("Cores are")
        .press("L")
        .sees("2 of 3 tasks empty")
        .press("L")
        .sees("skew unknown");
}

#[test]
fn an_encrypted_footer_leaves_the_rows_unknown() {
    let scratch = Scratch::new();
    write_encrypted_parquet(scratch.path("data/a.parquet"), 90 * MIB);
    explore(&scratch, "")
        .press("2")
        .sees_line(&["This file's rows are unknown", "encrypted"])
        .press("4")
        .sees_line(&["P0", "32 MiB", "unknown"])
        .misses("█");
}

#[test]
fn a_key_counts_the_rows_of_csv() {
    let scratch = Scratch::new();
    scratch.write("data/a.csv", "name\nAda\n\nGrace\n");
    explore(&scratch, "--api read.csv --option header=true")
        .press("4")
        .sees("L count rows")
        .press("L")
        .sees("max 2 rows")
        .sees("▶ read.csv");
}

#[test]
fn a_clause_prunes_folders_until_it_is_cleared() {
    let scratch = three_days();
    let mut terminal = explore(&scratch, "");
    terminal
        .press("Wday >= 2\r")
        .sees("where day >= 2  reads 2 of 3 folders")
        .sees_line(&["day=1/a.parquet", "pruned"])
        .press("4")
        .sees("500 rows")
        .misses("at most");
    terminal
        .press("W AND id < 7\r")
        .sees("at most 500 rows")
        .sees("rows at most");
    terminal
        .press(&format!("W{CLEAR_LINE}\r"))
        .sees("600 rows")
        .misses("of 3 folders");
    terminal.press("Wday = 3\rq").sees("--where 'day = 3'");
}

#[test]
fn a_clause_that_cannot_be_read_stays_in_the_prompt() {
    let scratch = three_days();
    explore(&scratch, "")
        .press("Wday >=\r")
        .sees("Cannot read the clause")
        .sees("where: day >=")
        .press(" 3\r")
        .sees("reads 1 of 3 folders");
}

#[test]
fn a_pasted_clause_keeps_its_length_and_its_word_ends() {
    let scratch = three_days();
    let clause = format!("day > 1\nAND day IN ({}3)", "9, ".repeat(100));
    explore(&scratch, "")
        .press(&format!("W\x1b[200~{clause}\x1b[201~\r"))
        .sees("reads 1 of 3 folders");
}

#[test]
fn an_rdd_reader_says_that_it_takes_no_clause() {
    let scratch = Scratch::with(&[("a.log", MIB)]);
    explore(&scratch, "--api textFile")
        .press("Wvalue = 'x'\r")
        .sees("textFile not planned")
        .sees("not for RDD readers")
        .sees("W edits");
}
