//! A Delta table's plan with rows, from a checkpoint with statistics on eight columns.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::fixtures::made;
use crate::measure::{paired, peak_megabytes, run, splitscope};
use crate::python::Script;

const SCRIPT: Script = Script {
    name: "delta",
    source: include_str!("delta_table.py"),
    packages: &["delta-explain", "deltalake", "pyarrow"],
};
const PLAN: &str = "plan --cores 2";
const FILES: u64 = 200_000;
/// Statistics rule out half of the files.
const CLAUSE: &str = "id>10000000000";

pub fn table(files: u64) -> PathBuf {
    made(&format!("delta-{files}"), |folder| {
        SCRIPT.run("write", folder, files);
    })
}

pub fn measure() {
    let folder = table(FILES);
    // A large answer would swell this process, and its children's peak memory counts from that.
    let mut as_json = splitscope(&format!("{PLAN} --format json --summary"), &folder);
    let report: Value = serde_json::from_slice(&as_json.output().unwrap().stdout).unwrap();
    assert!(report["plans"][0]["records"]["total"].is_u64());

    let filtered = format!("{PLAN} --where {CLAUSE}");
    for (name, arguments) in [
        ("plan with rows", PLAN),
        ("plan with rows and --where", &filtered),
    ] {
        paired(
            &format!("{name}, a Delta table of 200,000 files"),
            "delta-rs's get_add_actions",
            || run(&mut splitscope(arguments, &folder)),
            || SCRIPT.run("time", &folder, FILES).trim().parse().unwrap(),
        );
        let megabytes = peak_megabytes(&mut splitscope(arguments, &folder));
        println!("peak memory, {name}: {megabytes:.0} MB");
    }
    against_delta_explain(&filtered, &folder);
    let larger = table(10 * FILES);
    paired(
        "plan with rows, a Delta table of 2,000,000 files",
        "one of 200,000",
        || run(&mut splitscope(PLAN, &larger)),
        || run(&mut splitscope(PLAN, &folder)),
    );
}

fn against_delta_explain(filtered: &str, folder: &Path) {
    let mut peer = Command::new(SCRIPT.program("delta-explain"));
    peer.arg(folder)
        .args(["--where", CLAUSE, "--format", "json"]);
    let report: Value = serde_json::from_slice(&peer.output().unwrap().stdout).unwrap();
    assert_eq!(report["final_files"], FILES / 2);
    paired(
        "plan with rows and --where, a Delta table of 200,000 files",
        "delta-explain",
        || run(&mut splitscope(filtered, folder)),
        || run(&mut peer),
    );
}
