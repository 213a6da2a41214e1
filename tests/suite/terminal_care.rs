//! The terminal is given back as it was, and names cannot act on it.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Command;

use portable_pty::{CommandBuilder, PtySize, native_pty_system};
use rustix::process::Signal;

use crate::support::terminal::Terminal;
use crate::support::{BINARY, Scratch, send_signal, wait_for, words};

fn demo() -> Terminal {
    let mut terminal = Terminal::explore(&std::env::temp_dir(), "--demo", 80, 24);
    terminal.sees("textFile");
    assert!(terminal.is_raw() && terminal.screen().alternate_screen());
    terminal
}

#[track_caller]
fn assert_restored(terminal: &mut Terminal) {
    let is_plain = |screen: &vt100::Screen| {
        !screen.alternate_screen()
            && !screen.hide_cursor()
            && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
    };
    terminal.until("the plain screen", is_plain);
}

#[test]
fn keys_and_signals_end_it_cleanly() {
    for keys in ["q", "\x03", "/typing\x03"] {
        let mut terminal = demo();
        assert_eq!(terminal.press(keys).status(), 0);
        assert_restored(terminal.sees("splitscope plan --demo"));
        assert!(!terminal.is_raw());
    }
    for (signal, status) in [(Signal::TERM, 143), (Signal::HUP, 129), (Signal::INT, 130)] {
        let mut terminal = demo();
        send_signal(terminal.process(), signal);
        assert_eq!(terminal.status(), status);
        assert_restored(&mut terminal);
        assert!(!terminal.is_raw());
    }
}

/// As under `setsid -w` or `su -c`, where the terminal is not the program's own, and sends it no SIGHUP.
#[test]
fn it_ends_when_its_terminal_closes_without_a_signal() {
    let pair = native_pty_system().openpty(PtySize::default()).unwrap();
    let mut command = CommandBuilder::new(BINARY);
    command.arg("--demo");
    command.set_controlling_tty(false);
    let mut child = pair.slave.spawn_command(command).unwrap();
    drop(pair.slave);
    let mut reader = pair.master.try_clone_reader().unwrap();
    let mut emulator = vt100::Parser::default();
    let mut buffer = [0; 4096];
    while !emulator.screen().contents().contains("partitions") {
        let length = reader.read(&mut buffer).unwrap();
        assert!(length > 0, "{}", emulator.screen().contents());
        emulator.process(&buffer[..length]);
    }
    drop(reader);
    drop(pair.master);
    let Some(status) = wait_for(|| child.try_wait().unwrap()) else {
        send_signal(child.process_id().unwrap(), Signal::KILL);
        panic!("it does not end");
    };
    assert_eq!(status.exit_code(), 129);
}

#[test]
fn control_z_suspends_and_the_shell_resumes() {
    let mut terminal = Terminal::start(&std::env::temp_dir(), words("bash --norc -i"), 80, 24);
    terminal
        .press(&format!("'{BINARY}' --demo --cores 2 --min-partitions 2\r"))
        .sees("minPartitions [2]")
        .press("\x1a")
        .sees("Stopped");
    assert_restored(&mut terminal);
    terminal
        .press("fg\r")
        .sees("minPartitions [2]")
        .press("+")
        .sees("minPartitions [3]")
        .press("q")
        .sees("--min-partitions 3");
}

#[test]
fn a_listing_that_never_ends_can_be_quit() {
    let scratch = Scratch::new();
    let made = Command::new("mkfifo").arg(scratch.path("pipe")).status();
    assert!(made.unwrap().success());
    let mut terminal = Terminal::explore(&scratch.path(""), "--listing pipe", 80, 24);
    terminal.sees("0 names so far");
    let mut pipe = File::create(scratch.path("pipe")).unwrap();
    // The format is told from the first 64 KiB.
    for name in 0..2_000 {
        writeln!(pipe, "2024-03-07 08:05:03          1 {name:04}").unwrap();
    }
    assert_eq!(terminal.sees("2,000 names so far").press("q").status(), 0);
}

#[test]
fn a_malformed_listing_ends_it_with_the_cause() {
    let mut terminal = Terminal::explore(
        &crate::project_file("tests/listings"),
        "--listing fsck-cut-off.txt",
        200,
        24,
    );
    assert_eq!(terminal.status(), 2);
    assert_restored(terminal.sees("line 20"));
}

#[test]
fn no_color_leaves_bold_and_reverse() {
    let mut terminal = Terminal::start(
        &std::env::temp_dir(),
        ["env", "NO_COLOR=1", BINARY, "--demo"]
            .map(str::to_owned)
            .to_vec(),
        120,
        30,
    );
    let screen = terminal.sees("q quit").sees("P0").screen();
    let mut cells = vec![];
    for row in 0..30 {
        cells.extend((0..120).filter_map(|column| screen.cell(row, column)));
    }
    assert!(
        cells
            .iter()
            .all(|cell| cell.fgcolor() == vt100::Color::Default)
    );
    assert!(cells.iter().any(|cell| cell.inverse()) && cells.iter().any(|cell| cell.bold()));
}

#[test]
fn names_and_contents_cannot_act_on_the_terminal() {
    let scratch = Scratch::new();
    scratch.write("data/\x1b]0;x\x07\u{202e}\n:", "\x1b]0;x\x07\n");
    let mut terminal = Terminal::explore(
        &scratch.path(""),
        "data --records --min-partitions 1",
        160,
        50,
    );
    terminal
        .sees(r"Chunks: \u{1b}]0;x\u{7}\u{202e}\n:")
        .sees(r"first │ \u{1b}]0;x")
        .sees("will fail the job");
    assert!(!terminal.output().contains("\x1b]0;") && !terminal.output().contains('\u{202e}'));
}

#[test]
fn any_key_at_any_size_leaves_it_standing() {
    let mut terminal = demo();
    for (columns, rows) in [
        (2, 2),
        (59, 24),
        (60, 16),
        (61, 17),
        (80, 24),
        (100, 24),
        (101, 50),
        (250, 80),
    ] {
        terminal.resize(columns, rows);
        for keys in [
            "1G", "2", "3j", "4L", "5sw", "6j", "7jk", "8p", "a7\r", "y", "?", "?rn", "R+p",
        ] {
            terminal.press(keys);
            std::thread::sleep(std::time::Duration::from_millis(15));
        }
    }
    terminal
        .resize(40, 10)
        .sees("too small")
        .resize(80, 24)
        .sees("wholeTextFiles");
    assert_eq!(terminal.press("q").status(), 0);
}
