//! A plan needs no more rights than Spark's job does.

use super::{files_read, lake, plan, run};
use crate::support::cloud::{MockStore, Received};

fn is_listing(request: &Received) -> bool {
    request.parameters.contains_key("prefix")
}

#[test]
fn one_named_file_needs_no_right_to_list() {
    for mock in [MockStore::s3(), MockStore::gcs(), MockStore::azure()] {
        mock.put("d/a.txt", "one\ntwo\n");
        mock.server.deny(is_listing);
        let report = plan(&mock, &format!("{}/d/a.txt --api read.text", mock.root));
        assert_eq!(report["bytes"], 8, "{}", mock.root);
        // A folder that may not be listed is neither empty nor missing.
        run(&mock, &format!("plan {}/d", mock.root)).fails(2, "403");
    }
}

#[test]
fn a_policy_for_one_prefix_is_enough() {
    let mock = lake(&[("d/day=1/a.txt", 10), ("d2/b.txt", 10)]);
    mock.server.deny(|request| {
        !request.parameter("prefix").starts_with("d/") && !request.path.starts_with("/lake/d/")
    });
    for path in ["d", "d/", "d/day=1", "d/*/a.txt", "d/day=1/a.txt"] {
        let report = plan(&mock, &format!("s3a://lake/{path} --api read.text"));
        assert_eq!(files_read(&report), ["s3a://lake/d/day=1/a.txt"], "{path}");
    }
    run(&mock, "plan s3a://lake/d/typo").fails(1, "does not exist");
    run(&mock, "plan s3a://lake/d s3a://lake/d2").fails(2, "cannot list s3a://lake/d2");
}

#[test]
fn a_plan_without_rows_needs_no_right_to_read() {
    let mock = lake(&[("d/a.txt", 10)]);
    mock.server.deny(|request| !is_listing(request));
    for path in ["d", "d/a.txt"] {
        let report = plan(&mock, &format!("s3a://lake/{path} --no-records"));
        assert_eq!(files_read(&report), ["s3a://lake/d/a.txt"], "{path}");
    }
}

#[test]
fn a_key_that_is_a_folder_too_is_found_with_no_right_to_read() {
    let mock = lake(&[("d", 10), ("d/a.txt", 20)]);
    mock.server.deny(|request| !is_listing(request));
    let report = plan(&mock, "s3a://lake/d --no-records");
    assert_eq!(files_read(&report), ["s3a://lake/d"]);
}
