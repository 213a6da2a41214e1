//! One cause is read once, wherever the two streams lead.

use std::fs::{self, File};

use crate::support::Scratch;

const MISSING: &str = "the input path does not exist";
/// Calls on [`files`], each with its status and its cause.
const CALLS: [(&str, i32, &str); 7] = [
    ("plan nowhere --api textFile,read.text", 1, MISSING),
    ("plan nowhere --api all", 1, MISSING),
    ("plan nowhere --api all --show log", 1, MISSING),
    ("tune nowhere --api textFile", 1, MISSING),
    ("plan data --api textFile", 1, "colon"),
    ("tune data --api textFile", 1, "colon"),
    (
        "plan data --api read.text --max-small-files 0",
        3,
        "is exceeded",
    ),
];

fn files() -> Scratch {
    Scratch::with(&[("10:30.txt", 100)])
}

/// A missing folder is told by the listing, since a wrong local path is a wrong call.
fn with_input(call: &str) -> String {
    call.replace("nowhere", "nowhere --demo")
}

fn lines_with(cause: &str, text: &str) -> usize {
    text.lines().filter(|line| line.contains(cause)).count()
}

#[test]
fn joined_streams_show_a_cause_once() {
    let scratch = files();
    for (call, status, cause) in CALLS {
        for format in ["text", "markdown"] {
            let log = File::create(scratch.path("log")).unwrap();
            let mut command = scratch.command(&format!("{} --format {format}", with_input(call)));
            command.stdout(log.try_clone().unwrap()).stderr(log);
            assert_eq!(command.status().unwrap().code(), Some(status), "{call}");
            let log = fs::read_to_string(scratch.path("log")).unwrap();
            assert_eq!(lines_with(cause, &log), 1, "{call}: {log}");
        }
    }
}

#[test]
fn standard_error_alone_has_each_cause_once() {
    let scratch = files();
    for (call, status, cause) in CALLS {
        for format in ["text", "markdown", "json"] {
            let run = scratch.run(&format!("{} --format {format}", with_input(call)));
            run.fails(status, cause);
            assert_eq!(lines_with(cause, &run.stderr), 1, "{call}: {run:?}");
        }
    }
    let run = scratch.run(&with_input(CALLS[0].0));
    run.fails(1, "(also read.text)");
    run.prints("read.text fails\n  For the same reason as textFile.");
}
