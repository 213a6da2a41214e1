//! A running Spark as a peer, and the plan of a large folder against it.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::fixtures::flat;
use crate::measure::{median, paired, run, splitscope};

pub fn in_kit(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/conformance")
        .join(name)
}

/// A program of the kit's, which ends with its standard input.
pub struct Running {
    child: Child,
    output: BufReader<ChildStdout>,
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        Self { child, output }
    }

    /// `settings` are each `KEY=VALUE`.
    pub fn spark(settings: &[&str]) -> Self {
        let options: Vec<String> = settings.iter().map(|entry| format!("-D{entry}")).collect();
        let mut command = Command::new(in_kit("ask-spark"));
        Self::start(
            command
                .env("FULL_SPEED", "1")
                .env("JAVA_TOOL_OPTIONS", options.join(" ")),
        )
    }

    pub fn next_line(&mut self) -> String {
        (&mut self.output).lines().next().unwrap().unwrap()
    }

    pub fn ask(&mut self, question: &Value) -> Value {
        writeln!(self.child.stdin.as_ref().unwrap(), "{question}").unwrap();
        let answer: Value = serde_json::from_str(&self.next_line()).unwrap();
        assert_eq!(answer.get("error"), None);
        answer
    }

    /// The seconds that Spark takes to plan.
    pub fn time(&mut self, question: &Value) -> f64 {
        let mut question = question.clone();
        question["timing"] = json!(true);
        let took = self.ask(&question)["seconds"].as_f64().unwrap();
        // Its compiler and collector go on working for a moment, which would be charged to the next run.
        std::thread::sleep(Duration::from_secs(1));
        took
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.wait().unwrap();
    }
}

pub fn measure() {
    let folder = flat(100_000);
    let mut spark = Running::spark(&[]);
    let question = json!({ "api": "read.text", "path": folder });
    println!(
        "Spark's first plans took {:.1} s each",
        median((0..3).map(|_| spark.time(&question)).collect())
    );
    paired(
        "warm Spark planning read.text, 100,000 files",
        "splitscope",
        || spark.time(&question),
        || run(&mut splitscope("plan --api read.text", &folder)),
    );
}
