//! Real folders, the real binary and a real terminal, for the tests and the benchmark.

pub mod terminal;

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_splitscope");
pub const MIB: u64 = 1 << 20;

/// A scratch working folder, in which `data` is the folder to look at.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        // The default name starts with a dot, which Spark would take for hidden.
        let scratch = Self(TempDir::with_prefix("splitscope-").unwrap());
        scratch.folder("data");
        scratch
    }

    /// With these files in `data`.
    pub fn with(files: &[(&str, u64)]) -> Self {
        let scratch = Self::new();
        files
            .iter()
            .for_each(|(name, size)| scratch.file(&format!("data/{name}"), *size));
        scratch
    }

    pub fn with_many(count: usize, size: u64) -> Self {
        let scratch = Self::new();
        (0..count).for_each(|number| scratch.file(&format!("data/part-{number:05}"), size));
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(name)
    }

    pub fn folder(&self, name: &str) {
        fs::create_dir_all(self.path(name)).unwrap();
    }

    fn open(&self, name: &str) -> File {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        File::options()
            .create(true)
            .write(true)
            .truncate(false)
            .open(path)
            .unwrap()
    }

    /// Creates a sparse file, or changes a file's size.
    pub fn file(&self, name: &str, size: u64) {
        self.open(name).set_len(size).unwrap();
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        self.open(name);
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn link(&self, name: &str, target: &str) {
        std::os::unix::fs::symlink(target, self.path(name)).unwrap();
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    pub fn remove(&self, name: &str) {
        let path = self.path(name);
        if path.is_dir() {
            fs::remove_dir_all(path)
        } else {
            fs::remove_file(path)
        }
        .unwrap();
    }

    /// `arguments` are split as a shell would. `$SPLIT` and `$INPUT` stand for Hadoop's long prefixes.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.args(words(arguments)).current_dir(self.path(""));
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments), b"")
    }

    /// The output of `plan --format json` on two cores.
    pub fn plan(&self, arguments: &str) -> Value {
        self.run(&format!("plan {arguments} --cores 2 --format json"))
            .json()
    }
}

pub fn words(arguments: &str) -> Vec<String> {
    let input = "spark.hadoop.mapreduce.input.fileinputformat.";
    shlex::split(
        &arguments
            .replace("$SPLIT", &format!("{input}split."))
            .replace("$INPUT", &format!("{input}input.")),
    )
    .unwrap()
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

pub fn items(array: &Value) -> &[Value] {
    array.as_array().unwrap()
}

/// Each plan's partition count; `None` where it fails.
pub fn counts(report: &Value) -> Vec<Option<u64>> {
    items(&report["plans"])
        .iter()
        .map(|plan| plan["partition_count"].as_u64())
        .collect()
}

pub fn send_signal(process: u32, signal: rustix::process::Signal) {
    rustix::process::kill_process(
        rustix::process::Pid::from_raw(process as i32).unwrap(),
        signal,
    )
    .unwrap();
}
