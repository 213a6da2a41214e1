//! Delta logs as other writers leave them. What is read and what is refused was seen on Spark 4.1.4 with Delta 4.4.1.

use serde_json::{Value, json};

use crate::support::{MIB, Scratch, items};

/// A table of `x` and `y`, which are numbers, and the string `p`. `$DATA` stands for its full path.
fn table(metadata: &Value, commits: &[Vec<Value>]) -> Scratch {
    let column = |name, kind| json!({"name": name, "type": kind});
    let fields = [
        column("x", "long"),
        column("y", "long"),
        column("p", "string"),
    ];
    let schema = json!({"type": "struct", "fields": fields});
    let plain = json!({"schemaString": schema.to_string(), "partitionColumns": []});
    let mut actions = vec![
        json!({"protocol": {"minReaderVersion": 1, "minWriterVersion": 2}}),
        json!({"metaData": merged(plain, metadata)}),
    ];
    let scratch = Scratch::new();
    let root = scratch.path("data").display().to_string();
    for (version, commit) in commits.iter().enumerate() {
        actions.extend_from_slice(commit);
        let lines: Vec<String> = actions.drain(..).map(|line| line.to_string()).collect();
        let name = format!("data/_delta_log/{version:020}.json");
        scratch.write(&name, lines.join("\n").replace("$DATA", &root));
    }
    scratch
}

fn merged(mut object: Value, changes: &Value) -> Value {
    let changes = changes.as_object().unwrap().clone();
    object.as_object_mut().unwrap().extend(changes);
    object
}

fn add(path: &str) -> Value {
    add_with(path, &json!({}))
}

fn add_with(path: &str, fields: &Value) -> Value {
    let plain = json!({"path": path, "size": 1000, "partitionValues": {}, "modificationTime": 0});
    json!({"add": merged(plain, fields)})
}

/// Statistics in which each of these columns runs from `least` to `least + 99`.
fn statistics(columns: &[&str], least: u64) -> Value {
    let each = |value: u64| columns.iter().map(|&name| (name, value)).collect::<Value>();
    json!({"numRecords": 100, "minValues": each(least), "maxValues": each(least + 99), "nullCount": each(0)})
}

/// The last name in the path of each chunk, in the plan's order.
fn names_read(scratch: &Scratch, arguments: &str) -> Vec<String> {
    let report = scratch.plan(&format!("data --no-records {arguments}"));
    let partitions = items(&report["plans"][0]["partitions"]).iter();
    let chunks = partitions.flat_map(|partition| items(&partition["chunks"]));
    let paths = chunks.map(|chunk| chunk["path"].as_str().unwrap());
    paths
        .map(|path| path.rsplit('/').next().unwrap().to_owned())
        .collect()
}

#[test]
fn a_remove_finds_its_add_whatever_the_dots_and_slashes_but_not_the_escapes() {
    for (added, removed, is_same) in [
        ("./a", "a", true),
        ("a", "./a", true),
        ("d//a", "d/a", true),
        ("d/../a", "a", true),
        ("d/./a", "d/a", true),
        ("$DATA/a", "file://$DATA/a", true),
        ("$DATA/./a", "$DATA/a", true),
        ("$DATA/a%32", "$DATA/a2", true),
        ("file://$DATA//a", "file://$DATA/a", true),
        ("file:$DATA/./a", "file:$DATA/a", true),
        ("a%36", "a6", false),
        ("a%3D8", "a=8", false),
        ("a+2", "a%2B2", false),
        ("d%2Fa", "d/a", false),
        ("é", "%C3%A9", false),
        ("a", "$DATA/a", false),
        ("a", "file://$DATA/a", false),
        ("../data/a", "a", false),
    ] {
        let commits = [vec![add(added)], vec![json!({"remove": {"path": removed}})]];
        let left = names_read(&table(&json!({}), &commits), "");
        assert_eq!(left.is_empty(), is_same, "{added} and {removed}");
    }
}

#[test]
fn files_are_ordered_by_their_normalised_paths() {
    let starts = ["./a", "b%3", "file:/x/c", "/x/d", "e//"];
    let adds = starts.map(|start| (0..4).map(move |number| add(&format!("{start}{number}"))));
    let scratch = table(&json!({}), &[adds.into_iter().flatten().collect()]);
    assert_eq!(
        names_read(&scratch, "").join(" "),
        "a1 c3 c1 b0 d0 d2 a2 b1 3 d1 b2 1 b3 2 c0 0 c2 a3 d3 a0"
    );
}

#[test]
fn a_file_of_no_bytes_has_its_open_cost_and_no_chunk() {
    let sized = |name, size: u64| add_with(name, &json!({"size": size}));
    let adds = vec![
        sized("a", 0),
        sized("b", 6 * MIB),
        sized("c", 0),
        add_with("d", &json!({"size": null})),
    ];
    // Without the open costs of the others, b would be cut in two.
    assert_eq!(names_read(&table(&json!({}), &[adds]), ""), ["b"]);
    let only_empty = table(&json!({}), &[vec![sized("a", 0)]]);
    only_empty
        .run("plan data --show log")
        .prints("0 partitions");
}

#[test]
fn any_json_stands_for_a_string() {
    let metadata = json!({
        "partitionColumns": ["p"],
        "configuration": {"delta.appendOnly": false, "a": 3, "b": null, "c": {"d": 1}},
    });
    let values = [
        json!(1),
        json!("1"),
        json!(true),
        json!(1.5),
        json!(null),
        json!(2),
    ];
    let adds = values.iter().enumerate().map(|(number, value)| {
        add_with(
            &number.to_string(),
            &json!({"partitionValues": {"p": value}}),
        )
    });
    let scratch = table(&metadata, &[adds.collect()]);
    let mut names = names_read(&scratch, r#"--where "p IN ('1', 'true', '1.5')""#);
    names.sort();
    assert_eq!(names, ["0", "1", "2", "3"]);

    let adds = vec![
        add_with("object", &json!({"stats": statistics(&["x"], 0)})),
        add_with("number", &json!({"stats": 3})),
    ];
    let scratch = table(&json!({}), &[adds]);
    assert_eq!(names_read(&scratch, "--where 'x = 500'"), ["number"]);
}

#[test]
fn a_string_does_not_stand_for_a_number() {
    for fields in [
        json!({"size": "1000"}),
        json!({"size": 1000.5}),
        json!({"modificationTime": "5"}),
    ] {
        let scratch = table(&json!({}), &[vec![add_with("a", &fields)]]);
        scratch
            .run("plan data")
            .fails(2, "00000000000000000000.json");
    }
}

#[test]
fn a_remove_may_give_a_negative_size() {
    let remove = json!({"remove": {"path": "a", "size": -1}});
    let scratch = table(&json!({}), &[vec![add("a"), add("b")], vec![remove]]);
    assert_eq!(names_read(&scratch, ""), ["b"]);
}

#[test]
fn a_bound_of_another_json_type_counts_as_missing() {
    let file = |name, bound: Value| {
        let bounds = json!({"minValues": {"x": bound}, "maxValues": {"x": bound}});
        let stats = merged(statistics(&["x"], 0), &bounds).to_string();
        add_with(name, &json!({"stats": stats}))
    };
    let adds = vec![
        file("integer", json!(1)),
        file("string", json!("1")),
        file("float", json!(1.0)),
    ];
    let mut names = names_read(&table(&json!({}), &[adds]), "--where 'x = 5'");
    names.sort();
    assert_eq!(names, ["float", "string"]);
}

#[test]
fn missing_statistics_are_named_where_they_keep_files() {
    let file = |number: u64| {
        let columns: &[&str] = if number < 6 { &["x"] } else { &["x", "y"] };
        let stats = statistics(columns, 100 * number).to_string();
        add_with(&number.to_string(), &json!({"stats": stats}))
    };
    let scratch = table(&json!({}), &[(0..8).map(file).collect()]);
    let clause = "--where 'x >= 700 AND y IS NOT NULL'";
    assert_eq!(names_read(&scratch, clause).len(), 7);
    let run = scratch.run(&format!("plan data --no-records {clause}"));
    run.prints("no statistics");
    assert!(!run.stdout.contains("clustering"), "{}", run.stdout);

    // By x alone, the six files that lack y would go.
    let report = scratch.plan("data --no-records --where 'x >= 600 AND y IS NOT NULL'");
    let column = |name, lacking, why| json!({"column": name, "skipped_files": 0, "files_without_statistics": lacking, "why_none": why});
    assert_eq!(
        report["plans"][0]["filter"]["skipping"],
        json!([
            column("x", 0, "other_column_lacks_statistics"),
            column("y", 6, "no_statistics")
        ])
    );
}

#[test]
fn a_version_is_refused_once_a_file_of_it_is_vacuumed() {
    let commits = [
        vec![add("a")],
        vec![json!({"remove": {"path": "a"}}), add("b")],
    ];
    let scratch = table(&json!({}), &commits);
    scratch.file("data/a", 1000);
    scratch.file("data/b", 1000);
    assert_eq!(names_read(&scratch, "--option versionAsOf=0"), ["a"]);
    scratch.remove("data/a");
    scratch
        .run("plan data --option versionAsOf=0")
        .fails(2, "VACUUM");
}
