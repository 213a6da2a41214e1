//! Metadata and manifests that are cut short or changed give an error or a plan, and never a panic.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::Index;
use splitscope::input::{Progress, Source, SourceRequest, StatisticsWanted, StoreOptions};
use splitscope::spark::files::InputTree;
use splitscope::spark::plan::Planner;
use splitscope::spark::settings::{Reader, Settings, SparkVersion};
use splitscope::spark::sql::Clause;
use splitscope::support::cancel::Cancel;

use super::tables::{copy_of, metadata_files};
use crate::generate::seeded;
use crate::support::Scratch;

fn settings() -> Settings {
    let mut settings = Settings::new(SparkVersion::V4_1, 2);
    let clause = Clause::parse("id > 5 AND (city = 'Oslo' OR value LIKE 'v1%')").unwrap();
    settings.clause = Some(Arc::new(clause));
    settings
}

fn load(scratch: &Scratch) -> anyhow::Result<InputTree> {
    let request = SourceRequest {
        settings: &settings(),
        readers: &[Reader::named("iceberg").unwrap()],
        statistics: StatisticsWanted::All,
    };
    let paths = [scratch.path("data").display().to_string()];
    Source::open(&paths, &request, StoreOptions::default())?.load(&Progress::default())
}

/// Those of `events` without which it cannot be read.
fn needed_files(scratch: &Scratch) -> Vec<std::path::PathBuf> {
    let mut needed = metadata_files(scratch, |name| {
        name.contains(".avro") || name.starts_with("v9")
    });
    needed.retain(|path| with_contents(path, b"", || load(scratch).is_err()));
    // The metadata, the manifest list, two manifests of data and two of deletes.
    assert_eq!(needed.len(), 6);
    needed
}

fn with_contents<T>(path: &Path, contents: &[u8], action: impl FnOnce() -> T) -> T {
    let whole = fs::read(path).unwrap();
    fs::write(path, contents).unwrap();
    let result = action();
    fs::write(path, whole).unwrap();
    result
}

#[test]
fn a_file_that_is_cut_anywhere_is_an_error_that_names_it_or_a_warning() {
    let scratch = copy_of("events");
    for path in needed_files(&scratch) {
        let whole = fs::read(&path).unwrap();
        // An Avro file that ends after its header, where its last 16 bytes first stand, is whole in form.
        let marker = &whole[whole.len() - 16..];
        let header_end = whole.windows(16).position(|bytes| bytes == marker).unwrap() + 16;
        let lengths = (0..whole.len())
            .step_by(211)
            .chain([header_end, whole.len() - 1]);
        for length in lengths.filter(|&length| length < whole.len()) {
            match with_contents(&path, &whole[..length], || load(&scratch)) {
                // Nothing records the length of a manifest list.
                Ok(tree) => {
                    assert_eq!(length, header_end, "{}", path.display());
                    assert!(!tree.table.unwrap().snapshot.warnings.is_empty());
                }
                Err(error) => {
                    let message = format!("{error:#}");
                    assert!(message.contains(path.to_str().unwrap()), "{message}");
                }
            }
        }
    }
}

#[test]
fn changed_bytes_cause_no_panic() {
    let scratch = copy_of("events");
    let files = needed_files(&scratch);
    let byte = prop_oneof![any::<u8>(), Just(0xff), Just(0), b'0'..=b'9'];
    let changes = prop::collection::vec((any::<Index>(), any::<bool>(), byte), 1..4);
    proptest!(seeded(600), |(file in any::<Index>(), changes in changes)| {
        let path = file.get(&files);
        let mut bytes = fs::read(path).unwrap();
        for (place, is_in_records, byte) in changes {
            // Most of a small manifest is its header.
            let span = if is_in_records { 400 } else { bytes.len() };
            let place = bytes.len() - 1 - place.index(span);
            bytes[place] = byte;
        }
        if let Ok(tree) = with_contents(path, &bytes, || load(&scratch)) {
            let planner = Planner::new(Arc::new(tree));
            if let Err(no_plan) = planner.plan(Reader::named("iceberg").unwrap(), &settings(), &Cancel::default()) {
                prop_assert!(!no_plan.message().is_empty());
            }
        }
    });
}
