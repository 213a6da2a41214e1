//! Tables made by hand, with the partitions worked out by arithmetic.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::formula::BinsFormula;
use super::{interleaving, packing, sizing, slicing};
use crate::spark::files::EntryId;
use crate::spark::files::TableKind;
use crate::spark::files::table_log::{Details, TableFile, TableSnapshot, TableVersion};
use crate::spark::plan::PlainFiles;
use crate::spark::plan::failure::NoPlan;
use crate::spark::plan::input_files::InputFiles;
use crate::spark::plan::table_inputs::{ScannedFile, TableInputs};
use crate::spark::settings::{Key, SetBy, Settings, SparkVersion, ValueSource};
use crate::support::cancel::Cancel;
use crate::support::text::{GIB, MIB};

fn file(size: u64, split_offsets: &[u64]) -> TableFile {
    TableFile {
        size,
        split_offsets: split_offsets.into(),
        ..TableFile::default()
    }
}

/// Files of one row group each, which starts at byte 0.
fn whole_files(sizes: &[u64]) -> Vec<TableFile> {
    sizes.iter().map(|&size| file(size, &[0])).collect()
}

fn table(files: Vec<TableFile>, properties: &[(&str, &str)]) -> TableInputs {
    let owned = |&(name, value): &(&str, &str)| (name.to_owned(), value.to_owned());
    let snapshot = TableSnapshot {
        version: TableVersion::default(),
        files: files.into(),
        properties: properties.iter().map(owned).collect::<BTreeMap<_, _>>(),
        history: vec![],
        dead: None,
        warnings: vec![],
        details: Details::new(PlainFiles(TableKind::with_id("iceberg").unwrap())),
    };
    TableInputs {
        files: snapshot.files.indices().map(ScannedFile::plain).collect(),
        snapshot: Arc::new(snapshot),
    }
}

fn inputs_of(table: &TableInputs) -> InputFiles {
    let ids = || table.files.indices();
    InputFiles {
        files: ids().map(|input| EntryId::new(input.index())).collect(),
        sizes: Arc::new(ids().map(|input| table.file(input).size).collect()),
        codecs: ids().map(|_| None).collect(),
        bytes: ids().map(|input| table.file(input).size).sum(),
        ..InputFiles::default()
    }
}

/// From words such as `lookback=2 spark.sql.shuffle.partitions=4`, on two cores.
fn settings(words: &str) -> Settings {
    let mut settings = Settings::new(SparkVersion::default(), 2);
    for word in words.split_whitespace() {
        let (name, value) = word.split_once('=').unwrap();
        if name.starts_with("spark.") {
            settings.set_conf(name, value, SetBy::Conf);
        } else {
            settings.set_option(name, value);
        }
    }
    settings
}

fn formula(table: &TableInputs, words: &str) -> Result<BinsFormula, NoPlan> {
    let mut formula = sizing::formula(&settings(words), table, inputs_of(table).bytes)?;
    formula.totals = slicing::totals(table, &formula)?;
    Ok(formula)
}

/// Each chunk as `FILE:OFFSET+LENGTH`, with a bar between partitions.
fn partitions(table: &TableInputs, words: &str) -> String {
    let formula = formula(table, words).unwrap();
    let packer = packing::pack(table, &formula, &Cancel::default()).unwrap();
    let allocation = packer.recorder.allocation;
    let inputs = inputs_of(table);
    let mut partitions = vec![];
    for partition in 0..allocation.partition_count() {
        let mut chunks = vec![];
        for chunk in allocation.partitions.get(partition) {
            let chunk = chunk.resolve(&allocation.parts, &inputs);
            chunks.push(format!(
                "{}:{}+{}",
                chunk.input.index(),
                chunk.offset,
                chunk.length
            ));
        }
        partitions.push(chunks.join(" "));
    }
    partitions.join(" | ")
}

#[test]
fn the_adaptive_size_lies_between_16_mib_and_the_target() {
    for (bytes, words, expected) in [
        (GIB, "", 16 * MIB),
        (10_000 * MIB, "", 50 * MIB),
        (199 * 128 * MIB, "", 199 * 128 * MIB / 200),
        (199 * 128 * MIB + 1, "", 128 * MIB),
        (GIB, "split-size=134217728", 128 * MIB),
        (GIB, "spark.sql.shuffle.partitions=16", 64 * MIB),
        (
            GIB,
            "spark.sql.shuffle.partitions=16 spark.default.parallelism=32",
            32 * MIB,
        ),
        (
            GIB,
            "spark.sql.adaptive.coalescePartitions.initialPartitionNum=16",
            64 * MIB,
        ),
        (
            GIB,
            "spark.sql.iceberg.read.adaptive-split-size.parallelism=32",
            32 * MIB,
        ),
        (
            GIB,
            "spark.sql.iceberg.read.adaptive-split-size.enabled=false",
            128 * MIB,
        ),
    ] {
        let table = table(whole_files(&[bytes]), &[]);
        assert_eq!(
            formula(&table, words).unwrap().split_size(),
            expected,
            "{bytes} {words}"
        );
    }
}

#[test]
fn an_option_wins_over_the_session_and_that_over_the_table() {
    let property = "read.split.target-size";
    let table = table(whole_files(&[10]), &[(property, "300")]);
    let session = "spark.sql.iceberg.read.split-size=200";
    for (words, value, source) in [
        ("", 300, ValueSource::Table(property)),
        (
            session,
            200,
            ValueSource::Given(Key::IcebergSessionSplitSize),
        ),
        (
            &format!("{session} splitSize=100"),
            100,
            ValueSource::Given(Key::IcebergSplitSize),
        ),
    ] {
        let target = formula(&table, words).unwrap().target;
        assert_eq!((target.value, target.source), (value, source));
    }
}

#[test]
fn a_value_that_iceberg_does_not_take_fails_by_name() {
    for (property, words, named) in [
        ("10", "split-size=64m", "split-size"),
        ("10", "split-size=0", "split-size"),
        ("10", "file-open-cost=-1", "file-open-cost"),
        ("0", "", "read.split.planning-lookback"),
        ("ten", "", "read.split.planning-lookback"),
    ] {
        let table = table(
            whole_files(&[10]),
            &[("read.split.planning-lookback", property)],
        );
        let no_plan = formula(&table, words).unwrap_err();
        assert!(
            no_plan.is_spark_failure() && no_plan.message().contains(named),
            "{no_plan:?}"
        );
    }
}

#[test]
fn row_groups_stay_whole_and_neighbours_in_a_bin_merge() {
    let table = table(vec![file(204, &[4, 34, 64, 184, 194])], &[]);
    assert_eq!(
        partitions(&table, "split-size=100 file-open-cost=0"),
        "0:4+60 0:184+20 | 0:64+120"
    );
}

#[test]
fn a_file_without_sound_offsets_is_cut_at_the_split_size() {
    for offsets in [&[][..], &[4, 4], &[9, 4], &[4, 250]] {
        let table = table(vec![file(250, offsets), file(0, &[])], &[]);
        assert_eq!(
            partitions(&table, "split-size=100 file-open-cost=0"),
            "0:0+100 | 0:100+100 | 0:200+50"
        );
    }
}

#[test]
fn past_the_lookback_the_heaviest_bin_closes_and_of_equals_the_oldest() {
    let table = table(whole_files(&[60, 70, 70, 90, 30]), &[]);
    assert_eq!(
        partitions(&table, "split-size=100 file-open-cost=0 lookback=2"),
        "1:0+70 | 3:0+90 | 0:0+60 4:0+30 | 2:0+70"
    );
}

#[test]
fn every_row_group_bears_all_the_deletes_of_its_file() {
    let mut table = table(vec![file(30, &[0, 10, 20])], &[]);
    table.files[0].delete_count = 2;
    table.files[0].delete_bytes = 40;
    // Each weighs 10 + 40, or 3 opens of 17.
    assert_eq!(
        partitions(&table, "split-size=100 file-open-cost=16"),
        "0:0+20 | 0:20+10"
    );
    assert_eq!(
        partitions(&table, "split-size=100 file-open-cost=17"),
        "0:0+10 | 0:10+10 | 0:20+10"
    );
}

#[test]
fn other_interleavings_differ_and_keep_the_order_within_each_manifest() {
    let mut table = table(whole_files(&[10; 30]), &[]);
    for (input, file) in table.files.iter_mut_enumerated() {
        file.manifest = input.raw() / 10;
    }
    let mut orders = vec![];
    for seed in 1..=8 {
        let other = interleaving::in_other_interleaving(&inputs_of(&table), &table, seed);
        let mut files = other.table.unwrap().files.raw;
        orders.push(files.iter().map(|file| file.id).collect::<Vec<_>>());
        files.sort_by_key(|file| file.manifest);
        assert!(files.iter().map(|file| file.id.index()).eq(0..30));
    }
    orders.sort();
    orders.dedup();
    assert!(orders.len() > 4);
}
