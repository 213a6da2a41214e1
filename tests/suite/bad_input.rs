//! Bad input gets an error that names the cause, and the right exit status.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::support::{BINARY, Run, Scratch, counts};

const NOBODY: u32 = 65534;

#[test]
fn wrong_calls_exit_2() {
    let scratch = Scratch::with(&[("a", 10)]);
    for (arguments, cause) in [
        ("plan", "name a folder"),
        ("plan ''", "the path is empty"),
        ("plan file://host/data", "takes no host"),
        (
            "plan data --min-partitions four",
            "\"four\" is not a whole number",
        ),
        ("plan data --min-partitions 99999999999", "it must be from"),
        ("plan data --block-size 0", "it must be from"),
        ("plan data --block-size 1x", "is not a size"),
        ("plan data --cores 0", "it must be from 1"),
        ("plan data --nodes 10001", "to 10000"),
        ("plan data --conf novalue", "KEY=VALUE"),
        (
            "plan data --api read.excel",
            "read.excel is not one of textFile",
        ),
        ("plan data --api ,", "names no reader"),
        ("plan data --api spark.read.textFile", "is not one of"),
        ("tune data --api all", "is not one of"),
        ("plan data --max-partitions 1,00", "is not a whole number"),
        ("plan data --executor-cores 0", "it must be from 1"),
        ("plan data --num-executors -1", "it must be from 0"),
        ("plan data --spark-version 2.4", "3.3, 3.4, 3.5, 4.0"),
        ("plan data --pool '[a'", "a [ is not closed"),
        ("plan data --max-skew nan", "a number above 0"),
        ("plan data --properties-file none.conf", "none.conf"),
        (
            "plan data --api read.text --option modifiedAfter=2026-01-01T00:00:00",
            "does not model",
        ),
        ("plan --listing none.json", "none.json"),
        ("plan --listing data", "data"),
        ("watch data --poll 0", "seconds"),
        ("export none", "does not exist"),
    ] {
        scratch.run(arguments).fails(2, cause);
    }
}

#[test]
fn what_fails_in_spark_exits_1_and_says_what_to_do() {
    let scratch = Scratch::with(&[("a", 100), ("sub/b", 100), ("_c", 1)]);
    for (arguments, cause) in [
        ("none", "does not exist"),
        ("'data/*.csv'", "matches nothing"),
        ("data/_c", "hidden"),
        ("data", "--recursive"),
        (
            "data/a --master yarn-client",
            "spark.master is \"yarn-client\"",
        ),
        (
            "data/a --api xml --spark-version 3.5.1",
            "It came with Spark 4.0",
        ),
        ("data/a --conf $SPLITminsize=64m", "with no unit: 67108864"),
        (
            "data/a --api read.text --conf spark.sql.files.maxPartitionBytes=lots",
            "\"lots\"",
        ),
        (
            "data/a --api combineText --conf $SPLITmaxsize=5 --conf $SPLITminsize.per.node=6",
            "per node, 6 B, is larger than the maximum",
        ),
        (
            "data/a --api combineText --conf $SPLITmaxsize=5 --conf $SPLITminsize.per.rack=6",
            "per rack, 6 B, is larger than the maximum",
        ),
        (
            "data/a --api combineText --conf $SPLITminsize.per.node=6 --conf $SPLITminsize.per.rack=5",
            "larger than the minimum per rack",
        ),
    ] {
        scratch.run(&format!("plan {arguments}")).fails(1, cause);
    }
}

#[test]
fn an_empty_folder_has_no_partitions_for_any_reader() {
    assert_eq!(
        counts(&Scratch::new().plan("data --api all")),
        [Some(0); 12]
    );
}

#[test]
fn an_unreadable_folder_never_passes_as_empty() {
    let scratch = Scratch::with(&[("a", 1), ("locked/b", 1), ("unsearchable/c", 1)]);
    // Root may read anything, so the program runs as another user, from a place that this user can reach.
    // Another process copies it, since a file that this one has open for writing cannot be run.
    let program = scratch.path("splitscope");
    let copied = Command::new("cp").arg(BINARY).arg(&program).status();
    assert!(copied.unwrap().success());
    let set_mode = |name, mode| {
        fs::set_permissions(scratch.path(name), Permissions::from_mode(mode)).unwrap();
    };
    set_mode("", 0o755);
    set_mode("data/locked", 0);
    set_mode("data/unsearchable", 0o444);
    let run = |arguments: &str| {
        let mut command = Command::new(&program);
        command.args(arguments.split(' '));
        command.current_dir(scratch.path(""));
        if rustix::process::geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        Run::of(&mut command, b"")
    };
    for arguments in [
        "plan data/locked",
        "plan data/unsearchable",
        "plan data --recursive",
        "plan data/locked/b",
        "plan data --api read.text",
    ] {
        run(arguments).fails(1, "permission denied");
    }
    let report = run("plan data --api wholeTextFiles --format json").json();
    assert_eq!(counts(&report), [Some(1)]);
    assert_eq!(report["plans"][0]["findings"][0]["kind"], "unknown_folder");
    set_mode("data/locked", 0o755);
    set_mode("data/unsearchable", 0o755);
}

#[test]
fn a_link_cycle_stops_only_the_readers_that_enter_it() {
    let scratch = Scratch::with(&[("a", 1), ("sub/b", 1)]);
    scratch.link("data/sub/back", "..");
    scratch.run("plan data --recursive").fails(2, "link cycle");
    assert_eq!(
        counts(&scratch.plan("data --api wholeTextFiles")),
        [Some(1)]
    );
}

#[test]
fn paths_that_expand_without_bound_are_refused() {
    let scratch = Scratch::with(&[("a", 1)]);
    scratch
        .run(&format!("plan 'data/{}'", "{a/,b/}".repeat(40)))
        .fails(2, "expand to more than 1000 paths");
    scratch.link("data/x", ".");
    scratch.link("data/y", ".");
    scratch
        .run(&format!("plan 'data{}'", "/*".repeat(30)))
        .fails(2, "without bound");
}

#[test]
fn plans_past_the_limit_are_refused() {
    let scratch = Scratch::new();
    scratch.write(
        "huge.json",
        r#"{"files": [{"path": "a", "size": 1099511627776}]}"#,
    );
    for arguments in [
        "--api textFile --block-size 1",
        "--api combineText --conf $SPLITmaxsize=1",
        "--api read.text --conf spark.sql.files.maxPartitionBytes=1",
        "--api textFile --nodes 3 --block-size 1 --conf $SPLITminsize=1099511627776",
    ] {
        scratch
            .run(&format!("plan --listing huge.json {arguments}"))
            .fails(2, "the limit is 20,000,000");
    }
}

#[test]
fn sums_do_not_overflow() {
    let scratch = Scratch::new();
    let half = 1_u64 << 62;
    scratch.write(
        "two.json",
        format!(
            r#"{{"files": [{{"path": "a", "size": {half}}}, {{"path": "b", "size": {half}}}]}}"#
        ),
    );
    scratch.run("plan --listing two.json").fails(2, "8 EiB");
    scratch.write(
        "one.json",
        format!(r#"{{"files": [{{"path": "a.gz", "size": {half}}}]}}"#),
    );
    scratch
        .run("plan a.gz,a.gz --listing one.json")
        .fails(2, "8 EiB");
    scratch
        .run(&format!(
            "plan --listing one.json --api binaryFiles --conf spark.files.openCostInBytes={half}"
        ))
        .fails(2, "8 EiB");
    assert_eq!(
        counts(&scratch.plan("--listing one.json --show small-files,log")),
        [Some(1); 2]
    );
}

#[test]
fn malformed_json_listings_name_the_fault() {
    let scratch = Scratch::new();
    for (listing, cause) in [
        (r#"{"files": [{"path": "a", "size": 1}"#, "line 1"),
        (r#"{"files": [{"path": "a", "size": -1}]}"#, "-1"),
        (r#"{"files": [{"path": "a"}]}"#, "size"),
        (r#"{"block_size": 0, "files": []}"#, "block_size"),
        (r#"{"plans": []}"#, "no \"files\""),
        (r#"{"version": 99, "files": []}"#, "version 99"),
        (
            r#"{"files": [{"path": "../a", "size": 1}]}"#,
            "not a plain path",
        ),
        (
            r#"{"files": [{"path": "a", "size": 1}, {"path": "a", "size": 2}]}"#,
            "twice",
        ),
        (
            r#"{"files": [{"path": "a", "size": 1}, {"path": "a/b", "size": 2}]}"#,
            "as a file and as a folder",
        ),
        (
            r#"{"files": [{"path": "a", "size": 25, "blocks": [["/r/n"]]}], "block_size": 10}"#,
            "make 3 blocks",
        ),
        (
            r#"{"files": [{"path": "a", "size": 1, "blocks": [["node1"]]}]}"#,
            "/RACK/HOST",
        ),
        ("{\"files\": []}\n{\"files\": []}", "more JSON"),
        ("", "it is empty"),
    ] {
        scratch.write("bad.json", listing);
        scratch.run("plan --listing bad.json").fails(2, cause);
    }
}

#[test]
fn a_misplaced_word_is_named() {
    let scratch = Scratch::with(&[("a", 1), ("b", 1)]);
    for (arguments, cause) in [
        ("paln data", "Did you mean plan?"),
        ("--demo export", "export must come first"),
        ("plan -", "--listing -"),
        ("plan data -", "--listing -"),
    ] {
        scratch.run(arguments).fails(2, cause);
    }
}

#[test]
fn settings_on_standard_input_rank_below_conf_and_are_never_quoted() {
    let scratch = Scratch::with(&[("a", 1_000)]);
    let piped = br#"{"spark.hadoop.fs.local.block.size": "100"}"#;
    let run = |flags: &str, input: &[u8]| {
        let arguments = format!("plan data --api textFile --conf-stdin {flags}");
        Run::of(&mut scratch.command(&arguments), input)
    };
    run("", piped).prints("textFile 10 partitions");
    run("--conf spark.hadoop.fs.local.block.size=250", piped).prints("textFile 4 partitions");
    let refused = run("", br#""invented-secret""#);
    refused.fails(2, "expected a JSON object");
    assert!(!refused.stderr.contains("invented"));
}
