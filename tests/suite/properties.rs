//! What must hold for every listing, reader, release and setting.

use std::collections::BTreeMap;
use std::ops::Range;

use proptest::prelude::*;
use serde_json::{Value, json};
use splitscope::answer::analysis::readers_in;
use splitscope::answer::explanation;
use splitscope::spark::files::{EntryId, EntryKind};
use splitscope::spark::plan::{FileFate, LimitedBy, PackLimit, Plan, Planner, Step, Trace};
use splitscope::spark::settings::{Key, Reader, Settings, SparkVersion};

use crate::generate::{self, NamedPartition, named_partitions, number_keys, plan, planner, seeded};
use crate::support::items;

const FLAT: &[&str] = &[""];
const NESTED: &[&str] = &["", "", "sub/", "k=1/", "k=2/", "_t/"];

/// Every reader's plan, but for those on which Spark fails with cause.
fn plans(planner: &Planner, settings: &Settings) -> Vec<Plan> {
    readers_in(SparkVersion::default())
        .filter_map(|reader| plan(planner, reader, settings))
        .collect()
}

fn partitions(
    planner: &Planner,
    reader: Reader,
    settings: &Settings,
) -> Option<Vec<NamedPartition>> {
    Some(named_partitions(
        &planner.tree,
        &plan(planner, reader, settings)?,
    ))
}

/// The nodes that hold each block of each file.
fn replicas(listing: &Value, settings: &Settings) -> BTreeMap<String, Vec<Vec<String>>> {
    let planner = planner(listing);
    let placement = planner.placement(settings);
    let name = |&node: &_| placement.topology().node_path(node).to_owned();
    let mut by_path = BTreeMap::new();
    let mut nodes = vec![];
    for &file in planner.tree.leaves.iter() {
        let blocks = placement.blocks(file);
        let mut by_block = vec![];
        for block in 0..blocks.count() {
            blocks.replicas(block, &mut nodes);
            by_block.push(nodes.iter().map(name).collect());
        }
        by_path.insert(planner.tree.short_path(file), by_block);
    }
    by_path
}

fn check_each_byte_is_read_once(planner: &Planner, plan: &Plan) {
    let listing = &planner.tree.listing;
    let mut ranges: BTreeMap<EntryId, Vec<Range<u64>>> = BTreeMap::new();
    for (partition, &size) in plan.sizes().iter().enumerate() {
        assert_eq!(
            plan.chunks(partition)
                .map(|chunk| chunk.length)
                .sum::<u64>(),
            size
        );
        for chunk in plan.chunks(partition) {
            let range = chunk.offset..chunk.offset + chunk.length;
            ranges.entry(plan.file(chunk)).or_default().push(range);
        }
    }
    for &file in planner.tree.leaves.iter() {
        if listing.kind(file) != EntryKind::File {
            continue;
        }
        let mut own = ranges.remove(&file).unwrap_or_default();
        own.sort_by_key(|range| range.start);
        let mut end = 0;
        for range in own {
            assert_eq!(range.start, end);
            end = range.end;
        }
        let is_read = plan.inputs.fate(file) == FileFate::Read;
        assert_eq!(end, if is_read { listing.size(file) } else { 0 });
    }
    assert!(ranges.is_empty());
}

fn check_steps_agree_with_partitions(planner: &Planner, plan: &Plan) {
    let made: Vec<usize> = plan.steps().filter_map(Step::partition).collect();
    assert!(made.into_iter().eq(0..plan.partition_count()));
    for step in plan.steps() {
        for &file in planner.tree.leaves.iter() {
            let has_chunk = plan.step_chunks(step).any(|chunk| plan.file(chunk) == file);
            assert_eq!(plan.step_touches(step, file), has_chunk);
        }
    }
}

/// Follows the sentence's advice, with ever bolder values, until it comes true.
fn check_named_setting_works(planner: &Planner, settings: &Settings, now: &Plan) {
    let sentence = explanation::what_to_change(now, settings);
    let Some(key) = explanation::setting_to_change(now) else {
        return;
    };
    assert!(
        settings.release_has(key) && sentence.contains(key.label()),
        "{sentence}"
    );
    assert!(
        !explanation::cannot_change(&planner.tree, settings, now, key),
        "{sentence}"
    );

    let promises_fewer = matches!(&now.trace, Trace::Pack(pack) if pack.limited_by == LimitedBy::Rule(PackLimit::LargeChunks));
    let is_a_count = matches!(
        key,
        Key::MinPartitions | Key::SqlMinPartitions | Key::SqlMaxPartitions
    );
    let current = settings.on(&planner.tree.listing).value(key);
    let mut value = current.unwrap_or(1 << 20);
    while (1..1 << 30).contains(&value) {
        let step = (value / 16).max(1);
        value += if is_a_count && !promises_fewer {
            step
        } else {
            -step
        };
        let lowest = settings
            .get(Key::MinPerNode)
            .max(settings.get(Key::MinPerRack));
        if key == Key::SplitMax
            && lowest.is_some_and(|lowest| (value..value + step).contains(&lowest))
        {
            value = lowest.unwrap();
        }
        let Some(changed) = plan(planner, now.reader, &settings.with(key, value.max(1))) else {
            continue;
        };
        let order = changed.partition_count().cmp(&now.partition_count());
        if order.is_ne() && order.is_lt() == promises_fewer {
            return;
        }
    }
    panic!("{}: no value bears out \"{sentence}\"", now.reader.name());
}

fn check_marked_settings_change_nothing(
    planner: &Planner,
    settings: &Settings,
    now: &Plan,
    values: &[i64],
) {
    for (key, &value) in number_keys().into_iter().zip(values) {
        if !explanation::cannot_change(&planner.tree, settings, now, key) {
            continue;
        }
        let changed = plan(planner, now.reader, &settings.with(key, value));
        let sizes = changed.as_ref().map(Plan::sizes);
        assert_eq!(
            sizes,
            Some(now.sizes()),
            "{:?}: {key:?} = {value}",
            now.reader
        );
    }
}

fn a_value_for_each_key() -> impl Strategy<Value = Vec<i64>> {
    let keys = number_keys().into_iter();
    keys.map(generate::value_for).collect::<Vec<_>>()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn every_byte_read_lies_in_exactly_one_partition(
        listing in generate::listing(NESTED),
        settings in generate::settings(),
    ) {
        let planner = planner(&listing);
        for plan in plans(&planner, &settings) {
            check_each_byte_is_read_once(&planner, &plan);
        }
    }

    #[test]
    fn the_steps_and_the_look_ups_agree_with_the_partitions(
        listing in generate::listing(FLAT),
        settings in generate::settings(),
    ) {
        let planner = planner(&listing);
        for plan in plans(&planner, &settings) {
            check_steps_agree_with_partitions(&planner, &plan);
        }
    }

    #[test]
    fn the_setting_to_change_changes_the_count_as_promised(
        listing in generate::listing(FLAT),
        settings in generate::settings(),
    ) {
        let planner = planner(&listing);
        for plan in plans(&planner, &settings) {
            check_named_setting_works(&planner, &settings, &plan);
        }
    }

    #[test]
    fn a_setting_said_to_make_no_difference_makes_none(
        listing in prop_oneof![generate::listing(FLAT), generate::listing(NESTED)],
        settings in generate::settings(),
        values in a_value_for_each_key(),
    ) {
        let planner = planner(&listing);
        for plan in plans(&planner, &settings) {
            check_marked_settings_change_nothing(&planner, &settings, &plan, &values);
        }
    }

    /// Recorded replicas are checked against Spark, so this carries that check over to the simulation.
    #[test]
    fn simulated_replicas_plan_as_recorded_ones_do(
        listing in generate::listing(FLAT),
        mut settings in generate::settings(),
    ) {
        settings.set(Key::BlockSize, None);
        settings.set(Key::Nodes, None);
        let simulating = settings.with(Key::Nodes, 6);
        let placed = replicas(&listing, &simulating);
        let mut files = items(&listing["files"]).to_vec();
        for file in &mut files {
            file["blocks"] = json!(placed[file["path"].as_str().unwrap()]);
        }
        // The simulation imagines the files on HDFS, which has its own order.
        let recorded = planner(&json!({ "root": "hdfs://nn/d", "block_size": listing["block_size"], "files": files }));
        let simulated = planner(&listing);
        for reader in readers_in(SparkVersion::default()) {
            assert_eq!(partitions(&simulated, reader, &simulating), partitions(&recorded, reader, &settings));
        }
    }

    #[test]
    fn a_new_file_moves_no_simulated_replica(mut listing in generate::listing(NESTED), nodes in 1..30_i64) {
        let settings = Settings::new(SparkVersion::default(), 2).with(Key::Nodes, nodes).with(Key::Racks, 3);
        let before = replicas(&listing, &settings);
        listing["files"].as_array_mut().unwrap().push(json!({ "path": "a/new", "size": 2500 }));
        let mut after = replicas(&listing, &settings);
        assert_eq!(after.remove("a/new").map(|blocks| blocks.len()), Some(3));
        assert_eq!(before, after);
    }

    #[test]
    fn a_planner_that_remembers_answers_as_a_fresh_one(
        listing in generate::listing(NESTED),
        asked in prop::collection::vec((generate::reader(), generate::settings()), 4),
    ) {
        let remembering = planner(&listing);
        for (reader, settings) in asked {
            // wholeTextFiles is the reader for which the planner keeps most.
            for reader in [reader, Reader::WholeTextFiles] {
                let fresh = partitions(&planner(&listing), reader, &settings);
                assert_eq!(partitions(&remembering, reader, &settings), fresh);
            }
        }
    }
}
