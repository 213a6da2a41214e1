//! Which paths a listing was made for, and what a PATH selects from it or adds to it.

use serde_json::{Value, json};

use super::inputs::{S3, ls, of_each_chunk, partitions, piped, plan, s3_ls, sample};
use crate::support::{MIB, counts};

fn exported(paths: &str, listing: &str) -> Value {
    piped(&format!("export {paths}"), listing).json()
}

fn files_read(arguments: &str, listing: &str) -> Value {
    plan(&format!("{arguments} --api textFile"), listing)["plans"][0]["read"]["files"].clone()
}

#[test]
fn a_path_selects_inside_a_listing() {
    let fsck = sample("fsck-hadoop3-racks");
    for (path, files) in [
        ("day=1", 2),
        ("/data/logs/day=1/", 2),
        ("hdfs://nn/data/logs/day=2", 1),
        ("'*/part-0*'", 2),
        ("day=1,day=2", 3),
        ("day=1 day=2", 3),
    ] {
        assert_eq!(files_read(path, &fsck), files, "{path}");
    }
    piped("plan --api textFile", &fsck).fails(1, "Not a file");
    piped("plan /data", &fsck).fails(2, "outside the listing");
    piped("plan s3a://b/data/logs", &fsck).fails(2, "whose file system is HDFS");
    let flat = sample("ls-flat-prompt");
    piped("plan --recursive", flat).fails(2, "does not show what is in archive");
}

#[test]
fn a_listing_selects_what_its_command_was_given() {
    let selected = |listing: &str| exported("", listing)["select"]["rdd"].clone();
    let announced = |paths: &[&str]| format!("Found {} items\n{}", paths.len(), ls(paths, 1));
    assert_eq!(selected(&ls(&["/d/a[1]"], 1)), r"/d/a\[1\]");
    assert_eq!(selected(&announced(&["/d/a"])), Value::Null);
    assert_eq!(selected(&ls(&["/d/a", "/d/b"], 1)), Value::Null);
    let one_file = sample("fsck-one-file-no-locations");
    assert_eq!(selected(&one_file), "/data/dumps/users.csv");

    // As -ls '/d/*' prints them. Spark passes over the marker.
    let files = ls(&["/d/_SUCCESS", "/d/a"], 1);
    let matches = files + &announced(&["/d/x/1", "/d/x/2"]) + &announced(&["/d/y/1"]);
    assert_eq!(selected(&matches), "/d/a,/d/x,/d/y");
    assert_eq!(files_read("", &matches), 4);
    // As -ls -R '/d/*' prints them.
    let recursive = ls(&["/d/x/old/", "/d/x/old/1", "/d/y/1"], 1);
    assert_eq!(selected(&recursive), "/d/x,/d/y");
}

#[test]
fn a_path_names_the_listed_folder_above_all_s3_keys() {
    for path in ["s3://bucket/wh/t/", "wh/t", "/wh/t"] {
        piped(&format!("plan {path} --api textFile"), S3).fails(1, "raw is a subfolder");
    }
    for path in ["", "'wh/t/*'", "'*.csv'", "wh --recursive"] {
        assert_eq!(files_read(path, S3), 2, "{path}");
    }
}

#[test]
fn markers_show_the_listed_folder_and_are_no_files() {
    for marker in ["t/", "t/day=2/", "t/day=2_$folder$"] {
        let listing = exported("", &s3_ls(&["t/day=1/a", marker], 6));
        assert_eq!(listing["root"], "t", "{marker}");
        assert_eq!(listing["files"], json!([{"path": "day=1/a", "size": 6}]));
    }
}

#[test]
fn a_flat_listing_is_of_the_folder_that_its_paths_name() {
    let flat = s3_ls(&["a.csv", "b.json"], 1);
    for (paths, files) in [
        ("s3://b/wh/t/", 2),
        ("'s3://b/wh/t/*.csv'", 1),
        ("s3://b/wh/t/a.csv", 1),
        ("s3://b/wh/t/a.csv s3://b/wh/t/b.json", 2),
        ("s3://b/wh/t/a.csv,s3://b/wh/t/b.json", 2),
    ] {
        assert_eq!(exported(paths, &flat)["root"], "s3://b/wh/t", "{paths}");
        assert_eq!(files_read(paths, &flat), files, "{paths}");
    }
    piped("plan s3://b/t/ s3://b/u/", &flat).fails(2, "shows one folder");
    let with_subfolder = format!("PRE old/\n{flat}");
    piped("plan s3://b/t/old/", with_subfolder).fails(2, "does not show what is in old");
}

#[test]
fn a_path_gives_the_root_its_scheme_and_bucket() {
    let key = "--conf spark.hadoop.fs.s3a.bucket.lake.block.size=50m --api textFile";
    let listing = s3_ls(&["t/a"], 100 * MIB);
    let in_bucket = |name: &str| counts(&plan(&format!("s3a://{name}/t {key}"), &listing));
    assert_eq!(in_bucket("lake"), [Some(2)]);
    assert_eq!(in_bucket("pond"), [Some(4)]);
    piped("plan s3a://lake/t s3a://pond/t", &listing).fails(2, "outside the listing");
    let on_hdfs = exported("hdfs://nn:8020/d", &ls(&["/d/a", "/d/b"], 1));
    assert_eq!(on_hdfs["root"], "hdfs://nn:8020/d");
}

#[test]
fn the_scheme_of_ls_output_picks_the_file_system() {
    for (root, splits, is_simulated) in [
        ("/d", 8, true),
        ("file:///d", 32, false),
        ("s3n://b/d", 16, false),
        ("ofs://om/d", 4, true),
    ] {
        let report = plan("--api textFile", ls(&[&format!("{root}/a")], 1024 * MIB));
        assert_eq!(counts(&report), [Some(splits)], "{root}");
        assert_eq!(report["simulated"], is_simulated, "{root}");
        let is_on_localhost = partitions(&report)[0]["hosts"] == json!(["localhost"]);
        assert_eq!(is_on_localhost, !is_simulated, "{root}");
    }
    let local = plan("--api textFile", ls(&["file:///d/z", "file:///d/a"], 1));
    assert_eq!(of_each_chunk(&local, "path"), json!(["z", "a"]));
}
