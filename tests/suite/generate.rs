//! Seeded random listings and settings for the property tests.

use std::sync::Arc;
use strum::VariantArray;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use splitscope::cancel::Cancel;
use splitscope::listing::InputTree;
use splitscope::plan::{Plan, Planner};
use splitscope::settings::{Key, Reader, Settings, SparkVersion, Support, Unit};
use splitscope::source::{HostNames, Progress, import, select_in};

const BLOCK: u64 = 1000;

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Paths that never clash, with sizes that are often at the edge of a rule.
pub fn files(folders: &'static [&'static str]) -> impl Strategy<Value = Vec<(String, u64)>> {
    let size = prop_oneof![
        Just(0),
        1..20_u64,
        1..BLOCK,
        BLOCK..5 * BLOCK,
        (1..4_u64, 0..3_u64).prop_map(|(blocks, more)| blocks * BLOCK + more - 1),
        1099..1102_u64
    ];
    let name = (
        prop::sample::select(folders),
        prop::sample::select(&["", "", "", "", "", "_", "é "][..]),
        prop::sample::select(&["", ".txt", ".txt", ".gz", ".bz2"][..]),
    );
    let named = |(index, ((folder, start, suffix), size))| {
        (format!("{folder}{start}f{index}{suffix}"), size)
    };
    prop::collection::vec((name, size), 0..14)
        .prop_map(move |files| files.into_iter().enumerate().map(named).collect())
}

/// A JSON listing, half of the time with replicas.
pub fn listing(folders: &'static [&'static str]) -> impl Strategy<Value = Value> {
    (files(folders), prop::option::of(prop::collection::vec(0..7_u64, 11))).prop_map(|(files, picks)| {
        let file = |(index, (path, size)): (usize, &(String, u64))| {
            let site = |picks: &[u64], block: u64, shift: u64| {
                let node = (picks[(index + 3 * block as usize) % picks.len()] + shift) % 7;
                format!("/rack{}/node{node}", node % 3)
            };
            let blocks = picks.as_ref().map(|picks| {
                (0..size.div_ceil(BLOCK))
                    .map(|block| [site(picks, block, 0), site(picks, block, 2)])
                    .collect::<Vec<_>>()
            });
            json!({ "path": path, "size": size, "blocks": blocks })
        };
        json!({ "block_size": BLOCK, "files": files.iter().enumerate().map(file).collect::<Value>() })
    })
}

pub fn reader() -> impl Strategy<Value = Reader> {
    prop::sample::select(Reader::VARIANTS)
}

/// The keys that take a number and that splitscope models.
pub fn turnable_keys() -> Vec<Key> {
    let is_turnable =
        |key: &Key| key.spec().unit != Unit::Text && key.spec().support == Support::Modelled;
    Key::VARIANTS.iter().copied().filter(is_turnable).collect()
}

pub fn value_for(key: Key) -> BoxedStrategy<i64> {
    match key {
        Key::MinPartitions
        | Key::Cores
        | Key::Parallelism
        | Key::SqlMinPartitions
        | Key::SqlMaxPartitions
        | Key::LeafParallelism => (1..20_i64).boxed(),
        Key::Nodes | Key::Racks | Key::Replication | Key::Seed => (1..7_i64).boxed(),
        _ if key.spec().range == (0..=1) => (0..2_i64).boxed(),
        _ => prop_oneof![30..400_i64, 400..6000_i64].boxed(),
    }
}

pub fn settings() -> impl Strategy<Value = Settings> {
    let values: Vec<_> = turnable_keys()
        .iter()
        .map(|&key| prop::option::weighted(0.25, value_for(key)))
        .collect();
    (values, any::<bool>()).prop_map(|(values, has_pools)| {
        let mut settings = Settings::new(SparkVersion::V4_3, 2);
        turnable_keys()
            .iter()
            .zip(values)
            .for_each(|(&key, value)| settings.set(key, value));
        if has_pools {
            settings.pools = ["*.txt".to_owned()].into();
        }
        settings
    })
}

pub fn tree(listing: &[u8]) -> anyhow::Result<Arc<InputTree>> {
    Ok(Arc::new(select_in(
        import::read(listing, &HostNames::default(), &Progress::default())?,
        &[],
    )?))
}

pub fn planner(listing: &Value) -> Planner {
    Planner::new(tree(listing.to_string().as_bytes()).unwrap())
}

pub fn plan(planner: &Planner, reader: Reader, settings: &Settings) -> Option<Plan> {
    planner.plan(reader, settings, &Cancel::default()).ok()
}

/// Each partition's chunks and hosts, by name.
pub type Shape = Vec<(Vec<(String, u64, u64)>, Vec<String>)>;

pub fn shape(planner: &Planner, reader: Reader, settings: &Settings) -> Option<Shape> {
    let plan = plan(planner, reader, settings)?;
    let partition = |index| {
        let chunks = plan.chunks(index).map(|chunk| {
            (
                planner.tree.short_path(plan.file(chunk)),
                chunk.offset,
                chunk.length,
            )
        });
        let mut hosts: Vec<String> = plan.hosts(index).into_iter().map(str::to_owned).collect();
        hosts.sort();
        // Tied hosts go by the order in which a listing first names them, as Spark's go by chance.
        (
            chunks.collect(),
            if reader == Reader::TextFile && plan.host_choice(index).is_tied {
                vec![]
            } else {
                hosts
            },
        )
    };
    Some((0..plan.partition_count()).map(partition).collect())
}
