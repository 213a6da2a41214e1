//! No more of a table's metadata is read than the question needs.

use serde_json::{Value, json};

use super::writer::{Table, bound_bytes};
use crate::support::Scratch;

/// For each `a` below 100, a manifest of two files. Then one of a delete file for each `a` below 10.
fn hundred_partitions() -> Scratch {
    let data = (0..100).map(|a| vec![json!({"partition": {"a": a}}); 2]);
    let deletes = (0..10).map(|a| vec![json!({"content": 1, "partition": {"a": a}})]);
    let table = Table {
        spec: &["a"],
        tuple: &[("a", 1000)],
        manifests: data.chain(deletes).collect(),
        change_list: |list| {
            for (manifest, a) in list.iter_mut().zip((0..100).cycle()) {
                let bound = bound_bytes(a);
                manifest["partitions"] = json!([{"lower_bound": bound, "upper_bound": bound}]);
            }
        },
        ..Table::default()
    };
    table.write()
}

/// All but the totals that need the ruled out manifests.
fn without_totals(mut report: Value) -> Value {
    for total in [
        "/bytes",
        "/small_files",
        "/plans/0/filter/folders",
        "/plans/0/filter/pruned",
    ] {
        report.pointer_mut(total).unwrap().take();
    }
    report
}

#[test]
fn manifests_that_the_clause_rules_out_are_not_read_and_the_plan_is_the_same() {
    let scratch = hundred_partitions();
    let questions = [
        "a = 3",
        "a IN (3, 4) AND b > 1",
        "a = 120",
        "a = 3 AND a = 4",
    ];
    let questions = questions.map(|clause| format!("data --where '{clause}'"));
    // A limit on the files is held against all of them.
    let of_all = |question: &String| scratch.plan(&format!("{question} --max-small-files 200"));
    let expected = questions.each_ref().map(of_all);
    assert_eq!(expected[0]["bytes"], 200_000);
    assert_eq!(expected[0]["small_files"], 200);

    for manifest in (0..110).filter(|number| ![3, 4].contains(&(number % 100))) {
        scratch.remove(&format!("data/metadata/m{manifest}.avro"));
    }
    for (question, expected) in questions.iter().zip(expected) {
        assert_eq!(
            scratch.plan(question),
            without_totals(expected),
            "{question}"
        );
    }
    scratch
        .run("plan data --where 'a = 3'")
        .prints("200 files · total size not read")
        .prints("The filter keeps 2 of 200 files.")
        .prints("Partition values prune 198 files.");
    scratch
        .run("tune data --where 'a = 3' --partitions 2")
        .prints("200 files");
    for asks_about_all in ["--show small-files", "--format prometheus"] {
        let run = scratch.run(&format!("plan data --where 'a = 3' {asks_about_all}"));
        run.fails(2, ".avro");
    }
}

#[test]
fn a_few_ruled_out_manifests_are_read_for_the_totals() {
    let report = hundred_partitions().plan("data --where 'a < 50'");
    assert_eq!(report["bytes"], 200_000);
    assert_eq!(report["plans"][0]["filter"]["pruned"]["bytes"], 100_000);
}

#[cfg(feature = "network")]
#[test]
fn a_store_lists_only_the_names_that_can_be_metadata_files_and_those_once() {
    use crate::support::Run;
    use crate::support::cloud::MockStore;

    let scratch = Table::default().write();
    scratch.rename(
        "data/metadata/v1.metadata.json",
        "data/metadata/00030-a.metadata.json",
    );
    let mock = MockStore::s3();
    mock.set_page_size(10);
    for version in 0..30 {
        mock.put(&format!("t/metadata/{version:05}-a.metadata.json"), "");
    }
    mock.put_folder("t", &scratch.path("data"));
    let plan = || {
        let before = mock.server.requests();
        let mut command = scratch.command("plan s3://lake/t --format json");
        assert_eq!(
            Run::of(mock.configure(&mut command), b"").json()["files"],
            2
        );
        mock.server.requests() - before
    };
    let requests = plan();
    for number in 0..500 {
        mock.put(&format!("t/metadata/snap-{number}.avro"), "");
    }
    assert_eq!(plan(), requests);
    let received = mock.server.received();
    let pages = received
        .iter()
        .filter(|request| request.parameter("prefix") == "t/metadata/0");
    // Each of the two runs lists 31 names.
    assert_eq!(pages.count(), 2 * 4);
}
