//! A URL selects what a local path selects, and costs no more requests than it must.

use serde_json::Value;

use super::{command, files_read, finding, lake, plan, run};
use crate::support::cloud::MockStore;
use crate::support::{MIB, Run, Scratch, counts};

const KEYS: [(&str, u64); 7] = [
    ("t/day=1/a.txt", 100 * MIB),
    ("t/day=1/b.csv", 10),
    ("t/day=2/a.txt", 20),
    ("t/old/deep/a.txt", 30),
    ("t2/a.txt", 40),
    ("u/a,b/c.txt", 50),
    ("u/d.txt", 60),
];

fn listed_prefixes(mock: &MockStore) -> Vec<String> {
    let requests = mock.server.received().into_iter();
    requests
        .filter(|request| request.method == "GET")
        .map(|request| request.parameter("prefix").to_owned())
        .collect()
}

#[test]
fn a_folder_is_cut_at_the_block_size_of_s3a() {
    let mock = lake(&KEYS);
    let report = plan(&mock, "s3://lake/t/day=1 --api textFile");
    // 100 MiB in blocks of 32, and the small file.
    assert_eq!(counts(&report), [Some(4 + 1)]);
    assert_eq!(
        files_read(&report),
        ["s3://lake/t/day=1/a.txt", "s3://lake/t/day=1/b.csv"]
    );
}

#[test]
fn a_missing_path_is_named_with_its_bucket() {
    let mock = lake(&KEYS);
    run(&mock, "plan s3://lake/typo").fails(1, "does not exist: s3://lake/typo");
}

#[test]
fn globs_lists_and_single_files_select_as_in_spark() {
    let mock = lake(&KEYS);
    for (paths, expected) in [
        ("@/t/*/a.txt", &["t/day=1/a.txt", "t/day=2/a.txt"][..]),
        ("@/{t2,t/day=2}/", &["t/day=2/a.txt", "t2/a.txt"]),
        ("@/t2,@/u/d.txt", &["t2/a.txt", "u/d.txt"]),
        ("@/t2 @/t/old/deep/", &["t/old/deep/a.txt", "t2/a.txt"]),
        ("@/t?/*.txt", &["t2/a.txt"]),
        ("@/u --recursive", &["u/a,b/c.txt", "u/d.txt"]),
    ] {
        let paths = paths.replace('@', mock.root);
        let report = plan(&mock, &format!("{paths} --api textFile"));
        let expected: Vec<String> = expected
            .iter()
            .map(|key| format!("s3a://lake/{key}"))
            .collect();
        assert_eq!(files_read(&report), expected, "{paths}");
    }
    let whole_bucket = plan(&mock, "s3a://lake --api textFile --recursive");
    assert_eq!(files_read(&whole_bucket).len(), KEYS.len());
}

#[test]
fn a_comma_in_a_name_stops_only_the_rdd_readers() {
    let mock = lake(&KEYS);
    let report = plan(&mock, "s3a://lake/u/a,b --api read.text --api textFile");
    assert_eq!(counts(&report), [Some(1), None]);
}

#[test]
fn only_what_the_paths_reach_is_listed() {
    let mock = lake(&KEYS);
    plan(&mock, "s3a://lake/t/day=*/a.txt --api textFile");
    for prefix in listed_prefixes(&mock) {
        assert!(prefix == "t/" || prefix.starts_with("t/day="), "{prefix}");
    }
}

#[test]
fn every_prefix_that_looks_for_a_path_ends_in_a_slash() {
    let mock = lake(&KEYS);
    for path in ["t2", "t/day=1", "u/d.txt"] {
        plan(&mock, &format!("s3a://lake/{path}"));
    }
    for prefix in listed_prefixes(&mock)
        .iter()
        .filter(|prefix| !prefix.is_empty())
    {
        assert!(prefix.ends_with('/'), "{prefix}");
    }
}

#[test]
fn the_reports_count_the_requests() {
    let mock = lake(&KEYS);
    let report = plan(&mock, "s3a://lake/t2");
    let requests = mock.server.requests();
    assert_eq!(report["requests"], requests);
    // Two for a table's log, one to tell it from a lake, one for a file of that name, and one page.
    assert_eq!(requests, 5);
    run(&mock, "plan s3a://lake/t2").prints("5 requests sent to the store.");
    run(&mock, "tune s3a://lake/t2 --partitions 4")
        .prints("4 requests sent to the store.")
        .prints("textFile(\"s3a://lake/t2\"");
}

#[test]
fn a_missing_path_fails_as_in_spark_and_a_missing_bucket_is_an_error() {
    let mock = lake(&KEYS);
    run(&mock, "plan s3a://lake/t/day").fails(1, "does not exist");
    run(&mock, "plan s3a://pond/t").fails(2, "s3a://pond");
}

#[test]
fn paths_in_two_places_are_refused_before_any_request() {
    let mock = lake(&KEYS);
    for paths in [
        "@/t s3a://pond/t",
        "@/t,s3a://pond/t",
        "data @/t",
        "data,@/t",
    ] {
        let paths = paths.replace('@', mock.root);
        run(&mock, &format!("plan {paths}")).fails(2, "plan them apart");
    }
    assert_eq!(mock.server.requests(), 0);
}

#[test]
fn a_table_above_the_path_is_found() {
    let mock = lake(&[("t/_delta_log/0.json", 10), ("t/day=1/a.parquet", 10)]);
    for path in ["t/day=1", "t/day=*"] {
        let report = plan(&mock, &format!("s3a://lake/{path} --no-records"));
        assert!(finding(&report, "table_read_as_files").is_some(), "{path}");
    }
}

#[test]
fn a_streaming_job_s_log_is_read_from_the_store() {
    let mock = lake(&[("out/a b", 10), ("out/uncommitted", 10)]);
    let log = "v1\n{\"path\":\"s3a://lake/out/a%20b\",\"size\":10,\"isDir\":false}\n";
    mock.put("out/_spark_metadata/0", log);
    let report = plan(&mock, "s3a://lake/out --api read.text");
    assert_eq!(files_read(&report), ["s3a://lake/out/a b"]);
}

/// Each plan's failure or chunks. An export spells its paths from its root, so only their last names count.
fn outcomes(report: &Value) -> Vec<String> {
    let mut outcomes = vec![];
    for plan in report["plans"].as_array().unwrap() {
        outcomes.push(plan["error"]["kind"].to_string());
        for finding in plan["findings"].as_array().unwrap() {
            outcomes.push(finding["kind"].to_string());
        }
        for partition in plan["partitions"].as_array().into_iter().flatten() {
            outcomes.push(partition["bytes"].to_string());
            for chunk in partition["chunks"].as_array().unwrap() {
                let name = chunk["path"].as_str().unwrap().rsplit('/').next().unwrap();
                outcomes.push(format!("{name} {} {}", chunk["offset"], chunk["length"]));
            }
        }
    }
    outcomes
}

#[test]
fn an_export_reopens_to_the_same_plans() {
    let mock = lake(&KEYS);
    for key in ["w", "w/a", "v/a", "v//b", "v/old_$folder$", "v/hollow/"] {
        mock.put_sized(key, 5);
    }
    let scratch = Scratch::new();
    let readers = "--api textFile,wholeTextFiles,read.text";
    for paths in [
        "@/t",
        "@/t/day=1",
        "@/t/*/a.txt",
        "@/t2 @/u/d.txt",
        "@/w",
        "@/v",
    ] {
        let paths = paths.replace('@', mock.root);
        let export = Run::of(&mut command(&mock, &format!("export {paths}")), b"");
        scratch.write("export.json", export.stdout);
        let reopened = scratch.plan(&format!("--listing export.json {readers}"));
        let direct = plan(&mock, &format!("{paths} {readers}"));
        assert_eq!(outcomes(&reopened), outcomes(&direct), "{paths}");
    }
}
