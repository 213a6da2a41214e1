//! Keys that no file system could hold. The expected plans are those of Spark with S3A.

use super::{files_read, finding, lake, plan, run};
use crate::support::counts;

#[test]
fn markers_are_not_files_whatever_their_size() {
    let mock = lake(&[("m/", 7), ("m/a", 10), ("m/old_$folder$", 6)]);
    let report = plan(&mock, "s3a://lake/m --api textFile");
    assert_eq!(files_read(&report), ["s3a://lake/m/a"]);
    assert_eq!(finding(&report, "routine_files"), Some("info"));

    // A marker alone makes a subfolder, on which textFile fails.
    mock.put_sized("m/sub/", 0);
    run(&mock, "plan s3a://lake/m --api textFile").fails(1, "sub");
}

#[test]
fn a_key_that_is_also_a_folder_hides_it_from_the_rdd_readers() {
    let mock = lake(&[("w", 0), ("w/a", 10)]);
    let report = plan(&mock, "s3a://lake/w --api textFile --api read.text");
    assert_eq!(counts(&report), [Some(0), Some(1)]);
    assert_eq!(finding(&report, "file_hides_folder"), Some("warning"));
}

#[test]
fn a_key_with_two_slashes_is_seen_only_by_a_flat_listing() {
    let mock = lake(&[
        ("u/a", 10),
        ("u//b", 10),
        ("u//_hidden/c", 10),
        ("u//d/", 0),
    ]);
    for reader in ["textFile", "read.text --spark-version 3.5"] {
        let report = plan(&mock, &format!("s3a://lake/u --api {reader}"));
        assert_eq!(files_read(&report), ["s3a://lake/u/a"]);
        assert_eq!(finding(&report, "double_slash"), Some("warning"));
    }
    let flat = plan(&mock, "s3a://lake/u --api read.text");
    assert_eq!(files_read(&flat), ["s3a://lake/u//b", "s3a://lake/u/a"]);
    assert_eq!(finding(&flat, "double_slash"), Some("error"));

    mock.put_sized("u//day=1/e", 10);
    run(&mock, "plan s3a://lake/u --api read.text").fails(2, "u//day=1/e");
}

#[test]
fn a_key_with_a_dot_for_a_name_is_refused() {
    let mock = lake(&[("d/a", 10), ("d/./a", 10)]);
    run(&mock, "plan s3a://lake/d").fails(2, "s3a://lake/d/./a");
}
