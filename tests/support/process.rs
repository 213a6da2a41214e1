//! Runs the binary, signals it and waits for it.

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_splitscope");

/// How long to wait for what should come at once. Tests share the machine, and must not measure it.
pub const PATIENCE: Duration = Duration::from_secs(30);

/// Splits as a shell would. `$SPLIT` and `$INPUT` stand for Hadoop's long prefixes.
pub fn words(arguments: &str) -> Vec<String> {
    let input = "spark.hadoop.mapreduce.input.fileinputformat.";
    let spelled_out = arguments
        .replace("$SPLIT", &format!("{input}split."))
        .replace("$INPUT", &format!("{input}input."));
    shlex::split(&spelled_out).unwrap()
}

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command, input: &[u8]) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // A program that refuses its input early closes the pipe.
        let _ = child.stdin.take().unwrap().write_all(input);
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    /// Asserts the status, and that the error output names the cause.
    #[track_caller]
    pub fn fails(&self, status: i32, cause: &str) {
        assert!(
            self.status == status && self.stderr.contains(cause),
            "expected {status} and \"{cause}\": {self:?}"
        );
    }

    #[track_caller]
    pub fn prints(&self, text: &str) -> &Self {
        assert!(
            self.stdout.contains(text),
            "expected \"{text}\" in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }
}

pub fn send_signal(process: u32, signal: Signal) {
    kill_process(Pid::from_raw(process as i32).unwrap(), signal).unwrap();
}

/// Asks until there is an answer. `None` if none comes in a long time.
pub fn wait_for<T>(mut ask: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    while start.elapsed() < PATIENCE {
        if let Some(answer) = ask() {
            return Some(answer);
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    None
}
