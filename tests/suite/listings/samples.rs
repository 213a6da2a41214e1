//! The listings in `tests/listings`, as they are and as people save or damage them.

use std::fs;
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};
use splitscope::spark::plan::Planner;
use splitscope::spark::settings::{Key, Reader, SetBy, Settings, SparkVersion};
use splitscope::support::cancel::Cancel;

use super::inputs::{files_in, partitions, piped, sample};
use crate::generate::{seeded, tree};
use crate::project_file;
use crate::support::{Scratch, items};

#[test]
fn every_sample_gives_its_expected_result() {
    for path in files_in("tests/listings", "txt") {
        let run = piped("export", fs::read(&path).unwrap());
        if let Ok(cause) = fs::read_to_string(path.with_extension("refused")) {
            run.fails(2, cause.trim());
            continue;
        }
        let expected = fs::read(path.with_extension("json")).unwrap();
        let expected: Value = serde_json::from_slice(&expected).unwrap();
        let found = run.json();
        assert_eq!(found["root"], expected["root"], "{path:?}");
        let found_files = items(&found["files"]);
        let expected_files = items(&expected["files"]);
        assert_eq!(found_files.len(), expected_files.len(), "{path:?}");
        for (found_file, expected_file) in found_files.iter().zip(expected_files) {
            for (field, value) in expected_file.as_object().unwrap() {
                assert_eq!(&found_file[field], value, "{path:?}");
            }
        }
    }
}

fn gzipped(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(vec![], Compression::default());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn listings_as_people_save_them_give_the_clean_result() {
    for clean in [
        sample("fsck-hadoop3-racks"),
        sample("ls-flat-prompt"),
        sample("s3-flat-summarize"),
        sample("gsutil-recursive"),
        sample("s3api-prefix"),
        sample("az-blob-list"),
        sample("az-blob-table"),
        sample("dbutils-python"),
        sample("dbutils-scala"),
        sample("dbutils-table"),
        fs::read_to_string(project_file("assets/demo.json")).unwrap(),
    ] {
        let expected = piped("export", &clean).json();
        let marked = format!("\u{feff}{clean}");
        let session =
            format!("$ list /data\n2024-03-05 10:15:02 WARN slow\n-----\n{clean}\n$ exit");
        for saved in [
            clean.replace('\n', "\r\n").into_bytes(),
            clean.replace('\n', "\r").into_bytes(),
            clean.replace('\n', "   \n    ").into_bytes(),
            clean.trim_end().into(),
            session.into_bytes(),
            gzipped(&clean),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            marked.into_bytes(),
        ] {
            assert_eq!(piped("export", saved).json(), expected);
        }
    }
}

#[test]
fn a_gzipped_listing_that_is_cut_off_is_refused() {
    let whole = gzipped(&sample("ls-recursive-uri-bom"));
    piped("plan", &whole[..whole.len() - 9]).fails(2, "gzip data is cut off");
}

#[test]
fn a_hosts_file_names_the_nodes() {
    let scratch = Scratch::new();
    scratch.write("fsck.txt", sample("fsck-hadoop3-racks"));
    scratch.write(
        "hosts",
        "# cluster\r\n192.0.2.11\tdn11.example.org dn11 # first\r\n192.0.2.2 dn2\r\n::1 localhost\r\n",
    );
    let report = scratch.plan("day=1/part-1.txt --api textFile --listing fsck.txt --hosts hosts");
    assert_eq!(
        partitions(&report)[0]["hosts"],
        json!(["dn11.example.org", "dn2", "192.0.2.13"])
    );
    let without_hosts = "plan --listing fsck.txt";
    let with_hosts = "plan --listing fsck.txt --hosts hosts";
    scratch.run(without_hosts).prints("no --hosts mapping");
    scratch.run(with_hosts).prints("4 not in --hosts");
    scratch.write("hosts", "dn2 192.0.2.2\n");
    scratch.run(with_hosts).fails(2, "line 1");
}

#[derive(Debug)]
struct Edit {
    place: Index,
    removed_bytes: usize,
    inserted: String,
}

prop_compose! {
    fn edit()(
        place: Index,
        removed_bytes in 0..12_usize,
        inserted in "|[0-9]{1,20}|[ /:.,\\[\\]\n\"-]|é|\\x00",
    ) -> Edit {
        Edit { place, removed_bytes, inserted }
    }
}

/// Whether an error says where the fault is, or names one of the whole listing.
fn points_to_the_fault(error: &str) -> bool {
    const FAULTS_WITH_NO_LINE: [&str; 11] = [
        "it is empty",
        "not a listing",
        "JSON",
        "closing brace",
        "block",
        "is listed",
        "\"modified\"",
        "\"partitions\"",
        "\"table_name\"",
        "8 EiB",
        "path is empty",
    ];
    let mut after_line = error.split("line ").skip(1);
    after_line.any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        || FAULTS_WITH_NO_LINE
            .iter()
            .any(|fault| error.contains(fault))
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_damaged_listing_gives_a_plan_or_points_to_the_fault(
        path in select([files_in("tests/listings", "txt"), files_in("tests/stored", "json")].concat()),
        edits in prop::collection::vec(edit(), 0..4),
        end: Option<Index>,
    ) {
        let mut bytes = fs::read(path).unwrap();
        for edit in edits {
            let start = edit.place.index(bytes.len());
            let removed = start..bytes.len().min(start + edit.removed_bytes);
            bytes.splice(removed, edit.inserted.bytes());
        }
        if let Some(end) = end {
            bytes.truncate(end.index(bytes.len()));
        }
        let tree = match tree(&bytes) {
            Ok(tree) => tree,
            Err(error) => {
                prop_assert!(points_to_the_fault(&format!("{error:#}")), "{error:#}");
                return Ok(());
            }
        };
        // Splits of a sixteenth keep a huge size from making a huge plan.
        let split_size = 1 + tree.data.bytes as i64 / 16;
        let mut settings = Settings::new(SparkVersion::V4_3, 2).with(Key::SplitMin, split_size);
        settings.set_recursive(true, SetBy::Flag);
        for reader in Reader::HEADLINE {
            let Ok(plan) = Planner::new(tree.clone()).plan(reader, &settings, &Cancel::default()) else {
                continue;
            };
            let chunks = (0..plan.partition_count()).flat_map(|partition| plan.chunks(partition));
            let planned_bytes: u64 = chunks.map(|chunk| chunk.length).sum();
            prop_assert!(planned_bytes <= tree.data.bytes);
        }
    }
}
