//! Advice and the explorer on a Delta table, whose log is written here.

use serde_json::{Value, json};

use crate::delta::NO_RETENTION_CHECK;
use crate::support::terminal::Terminal;
use crate::support::{MIB, Scratch};

/// Eight files of 10 MiB and 1,000 rows in version 0. In version 1, one has a deletion vector.
fn delta_table() -> Scratch {
    let field = json!({"name": "id", "type": "long", "nullable": true, "metadata": {}});
    let schema = json!({"type": "struct", "fields": [field]}).to_string();
    let features = ["deletionVectors"];
    let add = |number: u32| {
        json!({"path": format!("{number}.parquet"), "partitionValues": {}, "size": 10 * MIB,
            "modificationTime": 0, "dataChange": true, "stats": r#"{"numRecords": 1000}"#})
    };
    let mut first = vec![
        json!({"protocol": {"minReaderVersion": 3, "minWriterVersion": 7,
            "readerFeatures": features, "writerFeatures": features}}),
        json!({"metaData": {"id": "t", "format": {"provider": "parquet"}, "schemaString": schema,
            "partitionColumns": [], "configuration": {}}}),
    ];
    first.extend((0..8).map(|number| json!({"add": add(number)})));
    let mut with_vector = add(0);
    with_vector["deletionVector"] = json!({"storageType": "u", "pathOrInlineDv": "ab^-aqEH.-t@S}K{vb[*k^",
        "offset": 1, "sizeInBytes": 40, "cardinality": 6});
    let second = vec![
        json!({"remove": {"path": "0.parquet", "dataChange": true}}),
        json!({"add": with_vector}),
    ];
    let scratch = Scratch::new();
    for (version, actions) in [first, second].iter().enumerate() {
        let lines: Vec<String> = actions.iter().map(Value::to_string).collect();
        let name = format!("data/_delta_log/{version:020}.json");
        scratch.write(&name, lines.join("\n") + "\n");
        // The screen shows a commit's time, which is its file's.
        let commit = std::fs::File::open(scratch.path(&name)).unwrap();
        commit
            .set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_hours(490_896))
            .unwrap();
    }
    scratch
}

#[test]
fn a_delta_snippet_reads_the_table_at_the_version_that_was_planned() {
    let scratch = delta_table();
    let tuned = scratch
        .run(&format!("tune data --partitions 4 --cores 2 --option versionAsOf=0 --conf {NO_RETENTION_CHECK} --format json"))
        .json();
    assert_eq!(tuned["advice"]["partitions"], 4);
    let code = tuned["snippets"]["pyspark"].as_str().unwrap();
    let read = r#"spark.read.option("versionAsOf", "0").format("delta").load("#;
    assert!(
        code.contains(read) && code.contains("spark.sql.files."),
        "{code}"
    );
    assert!(tuned["snippets"]["sql"].is_null());
}

#[test]
fn a_plain_reader_on_a_tables_folder_keeps_its_own_snippet() {
    let scratch = delta_table();
    scratch.file("data/0.parquet", MIB);
    scratch
        .run("tune data --api read.parquet --no-records")
        .prints("spark.read.parquet(");
}

#[test]
fn deletion_vectors_are_named_where_they_keep_files_whole() {
    let scratch = delta_table();
    scratch
        .run("plan data --spark-version 3.4")
        .prints("A file has a deletion vector, so Delta splits no file");
    scratch
        .run("tune data --spark-version 3.4 --partitions 20")
        .prints("Deletion vectors keep files whole, and read.delta reads 8 files.");
}

#[test]
fn a_sweep_goes_by_sizes_alone_if_only_some_plans_have_rows() {
    let swept = delta_table()
        .run("tune data --cores 2 --format json")
        .json();
    let points = swept["sweep"]["points"].as_array().unwrap();
    // At 8 MiB there are eight chunks of that size, and eight of 2 MiB, which go in pairs.
    assert_eq!(points[0]["partitions"], 12);
    assert!(points.iter().all(|point| point["tasks"].is_null()));
}

#[test]
fn the_explorer_keeps_a_tables_reader_and_version() {
    let scratch = delta_table();
    let mut terminal = Terminal::explore(
        &scratch.path(""),
        &format!("data --cores 2 --option versionAsOf=0 --conf {NO_RETENTION_CHECK}"),
        80,
        24,
    );
    terminal.sees("read.delta 2 partitions");
    terminal.press("r").sees("Only read.delta goes by the log.");
    terminal.press("7").sees("--api read.parquet");
    terminal.press("Xy").sees(r#"option("versionAsOf","#);
}

#[test]
fn on_a_plain_folder_the_reader_keys_pass_over_the_readers_of_tables() {
    let scratch = Scratch::with(&[("data/a.txt", 10)]);
    let mut terminal = Terminal::explore(&scratch.path(""), "data", 80, 24);
    terminal.sees("▶ textFile");
    terminal.press("R").sees("▶ read.binaryFile");
}

#[test]
fn screens_of_a_delta_table() {
    let scratch = delta_table();
    let mut terminal = Terminal::explore(&scratch.path(""), "data --cores 2", 80, 24);
    terminal.sees("read.delta 2 partitions");
    // Each poll of the log draws a frame, so the output never rests. The last sign is the last thing drawn.
    terminal.press("4").sees("7,994").sees("with timeline");
    insta::assert_snapshot!("delta_partitions", terminal.text());
    terminal.press("7").sees("minPartitionNum.");
    terminal.misses("with timeline");
    insta::assert_snapshot!("delta_readers", terminal.text());
}

#[cfg(feature = "network")]
#[test]
fn advice_fetches_footers_only_where_it_may_cut_files() {
    use crate::support::Run;
    use crate::support::cloud::MockStore;

    let scratch = delta_table();
    let mock = MockStore::s3();
    mock.put_folder("t", &scratch.path("data"));
    let footers_after = |target: &str| {
        let mut command = scratch.command(&format!(
            "tune s3a://lake/t --cores 1 {target} --format json"
        ));
        let tuned = Run::of(mock.configure(&mut command), b"").json();
        let received = mock.server.received();
        let footers = received
            .iter()
            .filter(|request| request.path.ends_with(".parquet"));
        (tuned, footers.count())
    };
    // Four files of 10 MiB make a partition of 40 MiB.
    let (tuned, footers) = footers_after("--size 40m --conf spark.sql.files.openCostInBytes=10m");
    assert_eq!(tuned["advice"]["partitions"], 2);
    assert_eq!(footers, 0);
    assert!(footers_after("--size 2m").1 >= 8);
}

#[test]
fn a_size_far_above_all_the_data_gives_one_partition() {
    let scratch = delta_table();
    for size in ["200m", "8g", "900g"] {
        let tuned = scratch.run(&format!("tune data --cores 8 --size {size} --format json"));
        assert_eq!(tuned.json()["advice"]["partitions"], 1, "{size}");
    }
}
