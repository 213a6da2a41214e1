//! A listing and its export give the same plans, hosts and assumptions.

use std::fs;
use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::select;
use splitscope::input::Progress;
use splitscope::input::listings::export;
use splitscope::spark::files::InputTree;
use splitscope::spark::plan::Planner;
use splitscope::spark::settings::{Reader, Settings};

use super::inputs::{files_in, ls, piped, s3_ls, sample};
use crate::generate::{self, partitions_or_failure, seeded, tree};
use crate::support::{MIB, Scratch};

/// Compares the whole JSON reports, so ties between hosts and every finding count too.
#[track_caller]
fn assert_export_keeps_the_report(paths: &str, listing: &[u8]) {
    let exported = piped(&format!("export {paths}"), listing).stdout;
    let plan = "plan --api textFile,wholeTextFiles,combineText,read.csv --recursive --cores 2 --format json";
    let before = piped(&format!("{plan} {paths}"), listing);
    let after = piped(plan, &exported);
    assert_eq!(after.stdout, before.stdout, "{exported}");
    assert_eq!(after.stderr, before.stderr, "{exported}");
    assert_eq!(piped("export", &exported).stdout, exported);
}

#[test]
fn every_sample_keeps_its_report() {
    let stored = files_in("tests/stored", "json");
    let mut samples = files_in("tests/listings", "txt");
    samples.retain(|path| !path.with_extension("refused").exists());
    for path in samples.iter().chain(&stored) {
        assert_export_keeps_the_report("", &fs::read(path).unwrap());
    }
}

#[test]
fn every_file_system_keeps_its_report() {
    for root in [
        "/d",
        "file:///d",
        "s3a://b/d",
        "gs://b/d",
        "abfss://c@a/d",
        "ofs://om/d",
        "other://b/d",
    ] {
        let paths = ["p9", "é", "k/", "k/a", "p10"].map(|name| format!("{root}/{name}"));
        let listing = ls(&paths.each_ref().map(String::as_str), 600 * MIB);
        assert_export_keeps_the_report("", listing.as_bytes());
    }
}

#[test]
fn paths_and_a_key_that_is_also_a_folder_are_kept() {
    let keys = s3_ls(&["t/w", "t/w/a", "t/x/a", "t/y/a"], 9);
    assert_export_keeps_the_report("", keys.as_bytes());
    assert_export_keeps_the_report("s3a://b/t/y s3a://b/t/w", keys.as_bytes());
    let fsck = sample("fsck-hadoop3-racks");
    assert_export_keeps_the_report("day=2 'day=1/*-0.txt'", fsck.as_bytes());
}

#[test]
fn a_table_above_the_exported_folder_is_kept() {
    let scratch = Scratch::with(&[("_delta_log/0.json", 9), ("k=1/a.parquet", 9)]);
    let exported = scratch.run("export data/k=1").json();
    assert_eq!(exported["tables_above"][0]["format"], "delta");
    let imported = tree(exported.to_string().as_bytes()).unwrap();
    let root = &imported.listing.info.tables_above[0].root;
    assert_eq!(root, scratch.path("data").to_str().unwrap());
}

fn assert_export_keeps_every_plan(original: Arc<InputTree>, settings: &Settings) {
    let mut exported = vec![];
    export::write(&original, &mut exported).unwrap();
    let before = Planner::new(original);
    let after = Planner::new(tree(&exported).unwrap());
    for reader in Reader::all() {
        assert_eq!(
            partitions_or_failure(&after, reader, settings),
            partitions_or_failure(&before, reader, settings),
            "{reader:?}"
        );
    }
}

const PATHS: &[&str] = &[
    "data",
    "data/*",
    "data/*/*.txt",
    "data/sub,data/k=1",
    "data/f0*",
];

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn an_exported_folder_keeps_every_plan(
        files in generate::files(&["", "", "sub/", "k=1/", "_t/", "sub/deep/"]),
        path in select(PATHS),
        has_odd_entries: bool,
        settings in generate::settings(),
    ) {
        let scratch = Scratch::new();
        for (name, size) in &files {
            scratch.file(&format!("data/{name}"), *size);
        }
        if has_odd_entries {
            scratch.folder("data/void");
            scratch.link("data/broken", "gone");
            scratch.file("data/a:b", 1);
        }
        let path = path.replace(",data", &format!(",{}", scratch.path("data").display()));
        let original = scratch.source(&path).load(&Progress::default()).unwrap();
        prop_assume!(!original.roots().is_empty());
        assert_export_keeps_every_plan(Arc::new(original), &settings);
    }

    #[test]
    fn an_exported_listing_keeps_every_plan(
        listing in generate::listing(&["", "a/", "a-b/"]),
        settings in generate::settings(),
    ) {
        let original = tree(listing.to_string().as_bytes()).unwrap();
        assert_export_keeps_every_plan(original, &settings);
    }
}
