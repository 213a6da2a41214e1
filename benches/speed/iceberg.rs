//! A plan with rows of a large Iceberg table, against PyIceberg's `plan_files()`.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::fixtures::made;
use crate::measure::{paired, peak_megabytes, run, splitscope};
use crate::python::Script;

const SCRIPT: Script = Script {
    name: "iceberg",
    source: include_str!("iceberg_table.py"),
    packages: &["pyiceberg[pyarrow]"],
};
const PLAN: &str = "plan --api read.iceberg --cores 2";
const FILES: u64 = 200_000;

pub fn table(files: u64) -> PathBuf {
    made(&format!("iceberg-{files}"), |folder| {
        SCRIPT.run("write", folder, files);
    })
}

fn plan(table: &Path) -> f64 {
    run(&mut splitscope(PLAN, table))
}

pub fn measure() {
    let usual = table(FILES);
    // A large answer would swell this process, and its children's peak memory counts from that.
    let mut as_json = splitscope(&format!("{PLAN} --format json --summary"), &usual);
    let report: Value = serde_json::from_slice(&as_json.output().unwrap().stdout).unwrap();
    assert_eq!(report["files"], FILES);
    assert!(report["plans"][0]["records"]["total"].is_u64());
    paired(
        "plan with rows, an Iceberg table of 200,000 files in 40 manifests",
        "PyIceberg's plan_files()",
        || plan(&usual),
        || SCRIPT.run("time", &usual, FILES).trim().parse().unwrap(),
    );
    let large = table(10 * FILES);
    paired(
        "an Iceberg table of ten times the files",
        "200,000 files",
        || plan(&large),
        || plan(&usual),
    );
    println!(
        "peak memory, an Iceberg table of 200,000 files: {:.0} MB for a plan, {:.0} MB to export all statistics",
        peak_megabytes(&mut splitscope(PLAN, &usual)),
        peak_megabytes(&mut splitscope("export", &usual)),
    );
}
