//! Flags and files, as people type and save them.

use crate::support::{MIB, Scratch, counts};

#[test]
fn names_and_counts_are_taken_as_people_type_them() {
    let scratch = Scratch::with(&[("a", 10)]);
    for names in [
        "'csv, textfile'",
        "'CSV sc.textFile'",
        "spark.read.csv --api TEXTFILE,read.csv",
    ] {
        let run = scratch.run(&format!(
            "plan data --api {names} --format JSON --show 'Log, Small-Files' --max-partitions 1,000 --cores 1,000"
        ));
        let report = run.json();
        assert_eq!(counts(&report).len(), 2);
        assert_eq!(report["plans"][0]["api"], "read.csv");
        assert_eq!(report["plans"][1]["api"], "textFile");
        assert_eq!(report["cores"], 1000);
        assert!(report["monitor"].is_object() && report["plans"][0]["log"].is_array());
    }
}

#[test]
fn several_paths_are_read_together() {
    let scratch = Scratch::with(&[("jan/a", 10), ("feb/b", 20), ("mar/c", 40)]);
    let report = scratch.plan("data/jan data/mar --api textFile,csv");
    assert_eq!(report["plans"][0]["read"]["bytes"], 50);
    assert_eq!(report["plans"][1]["read"]["bytes"], 50);
}

#[test]
fn a_properties_file_is_read_as_people_save_it() {
    let scratch = Scratch::with(&[("a", 120 * MIB)]);
    let lines = [
        "# a comment",
        "spark.sql.files.openCostInBytes 0",
        "",
        "  spark.master = local[6]  ",
        "! another",
        "spark.app.name:é",
        "spark.sql.files.\\",
        "  maxPartitionBytes\t40m",
    ];
    let count_with = |flags: &str| {
        let plan = "plan data --api read.text --format json --properties-file defaults.conf";
        counts(&scratch.run(&format!("{plan} {flags}")).json())
    };
    for line_end in ["\n", "\r\n"] {
        scratch.write("defaults.conf", lines.join(line_end));
        assert_eq!(count_with(""), [Some(6)]);
        assert_eq!(count_with("--cores 1"), [Some(3)]);
        let larger = "--cores 1 --conf spark.sql.files.maxPartitionBytes=60m";
        assert_eq!(count_with(larger), [Some(2)]);
    }
}

#[test]
fn the_conventional_commands_work() {
    let scratch = Scratch::new();
    scratch.run("--help").prints("Examples:");
    scratch.run("--version").prints(env!("CARGO_PKG_VERSION"));
    scratch
        .run("completions Bash")
        .prints("--min-partitions")
        .prints("read.parquet");
    scratch
        .run("man")
        .prints(".TH splitscope")
        .prints("SPLITSCOPE TUNE")
        .prints("partitions");
}

#[test]
fn the_keys_in_a_url_are_never_shown() {
    let scratch = Scratch::new();
    scratch.write(
        "listing.txt",
        "-rw-rw-rw-   1 u g 10 2026-01-01 00:00 s3a://lake/logs/a.txt\n",
    );
    let url = "s3a://id:hunter2@lake/logs";
    for paths in [url.to_owned(), format!("{url},{url}/missing")] {
        for command in ["plan", "plan --format json", "tune", "export"] {
            let run = scratch.run(&format!("{command} --listing listing.txt {paths}"));
            assert!(!format!("{run:?}").contains("hunter2"), "{run:?}");
        }
    }
    scratch
        .run(&format!("plan --listing listing.txt {url}"))
        .prints("s3a://lake/logs in listing.txt: 1 file");
}
