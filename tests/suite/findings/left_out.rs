//! Data that Spark leaves out, and paths that miss what they were meant for.

use super::asking::{beside_a_clean_folder, findings};
use crate::support::Scratch;

#[test]
fn subfolders_and_key_folders() {
    let scratch = Scratch::with(&[("a", 1), ("d=1/b", 7)]);
    findings(&scratch, "data --api wholeTextFiles").has(
        "warning",
        "subfolder_left_out",
        "d=1/b (7 B)",
    );
    findings(&scratch, "data --api wholeTextFiles --recursive").are_all_info();
    findings(&scratch, "data --api read.csv").has("warning", "beside_key_folders", "a (1 B)");
    findings(&scratch, "data --api read.csv --recursive")
        .are_all_info()
        .has("info", "key_columns_lost", "d=1");
    findings(&scratch, "data/d=1 --api read.csv --recursive").lacks("key_columns_lost");
}

#[test]
fn hidden_names() {
    let file = beside_a_clean_folder("_data.txt", 5);
    findings(&file, "data/odd").has("warning", "hidden_file", "_data.txt (5 B)");
    findings(&file, "data/clean").are_all_info();
    let folder = beside_a_clean_folder("_temporary/b", 5);
    findings(&folder, "data/odd").has("warning", "hidden_folder", "_temporary/b");
    let tool = beside_a_clean_folder(".git/HEAD", 5);
    findings(&tool, "data/odd").are_all_info();
}

#[test]
fn files_that_are_skipped_on_purpose() {
    let scratch = beside_a_clean_folder("b._COPYING_", 5);
    findings(&scratch, "data/odd --api read.text").has("info", "copy_in_progress", "b._COPYING_");
    let filtered = "data/clean --api read.text --option pathGlobFilter";
    findings(&scratch, &format!("{filtered}=x")).has("info", "filtered_out", "a.txt");
    findings(&scratch, &format!("{filtered}=a.txt")).lacks("filtered_out");
}

#[test]
fn links() {
    let scratch = beside_a_clean_folder("b", 1);
    scratch.link("data/odd/link", "gone");
    scratch.link("data/odd/cycle", ".");
    scratch.link("data/clean/link", "a.txt");
    findings(&scratch, "data/odd --api wholeTextFiles")
        .has("warning", "broken_link", "link")
        .has("warning", "unknown_folder", "cycle");
    findings(&scratch, "data/clean --api wholeTextFiles").are_all_info();
}

/// Other systems refuse such a name.
#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_utf8() {
    use std::os::unix::ffi::OsStrExt;

    let scratch = Scratch::with(&[("a", 5)]);
    let name = std::ffi::OsStr::from_bytes(b"caf\xe9");
    std::fs::write(scratch.path("data").join(name), "x").unwrap();
    findings(&scratch, "data").has("warning", "name_not_utf8", "(1 B)");
}

#[test]
fn a_name_that_spark_takes_for_a_list_or_a_glob() {
    let scratch = Scratch::with(&[("a,b/x", 3), ("c[1]/y", 4), ("c1/z", 5), ("d/z", 5)]);
    findings(&scratch, "data/a,b").has("warning", "comma_in_path", "1 file (3 B)");
    findings(&scratch, "data/a,b --api read.text").lacks("comma_in_path");
    findings(&scratch, "data/c1,data/d --api read.text").has(
        "warning",
        "comma_in_path",
        "one by one",
    );
    findings(&scratch, "'data/c[1]'").has("warning", "glob_in_path", r"c\[1\]");
    findings(&scratch, r"'data/c\[1\]'").are_all_info();
}

#[test]
fn each_of_several_paths_is_checked() {
    let scratch = Scratch::with(&[("a,b/x", 3), ("c[1]/y", 4), ("c1/z", 5), ("d/z", 5)]);
    findings(&scratch, "data/d 'data/c[1]' data/a,b")
        .has("warning", "glob_in_path", "1 file (4 B)")
        .has("warning", "comma_in_path", "1 file (3 B)");
    findings(&scratch, "'data/{c1,d}' data/a,b --api read.text").are_all_info();
}

#[test]
fn a_key_that_is_both_a_file_and_the_given_folder() {
    let scratch = Scratch::new();
    let listing = "2026-01-01 00:00:00          0 t/w\n2026-01-01 00:00:00         20 t/w/a\n";
    scratch.write("listing", listing);
    let folder = "s3://b/t/w --listing listing";
    findings(&scratch, &format!("{folder} --api textFile")).has(
        "warning",
        "file_hides_folder",
        "w (0 B)",
    );
    findings(&scratch, &format!("{folder} --api read.text")).are_all_info();
    findings(&scratch, "'s3://b/t/w*' --listing listing --api textFile").lacks("file_hides_folder");
}
