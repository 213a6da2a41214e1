//! What must hold for every listing, reader and setting.

use std::collections::BTreeMap;

use proptest::prelude::*;
use serde_json::{Value, json};
use splitscope::explain;
use splitscope::listing::EntryKind;
use splitscope::plan::FileFate;
use splitscope::settings::{Key, Reader, Settings, SparkVersion};

use crate::generate::{self, plan, planner, seeded, shape};
use crate::support::items;

const FLAT: &[&str] = &[""];
const NESTED: &[&str] = &["", "", "sub/", "k=1/", "k=2/", "_t/"];

fn replicas(listing: &Value, settings: &Settings) -> BTreeMap<String, Vec<Vec<String>>> {
    let planner = planner(listing);
    let (tree, placement) = (&planner.tree, planner.placement(settings));
    let blocks = |id| {
        let (locations, mut sites) = (placement.blocks(id), vec![]);
        let block = |block| {
            locations.replicas(block, &mut sites);
            sites
                .iter()
                .map(|&site| placement.topology().node_path(site).to_owned())
                .collect()
        };
        (0..locations.count()).map(block).collect()
    };
    tree.leaves
        .iter()
        .map(|&id| (tree.short_path(id), blocks(id)))
        .collect()
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn every_byte_read_lies_in_exactly_one_partition(listing in generate::listing(NESTED), reader in generate::reader(), settings in generate::settings()) {
        let planner = planner(&listing);
        let (Some(plan), files) = (plan(&planner, reader, &settings), &planner.tree.listing) else { return Ok(()) };
        let mut ranges: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for partition in 0..plan.partition_count() {
            prop_assert_eq!(plan.chunks(partition).map(|chunk| chunk.length).sum::<u64>(), plan.sizes()[partition]);
            plan.chunks(partition).for_each(|chunk| ranges.entry(plan.file(chunk)).or_default().push((chunk.offset, chunk.length)));
        }
        for &id in planner.tree.leaves.iter().filter(|&&id| files.kind(id) == EntryKind::File) {
            let mut own = ranges.remove(&id).unwrap_or_default();
            own.sort_unstable();
            let end = own.iter().try_fold(0, |end, &(offset, length)| (offset == end).then_some(end + length));
            prop_assert_eq!(end, Some(if plan.inputs.fate(id) == FileFate::Read { files.size(id) } else { 0 }));
        }
        prop_assert!(ranges.is_empty());
    }

    #[test]
    fn the_log_and_the_look_ups_agree_with_the_partitions(listing in generate::listing(FLAT), reader in generate::reader(), settings in generate::settings()) {
        let planner = planner(&listing);
        let Some(plan) = plan(&planner, reader, &settings) else { return Ok(()) };
        let made: Vec<usize> = plan.steps().iter().filter_map(|step| step.partition()).collect();
        prop_assert_eq!(made, Vec::from_iter(0..plan.partition_count()));
        for &step in plan.steps() {
            let words = explain::step(&planner.tree, &settings, &plan, step);
            let name = format!("P{}", step.made_before);
            prop_assert_eq!(words.split(' ').any(|word| word == name), step.partition().is_some(), "{}", words);
            for &file in planner.tree.leaves.iter() {
                prop_assert_eq!(plan.step_touches(step, file), plan.step_chunks(step).any(|chunk| plan.file(chunk) == file));
            }
        }
    }

    #[test]
    fn a_setting_marked_powerless_changes_nothing(
        listing in generate::listing(NESTED),
        reader in generate::reader(),
        settings in generate::settings(),
        values in generate::turnable_keys().iter().map(|&key| generate::value_for(key)).collect::<Vec<_>>(),
    ) {
        let planner = planner(&listing);
        let Some(now) = plan(&planner, reader, &settings) else { return Ok(()) };
        for (&key, value) in generate::turnable_keys().iter().zip(values).filter(|&(&key, _)| explain::cannot_change(&planner.tree, &settings, &now, key)) {
            let changed = plan(&planner, reader, &settings.with(key, value)).map(|plan| plan.sizes().to_vec());
            prop_assert_eq!(changed.as_deref(), Some(now.sizes()), "{:?} = {}", key, value);
        }
    }

    /// Recorded replicas are checked against Spark, so this carries that check over to the simulation.
    #[test]
    fn simulated_replicas_plan_as_recorded_ones_do(listing in generate::listing(FLAT), reader in generate::reader(), mut settings in generate::settings()) {
        settings.set(Key::BlockSize, None);
        let simulating = settings.with(Key::Nodes, 6);
        let placed = replicas(&listing, &simulating);
        let files = items(&listing["files"]).iter().map(|file| json!({ "path": file["path"], "size": file["size"], "blocks": placed[file["path"].as_str().unwrap()] }));
        let recorded = json!({ "block_size": listing["block_size"], "files": files.collect::<Value>() });
        settings.set(Key::Nodes, None);
        prop_assert_eq!(shape(&planner(&listing), reader, &simulating), shape(&planner(&recorded), reader, &settings));
    }

    #[test]
    fn a_new_file_moves_no_simulated_replica(mut listing in generate::listing(NESTED), nodes in 1..30_i64) {
        let settings = Settings::new(SparkVersion::V4_3, 2).with_all(&[(Key::Nodes, nodes), (Key::Racks, 3)]);
        let before = replicas(&listing, &settings);
        listing["files"].as_array_mut().unwrap().push(json!({ "path": "a/new", "size": 2500 }));
        let mut after = replicas(&listing, &settings);
        prop_assert_eq!(after.remove("a/new").map(|blocks| blocks.len()), Some(3));
        prop_assert_eq!(before, after);
    }

    #[test]
    fn a_planner_that_remembers_answers_as_a_fresh_one(listing in generate::listing(NESTED), asked in prop::collection::vec((generate::reader(), generate::settings()), 4)) {
        let remembering = planner(&listing);
        for (reader, settings) in asked.iter().flat_map(|(reader, settings)| [(*reader, settings), (Reader::WholeTextFiles, settings)]) {
            prop_assert_eq!(shape(&remembering, reader, settings), shape(&planner(&listing), reader, settings));
        }
    }
}
