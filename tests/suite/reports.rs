//! `splitscope plan` and its formats.

use std::io::Read;
use std::process::Stdio;

use serde_json::json;

use crate::support::{MIB, Scratch, counts, items};

fn five_files() -> Scratch {
    Scratch::with(&[
        ("a.log", 30 * MIB),
        ("b.log", 50 * MIB),
        ("c.log", 20 * MIB),
        ("d.log.gz", 45 * MIB),
        ("e.log", 15 * MIB),
        ("_SUCCESS", 0),
    ])
}

#[test]
fn without_a_terminal_the_summary_is_printed() {
    five_files()
        .run("data --min-partitions 4 --nodes 1")
        .prints("5 files · 160 MiB · 1 node in 1 rack (simulated)")
        .prints("textFile 6 partitions")
        .prints("splitSize = max(1 B, min(goal 40 MiB, block 128 MiB)) = 40 MiB")
        .prints("wholeTextFiles 3 partitions")
        .prints("Asked for 4, got 3: a partition closes only once it has reached 40 MiB");
}

#[test]
fn partitions_and_the_log_come_on_request() {
    let run = five_files().run("plan data --min-partitions 4 --nodes 1 --show partitions,log");
    run.prints("b.log [40 MiB + 10 MiB]")
        .prints("50 MiB / 40 MiB = 1.25 > 1.1, cut")
        .prints("80 MiB ≥ 40 MiB  → P0")
        .prints("15 MiB < 40 MiB  handed back");
}

#[test]
fn the_demo_shows_every_pass() {
    let run = Scratch::new().run("plan --demo --min-partitions 4 --show log");
    let closes = |pass: &str| {
        run.stdout
            .lines()
            .any(|line| line.trim_start().starts_with(pass) && line.contains("→ P"))
    };
    assert!(closes("node") && closes("rack") && closes("overflow"));
    run.prints("handed back")
        .prints("to overflow")
        .prints("cannot be cut")
        .prints("1.09, whole")
        .prints("empty splits are ignored")
        .prints("of 2 blocks");
}

#[test]
fn a_local_folder_is_read_in_the_order_that_the_system_lists_it() {
    let scratch = Scratch::with_many(5000, 1);
    let listed: Vec<_> = std::fs::read_dir(scratch.path("data"))
        .unwrap()
        .map(|entry| json!(entry.unwrap().path()))
        .collect();
    let paths = |flags: &str| {
        let report = scratch.plan(&format!("data --api textFile {flags}"));
        items(&report["plans"][0]["partitions"])
            .iter()
            .map(|partition| partition["chunks"][0]["path"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(paths(""), listed);
    assert!(paths("--nodes 3").is_sorted_by_key(|path| path.as_str().unwrap().to_owned()));
}

#[test]
fn all_readers_are_compared() {
    let scratch = Scratch::with(&[("a", 100 * MIB), ("sub/b", 7)]);
    let run = scratch.run("plan data --api all --cores 2");
    let row = |name: &str| {
        run.stdout
            .lines()
            .find(|line| line.starts_with(name))
            .unwrap()
            .split_whitespace()
            .skip(1)
            .collect::<Vec<_>>()
            .join(" ")
    };
    // (100 + 4) / 2 = 52 MiB a piece.
    assert_eq!(row("read.text"), "2 1 100 MiB 1 (7 B) 52 MiB 1.0× 1");
    assert_eq!(row("wholeTextFiles"), "1 1 100 MiB 1 (7 B) 100 MiB 1.0× 1");
    assert!(row("textFile").starts_with("fails: Not a file"));
}

#[test]
fn an_exceeded_limit_is_named_and_exits_3() {
    let scratch = Scratch::with(&[("a", 10), ("b", 10), ("c.gz", 40)]);
    for (limit, passed, kept) in [
        ("--max-partitions", "2", "3"),
        ("--max-small-files", "2", "3"),
        ("--max-skew", "3.9", "4"),
    ] {
        scratch
            .run(&format!(
                "plan data --api textFile --cores 2 {limit} {passed}"
            ))
            .fails(3, limit);
        assert_eq!(
            scratch.plan(&format!("data --api textFile {limit} {passed}"))["limits_exceeded"][0]["limit"],
            limit
        );
        assert_eq!(
            scratch
                .run(&format!(
                    "plan data --api textFile --cores 2 {limit} {kept}"
                ))
                .status,
            0
        );
    }
}

#[test]
fn names_stay_text_in_every_format() {
    let name = "=cmd|\"x\",\n\u{1b}[2J\u{9b}\u{202e}.txt";
    let scratch = Scratch::new();
    scratch.write(
        "l.json",
        json!({ "files": [{ "path": name, "size": 1 }] }).to_string(),
    );
    for format in ["text", "json"] {
        let run = scratch.run(&format!(
            "plan --listing l.json --show partitions,log --format {format}"
        ));
        assert!(
            run.status == 0 && !run.stdout.contains(['\u{1b}', '\u{9b}', '\u{202e}']),
            "{run:?}"
        );
    }
    assert_eq!(
        scratch.plan("--listing l.json")["plans"][0]["partitions"][0]["chunks"][0]["path"],
        name
    );
    let csv = scratch
        .run("plan --listing l.json --api textFile --format csv")
        .stdout;
    assert_eq!(
        &csv::Reader::from_reader(csv.as_bytes())
            .records()
            .next()
            .unwrap()
            .unwrap()[6],
        format!("./{name}")
    );
}

#[test]
fn csv_has_a_row_for_each_partition_or_chunk() {
    let scratch = Scratch::new();
    scratch.write(
        "l.json",
        r#"{"files": [{"path": "a", "size": 3}, {"path": "b", "size": 4}]}"#,
    );
    let csv = |more: &str| {
        scratch
            .run(&format!(
                "plan --listing l.json --api wholeTextFiles --min-partitions 1 --format csv {more}"
            ))
            .stdout
    };
    let partitions = "api,partition,bytes,chunks,records,hosts,path,offset,length\nwholeTextFiles,0,7,2,,localhost,a,0,3\n";
    assert_eq!(csv(""), partitions);
    assert_eq!(
        csv("--show chunks"),
        format!("{partitions}wholeTextFiles,0,7,2,,localhost,b,0,4\n")
    );
}

#[test]
fn a_closed_pipe_ends_the_output_quietly() {
    let scratch = Scratch::with_many(3000, 1);
    for arguments in [
        "plan data --show partitions",
        "plan data --format json",
        "plan data --format csv",
        "export data",
    ] {
        let mut child = scratch
            .command(arguments)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(
            (output.status.code(), output.stderr),
            (Some(0), vec![]),
            "{arguments}"
        );
    }
}

#[test]
fn a_properties_file_is_read_as_people_save_it() {
    let scratch = Scratch::with(&[("a", 120 * MIB)]);
    let text = "spark.sql.files.openCostInBytes 0\r\n# a comment\r\n\r\n  spark.master = local[6]  \r\n! another\r\nspark.app.name:é\r\nspark.sql.files.\\\r\n  maxPartitionBytes\t40m";
    let utf16: Vec<u8> = format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in [
        text.as_bytes().to_vec(),
        format!("\u{feff}{text}").into_bytes(),
        utf16,
    ] {
        scratch.write("defaults.conf", bytes);
        let count = |flags: &str| {
            counts(
                &scratch
                    .run(&format!("plan data --api read.text --format json --properties-file defaults.conf {flags}"))
                    .json(),
            )
        };
        assert_eq!(count(""), [Some(6)]);
        assert_eq!(count("--cores 1"), [Some(3)]);
        assert_eq!(
            count("--cores 1 --conf spark.sql.files.maxPartitionBytes=60m"),
            [Some(2)]
        );
    }
}

#[test]
fn the_conventional_commands_work() {
    let scratch = Scratch::new();
    scratch.run("--help").prints("Examples:");
    scratch.run("--version").prints(env!("CARGO_PKG_VERSION"));
    scratch.run("completions bash").prints("--min-partitions");
    scratch
        .run("man")
        .prints(".TH splitscope")
        .prints("SPLITSCOPE TUNE")
        .prints("partitions");
}
