//! Which readers are planned, and how they are compared.

use serde_json::{Value, json};

use crate::support::{MIB, Run, Scratch, items};

/// `l.json` lists these files.
fn listing_of(files: &[(&str, u64)]) -> Scratch {
    let scratch = Scratch::new();
    let entry = |(path, size): &(&str, u64)| json!({ "path": path, "size": size });
    let files: Vec<Value> = files.iter().map(entry).collect();
    scratch.write("l.json", json!({ "files": files }).to_string());
    scratch
}

fn readers(report: &Value) -> String {
    let plans = items(&report["plans"]).iter();
    let names: Vec<&str> = plans.map(|plan| plan["api"].as_str().unwrap()).collect();
    names.join(" ")
}

#[test]
fn with_no_api_the_reader_follows_the_files() {
    const PLAIN: &str = "textFile wholeTextFiles";
    for (names, expected) in [
        ("a.snappy.parquet b.PARQUET", "read.parquet"),
        ("a.orc _SUCCESS .a.orc.crc", "read.orc"),
        ("k=1/a.avro", "read.avro"),
        ("k=1/a.csv.gz k=2/b.csv.gz", "read.csv"),
        ("k=1/j=1/a.jsonl.zst", "read.json"),
        ("k=1/a.xml", "read.xml"),
        ("k=1/part-00000", "read.text"),
        ("a.csv b.csv", PLAIN),
        ("a.csv b.csv stray.parquet", PLAIN),
        ("a.csv b.csv old=1/c.csv", PLAIN),
        ("a.log _temporary/b.parquet _temporary/c.parquet", PLAIN),
        ("k=1.txt", PLAIN),
    ] {
        let files: Vec<_> = names.split(' ').map(|name| (name, MIB)).collect();
        let report = listing_of(&files).plan("--listing l.json");
        assert_eq!(readers(&report), expected, "{names}");
        assert_eq!(report["api_from_files"], true);
    }
}

#[test]
fn neither_a_few_notes_nor_one_large_stray_change_the_reader() {
    let with_notes = [
        ("a.parquet", 100 * MIB),
        ("read-me.txt", 90),
        ("to-do.txt", 90),
    ];
    let with_dump = [
        ("a.parquet", MIB),
        ("b.parquet", MIB),
        ("c.parquet", MIB),
        ("d.parquet", MIB),
        ("dump.csv", 10 * MIB),
    ];
    for files in [&with_notes[..], &with_dump] {
        assert_eq!(
            readers(&listing_of(files).plan("--listing l.json")),
            "read.parquet"
        );
    }
}

#[test]
fn the_choice_goes_by_what_the_path_selects_and_is_announced() {
    let scratch = listing_of(&[("k=1/a.xml", 10), ("k=2/a.xml", 10)]);
    let note = "read.xml was chosen for the key=value folders";
    scratch.run("plan --listing l.json").prints(note);
    scratch
        .run("plan --listing l.json --format csv")
        .fails(0, note);
    assert_eq!(
        readers(&scratch.plan("k=1 --listing l.json")),
        "textFile wholeTextFiles"
    );
    assert_eq!(
        readers(&scratch.plan("--listing l.json --spark-version 3.5")),
        "read.text"
    );
    assert_eq!(
        scratch.plan("--listing l.json --api xml")["api_from_files"],
        false
    );
}

#[test]
fn all_means_the_readers_that_the_release_has() {
    let scratch = listing_of(&[("a.csv", 10)]);
    for (version, has_xml) in [("3.3", false), ("4.0.1", true)] {
        let run = scratch.run(&format!(
            "plan --listing l.json --api ALL --spark-version {version} --format json"
        ));
        assert_eq!(run.status, 0, "{run:?}");
        let readers = readers(&run.json());
        assert_eq!(readers.contains("read.xml"), has_xml);
        assert!(readers.contains("read.parquet"));
    }
}

/// What follows a reader's name in its row, with single spaces.
fn row(run: &Run, reader: &str) -> Option<String> {
    let start = format!("{reader} ");
    let cells = run
        .stdout
        .lines()
        .find_map(|line| line.strip_prefix(&start))?;
    Some(cells.split_whitespace().collect::<Vec<_>>().join(" "))
}

#[test]
fn readers_that_give_the_same_plan_share_a_row() {
    let scratch = Scratch::with(&[("a.log", 100 * MIB), ("sub/b.log", 7)]);
    let run = scratch.run("plan data --api all --cores 2");
    // Each core's share is (100 + 4) / 2 = 52 MiB.
    assert_eq!(
        row(&run, "read.text").unwrap(),
        "2 1 100 MiB 1 (7 B) 52 MiB 1.1× 1"
    );
    run.prints("\n  also read.csv, read.json\n");
    assert_eq!(row(&run, "read.csv"), None);
    assert_eq!(
        row(&run, "wholeTextFiles").unwrap(),
        "1 1 100 MiB 1 (7 B) 100 MiB 1.0× 1"
    );
    assert!(
        row(&run, "textFile")
            .unwrap()
            .starts_with("fails: Not a file")
    );
    assert_eq!(run.status, 1);
}

#[test]
fn readers_of_another_format_are_left_out_and_fail_nothing() {
    let scratch = Scratch::with(&[("a.csv", MIB)]);
    let run = scratch.run("plan data --api all --cores 2");
    run.prints("Not for these files: read.json, parquet, orc, avro, xml.");
    assert_eq!(run.status, 0, "{run:?}");

    let run =
        listing_of(&[("a.parquet", 600 * MIB)]).run("plan --listing l.json --api all --cores 2");
    assert_eq!(row(&run, "textFile"), None);
    assert!(
        row(&run, "read.parquet")
            .unwrap()
            .starts_with("5 1 600 MiB")
    );
    assert_eq!(run.status, 0, "{run:?}");
}

#[test]
fn plain_csv_files_name_their_dataframe_reader() {
    let scratch = Scratch::with(&[("a.csv.gz", 10)]);
    scratch
        .run("plan data")
        .prints("textFile 1 partition")
        .prints("add --api read.csv");
}
