//! JSON and CSV, as a script gets them.

use std::io::Read;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::Scratch;

fn field_names(object: &Value) -> String {
    let names: Vec<&str> = object
        .as_object()
        .unwrap()
        .keys()
        .map(String::as_str)
        .collect();
    names.join(" ")
}

#[test]
fn json_has_the_documented_fields() {
    let scratch = Scratch::with(&[("a", 10), ("sub/b", 10)]);
    let report = scratch.plan("data --show log,small-files --records");
    assert_eq!(
        field_names(&report),
        "spark_version cores simulated assumed files bytes small_size small_files unreadable_folders limits_exceeded limits_unknown monitor \
         api_from_files plans"
    );
    let failed = &report["plans"][0];
    assert_eq!(
        field_names(failed),
        "api partition_count error findings partitions"
    );
    assert_eq!(
        field_names(&failed["error"]),
        "message cure spark_fails kind"
    );
    let plan = &report["plans"][1];
    assert_eq!(
        field_names(plan),
        "api partition_count read left_out sizes waves records formula why binds qualifiers findings log partitions"
    );
    assert_eq!(
        field_names(&plan["partitions"][0]),
        "bytes chunks hosts records"
    );
    assert_eq!(
        field_names(&plan["findings"][0]),
        "kind severity message path files bytes"
    );
    let monitor = &report["monitor"];
    assert_eq!(
        field_names(monitor),
        "histogram pile_up default_compaction compact_size compaction compaction_code folders"
    );
    assert_eq!(
        field_names(&monitor["compaction"]),
        "files files_after partitions partitions_after"
    );
}

#[test]
fn names_stay_text_in_every_format() {
    let name = "=cmd|\"x\",\n\u{1b}[2J\u{9b}\u{202e}.txt";
    let scratch = Scratch::new();
    let listing = json!({ "files": [{ "path": name, "size": 1 }] });
    scratch.write("l.json", listing.to_string());
    for format in ["text", "json"] {
        let run = scratch.run(&format!(
            "plan --listing l.json --show partitions,log --format {format}"
        ));
        assert_eq!(run.status, 0, "{run:?}");
        assert!(
            !run.stdout.contains(['\u{1b}', '\u{9b}', '\u{202e}']),
            "{run:?}"
        );
    }
    let report = scratch.plan("--listing l.json");
    assert_eq!(
        report["plans"][0]["partitions"][0]["chunks"][0]["path"],
        name
    );

    let run = scratch.run("plan --listing l.json --api textFile --format csv");
    let mut rows = csv::Reader::from_reader(run.stdout.as_bytes());
    let first_row = rows.records().next().unwrap().unwrap();
    assert_eq!(first_row[6], format!("./{name}"));
}

#[test]
fn csv_has_a_row_for_each_partition_or_chunk() {
    let scratch = Scratch::new();
    scratch.write(
        "l.json",
        r#"{"files": [{"path": "a", "size": 3}, {"path": "b", "size": 4}]}"#,
    );
    let plan = "plan --listing l.json --api wholeTextFiles --min-partitions 1 --format csv";
    let header = "api,partition,bytes,chunks,records,hosts,path,offset,length\n";
    let partitions = format!("{header}wholeTextFiles,0,7,2,,localhost,a,0,3\n");
    assert_eq!(scratch.run(plan).stdout, partitions);
    assert_eq!(
        scratch.run(&format!("{plan} --show chunks")).stdout,
        format!("{partitions}wholeTextFiles,0,7,2,,localhost,b,0,4\n")
    );
    assert_eq!(scratch.run("plan data --format csv").stdout, header);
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
        let mut command = scratch.command(arguments);
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(0), "{arguments}");
        assert_eq!(output.stderr, b"", "{arguments}");
    }
}
