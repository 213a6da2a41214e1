//! Runs `parquet_files.py`, with its packages installed in a virtual environment under `target/tmp`.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::measure::run;

fn interpreter() -> PathBuf {
    let environment = Path::new(env!("CARGO_TARGET_TMPDIR")).join("venv");
    let python = environment.join("bin/python");
    let installed = environment.join("installed");
    if !installed.exists() {
        run(Command::new("python3")
            .args(["-m", "venv"])
            .arg(&environment));
        run(Command::new(&python).args([
            "-m",
            "pip",
            "install",
            "--no-compile",
            "duckdb",
            "pyarrow",
        ]));
        std::fs::write(installed, "").unwrap();
    }
    python
}

/// Returns what the script prints.
pub fn parquet_files(action: &str, folder: &Path, count: u64) -> String {
    let output = Command::new(interpreter())
        .args(["-c", include_str!("parquet_files.py"), action])
        .arg(folder)
        .arg(count.to_string())
        .stderr(Stdio::inherit())
        .output()
        .unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}
