//! Seeded random listings and settings for the property tests.

use std::sync::Arc;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use splitscope::input::listings::import;
use splitscope::input::{HostNames, Progress, select_in};
use splitscope::spark::files::InputTree;
use splitscope::spark::plan::{FailureKind, NoPlan, Plan, Planner};
use splitscope::spark::settings::{Key, Reader, Settings, SparkVersion, Support, Unit};
use splitscope::support::cancel::Cancel;
use strum::VariantArray;

const BLOCK: u64 = 1000;
const NODES: u64 = 7;

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Often at the edge of a rule.
fn file_size() -> impl Strategy<Value = u64> {
    let around_a_block_end =
        (1..4_u64, 0..3_u64).prop_map(|(blocks, more)| blocks * BLOCK + more - 1);
    let around_the_slop = 1099..1102_u64;
    prop_oneof![
        Just(0),
        1..20_u64,
        1..BLOCK,
        BLOCK..5 * BLOCK,
        around_a_block_end,
        around_the_slop
    ]
}

/// Paths that never clash, each with its size.
pub fn files(folders: &'static [&'static str]) -> impl Strategy<Value = Vec<(String, u64)>> {
    let start = select(&["", "", "", "", "", "_", "é "][..]);
    let suffix = select(&["", ".txt", ".txt", ".gz", ".gz", ".bz2"][..]);
    let file = (select(folders), start, suffix, file_size());
    prop::collection::vec(file, 0..14).prop_map(|drawn| {
        let mut files = vec![];
        for (index, (folder, start, suffix, size)) in drawn.into_iter().enumerate() {
            files.push((format!("{folder}{start}f{index}{suffix}"), size));
        }
        files
    })
}

/// A JSON listing, half of the time with replicas.
pub fn listing(folders: &'static [&'static str]) -> impl Strategy<Value = Value> {
    let nodes = prop::option::of(prop::collection::vec(0..NODES, 11));
    (files(folders), nodes).prop_map(|(files, nodes)| {
        let mut entries = vec![];
        for (index, (path, size)) in files.into_iter().enumerate() {
            let blocks = nodes.as_ref().map(|nodes| replicas(nodes, index, size));
            entries.push(json!({ "path": path, "size": size, "blocks": blocks }));
        }
        json!({ "block_size": BLOCK, "files": entries })
    })
}

/// Two for each block of a file, on nodes that are taken from the list.
fn replicas(nodes: &[u64], file_index: usize, size: u64) -> Vec<Vec<String>> {
    let name = |node: u64| format!("/rack{}/node{node}", node % 3);
    let mut blocks = vec![];
    for block in 0..size.div_ceil(BLOCK) as usize {
        let first = nodes[(file_index + 3 * block) % nodes.len()];
        blocks.push(vec![name(first), name((first + 2) % NODES)]);
    }
    blocks
}

/// One that reads folders, since a table's needs a log.
pub fn reader() -> impl Strategy<Value = Reader> {
    select(Reader::OF_FILES)
}

/// The keys that take a number and that splitscope models.
pub fn number_keys() -> Vec<Key> {
    let mut keys = Key::VARIANTS.to_vec();
    keys.retain(|key| key.spec().unit != Unit::Text && key.spec().support == Support::Modelled);
    keys
}

pub fn value_for(key: Key) -> BoxedStrategy<i64> {
    match key.spec().unit {
        Unit::Switch => (0..2_i64).boxed(),
        Unit::Size => prop_oneof![30..400_i64, 400..6000_i64].boxed(),
        _ if matches!(key, Key::Nodes | Key::Racks | Key::Replication)
            || key.describes_cluster() =>
        {
            (1..7_i64).boxed()
        }
        _ => (1..20_i64).boxed(),
    }
}

fn chance_of_being_set(key: Key) -> f64 {
    match key {
        // At their defaults of megabytes, these would overrule every other term for such small files.
        Key::SqlOpenCost | Key::FilesOpenCost => 0.8,
        Key::SqlMaxBytes | Key::FilesMaxBytes | Key::SplitMax => 0.5,
        _ if key.describes_cluster() => 0.05,
        _ => 0.25,
    }
}

/// For any release.
pub fn settings() -> impl Strategy<Value = Settings> {
    let maybe_value = |key| prop::option::weighted(chance_of_being_set(key), value_for(key));
    let values: Vec<_> = number_keys().into_iter().map(maybe_value).collect();
    let version = select(SparkVersion::VARIANTS);
    (values, version, any::<bool>()).prop_map(|(values, version, has_pools)| {
        let mut settings = Settings::new(version, 2);
        for (key, value) in number_keys().into_iter().zip(values) {
            settings.set(key, value);
        }
        if has_pools {
            settings.pools = ["*.txt".to_owned()].into();
        }
        settings
    })
}

pub fn tree(listing: &[u8]) -> anyhow::Result<Arc<InputTree>> {
    let listing = import::read(listing, &HostNames::default(), &Progress::default())?;
    Ok(Arc::new(select_in(listing, &[])?))
}

pub fn planner(listing: &Value) -> Planner {
    Planner::new(tree(listing.to_string().as_bytes()).unwrap())
}

/// `None` where Spark fails for a cause that the generated files and settings hold. Any other failure panics.
pub fn plan(planner: &Planner, reader: Reader, settings: &Settings) -> Option<Plan> {
    match planner.plan(reader, settings, &Cancel::default()) {
        Ok(plan) => Some(plan),
        Err(NoPlan::SparkFails(failure))
            if has_cause(failure.kind, &planner.tree, reader, settings) =>
        {
            None
        }
        Err(no_plan) => panic!("{}", no_plan.sentence(reader)),
    }
}

fn has_cause(kind: FailureKind, tree: &InputTree, reader: Reader, settings: &Settings) -> bool {
    let is_positive = |key| settings.get(key).is_some_and(|value| value > 0);
    let skips_subfolders = tree.has_subfolders && !is_positive(reader.recursion_key());
    match kind {
        FailureKind::NoSuchReader => reader == Reader::Xml && settings.version < SparkVersion::V4_0,
        FailureKind::NotAFile => {
            reader == Reader::TextFile && skips_subfolders && !is_positive(Key::IgnoreSubfolders)
        }
        FailureKind::SubfolderOnHdfs => {
            let is_on_hdfs = settings.on(&tree.listing).file_system().name == "HDFS";
            reader.is_rdd() && reader.records().are_whole_files() && skips_subfolders && is_on_hdfs
        }
        FailureKind::MinimumAboveMaximum => {
            // Spark lowers a minimum to its own maximum, so only split.maxsize or the other minimum can be in the way.
            let node = settings.get(Key::MinPerNode).unwrap_or(0);
            let rack = settings.get(Key::MinPerRack).unwrap_or(0);
            let maximum = settings.get(Key::SplitMax).unwrap_or(i64::MAX);
            reader.rule().goes_by_replicas()
                && (node.max(rack) > maximum || (1..node).contains(&rack))
        }
        FailureKind::ConflictingFolders => {
            reader.is_dataframe() && skips_subfolders && has_mixed_folders(tree)
        }
        FailureKind::ZeroSplitSize => {
            reader.is_dataframe() && settings.get(Key::SqlOpenCost) == Some(0)
        }
        _ => false,
    }
}

/// Whether some files lie in `key=value` folders, and some in plain ones.
fn has_mixed_folders(tree: &InputTree) -> bool {
    let paths: Vec<String> = tree
        .leaves
        .iter()
        .map(|&file| tree.short_path(file))
        .collect();
    let is_in_key_folder = |path: &String| path.contains('=');
    let is_in_plain_folder = |path: &String| path.contains('/') && !path.contains('=');
    paths.iter().any(is_in_key_folder) && paths.iter().any(is_in_plain_folder)
}

/// A partition by the names of its files and hosts, which two listings of the same files share.
#[derive(Debug, PartialEq)]
pub struct NamedPartition {
    pub chunks: Vec<NamedChunk>,
    pub hosts: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub struct NamedChunk {
    pub path: String,
    pub offset: u64,
    pub length: u64,
}

/// The partitions by name, or the kind of failure.
pub fn partitions_or_failure(
    planner: &Planner,
    reader: Reader,
    settings: &Settings,
) -> Result<Vec<NamedPartition>, FailureKind> {
    match planner.plan(reader, settings, &Cancel::default()) {
        Ok(plan) => Ok(named_partitions(&planner.tree, &plan)),
        Err(no_plan) => Err(no_plan.failure().unwrap().kind),
    }
}

pub fn named_partitions(tree: &InputTree, plan: &Plan) -> Vec<NamedPartition> {
    let mut partitions = vec![];
    for partition in 0..plan.partition_count() {
        let chunks = plan.chunks(partition).map(|chunk| NamedChunk {
            path: tree.short_path(plan.file(chunk)),
            offset: chunk.offset,
            length: chunk.length,
        });
        let mut hosts: Vec<String> = plan
            .hosts(partition)
            .into_iter()
            .map(str::to_owned)
            .collect();
        hosts.sort();
        // Tied hosts go by the order in which a listing first names them, as Spark's go by chance.
        if plan.reader == Reader::TextFile && plan.host_choice(partition).is_tied {
            hosts.clear();
        }
        let chunks = chunks.collect();
        partitions.push(NamedPartition { chunks, hosts });
    }
    partitions
}
