//! A folder for one test.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use splitscope::input::Source;
use tempfile::TempDir;

use super::process::{BINARY, Run, words};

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
        for (name, size) in files {
            scratch.file(&format!("data/{name}"), *size);
        }
        scratch
    }

    pub fn with_many(count: usize, size: u64) -> Self {
        let scratch = Self::new();
        for number in 0..count {
            scratch.file(&format!("data/part-{number:05}"), size);
        }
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
            fs::remove_dir_all(path).unwrap();
        } else {
            fs::remove_file(path).unwrap();
        }
    }

    /// A path or a glob in the working folder, for a test that calls the library.
    pub fn source(&self, path: &str) -> Source {
        Source::folders(&[self.path(path).display().to_string()]).unwrap()
    }

    /// `arguments` are split by [`words`].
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
