//! Replays Spark's recorded answers. `tests/conformance/compare --record` writes them.

use serde_json::Value;

use crate::project_file;
use crate::support::{Run, Scratch, items};

#[test]
fn agrees_with_spark_4_3() {
    replay("spark-4.3.jsonl");
}

#[test]
fn agrees_with_spark_3_5() {
    replay("spark-3.5.jsonl");
}

fn replay(file: &str) {
    let recorded =
        std::fs::read_to_string(project_file("tests/conformance/recorded").join(file)).unwrap();
    assert!(recorded.lines().count() > 300);
    for line in recorded.lines() {
        let scratch = Scratch::new();
        let case: Value =
            serde_json::from_str(&line.replace("$ROOT", scratch.path("data").to_str().unwrap()))
                .unwrap();
        let (run, expected, name) = (ask(&case, &scratch), &case["expected"], &case["name"]);
        if expected.get("error").is_some() {
            assert_eq!(
                run.status, 1,
                "{name}: Spark fails with {}: {run:?}",
                expected["error"]
            );
            continue;
        }
        assert_eq!(run.status, 0, "{name}: {run:?}");
        compare(&case, &run.json()["plans"][0]);
    }
}

fn ask(case: &Value, scratch: &Scratch) -> Run {
    let mut command = scratch.command("plan --format json --cores 2");
    command.args([
        "--api",
        case["api"].as_str().unwrap(),
        "--spark-version",
        case["spark"].as_str().unwrap(),
    ]);
    if let Some(listing) = case.get("listing") {
        scratch.write("listing.json", listing.to_string());
        command.args(["--listing", "listing.json"]);
    }
    command.args(case["path"].as_str());
    for (name, contents) in case["tree"].as_object().into_iter().flatten() {
        lay_out(scratch, &format!("data/{name}"), contents);
    }
    command.args(
        case.get("min_partitions")
            .map(|count| format!("--min-partitions={count}")),
    );
    for (flag, field) in [("--conf", "conf"), ("--option", "options")] {
        command.args(
            case[field]
                .as_object()
                .into_iter()
                .flatten()
                .map(|(key, value)| format!("{flag}={key}={}", value.as_str().unwrap())),
        );
    }
    command.args(
        case["pools"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|pool| format!("--pool={}", pool.as_str().unwrap())),
    );
    Run::of(&mut command, b"")
}

fn lay_out(scratch: &Scratch, name: &str, contents: &Value) {
    match (
        contents["link"].as_str(),
        contents["hex"].as_str(),
        contents["size"].as_u64(),
    ) {
        _ if name.ends_with('/') => scratch.folder(name),
        (Some(target), ..) => scratch.link(name, target),
        (_, Some(hex), _) => scratch.write(
            name,
            Vec::from_iter(
                (0..hex.len())
                    .step_by(2)
                    .map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()),
            ),
        ),
        (.., Some(size)) => scratch.file(name, size),
        _ => scratch.write(name, contents.as_str().unwrap()),
    }
}

fn compare(case: &Value, plan: &Value) {
    let (name, ours, theirs) = (
        &case["name"],
        items(&plan["partitions"]),
        items(&case["expected"]["partitions"]),
    );
    let sorted = |values: &[Value]| {
        let mut texts: Vec<String> = values.iter().map(Value::to_string).collect();
        texts.sort();
        texts
    };
    let all_chunks = |partitions: &[Value]| {
        sorted(
            &partitions
                .iter()
                .flat_map(|partition| items(&partition["chunks"]).to_vec())
                .collect::<Vec<_>>(),
        )
    };
    assert_eq!(
        (ours.len(), all_chunks(ours)),
        (theirs.len(), all_chunks(theirs)),
        "{name}"
    );
    if let Some(job_fails) = case["expected"]["job_fails"].as_bool() {
        assert_eq!(
            items(&plan["findings"])
                .iter()
                .any(|finding| finding["severity"] == "error"),
            job_fails,
            "{name}: {}",
            plan["findings"]
        );
    }
    // This machine lists a folder in another order than the one that recorded the answer.
    if case.get("tree").is_some() && case["ordered"] != true {
        return;
    }
    let lengths = |partition: &Value| {
        items(&partition["chunks"])
            .iter()
            .map(|chunk| chunk["length"].clone())
            .collect::<Vec<_>>()
    };
    for (our, their) in ours.iter().zip(theirs) {
        assert_eq!(lengths(our), lengths(their), "{name}");
        // DataFrame readers keep no order among pieces of one length.
        assert!(
            case["api"].as_str().unwrap().starts_with("read.") || our["chunks"] == their["chunks"],
            "{name}: {our} against {their}"
        );
        if let Some(hosts) = their.get("hosts") {
            assert_eq!(sorted(items(&our["hosts"])), sorted(items(hosts)), "{name}");
        }
    }
}
