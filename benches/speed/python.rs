//! Runs the Python that writes inputs and times peers, each script in a virtual environment under `target/tmp`.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::measure::run;

pub struct Script {
    /// Of its virtual environment.
    pub name: &'static str,
    pub source: &'static str,
    pub packages: &'static [&'static str],
}

impl Script {
    /// A program of its virtual environment.
    pub fn program(&self, name: &str) -> PathBuf {
        let environment =
            Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("venv-{}", self.name));
        let python = environment.join("bin/python");
        let installed = environment.join("installed");
        let packages = self.packages.join(" ");
        if std::fs::read_to_string(&installed).ok().as_ref() != Some(&packages) {
            run(Command::new("python3")
                .args(["-m", "venv"])
                .arg(&environment));
            run(Command::new(&python)
                .args(["-m", "pip", "install", "--no-compile"])
                .args(self.packages));
            std::fs::write(installed, packages).unwrap();
        }
        environment.join("bin").join(name)
    }

    /// Returns what the script prints.
    pub fn run(&self, action: &str, folder: &Path, count: u64) -> String {
        let output = Command::new(self.program("python"))
            .args(["-c", self.source, action])
            .arg(folder)
            .arg(count.to_string())
            .stderr(Stdio::inherit())
            .output()
            .unwrap();
        assert!(output.status.success());
        String::from_utf8(output.stdout).unwrap()
    }
}

pub fn parquet_files(action: &str, folder: &Path, count: u64) -> String {
    let script = Script {
        name: "parquet",
        source: include_str!("parquet_files.py"),
        packages: &["duckdb", "pyarrow"],
    };
    script.run(action, folder, count)
}
