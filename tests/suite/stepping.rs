//! The steps of a plan, held against a plain tally that starts from the files and goes forwards.

use std::collections::BTreeMap;

use proptest::prelude::*;
use serde_json::{Value, json};
use splitscope::answer::explanation::Narrator;
use splitscope::answer::stepping::{Moment, Position, RuleState, Schedule, Stepping};
use splitscope::spark::cluster::RackId;
use splitscope::spark::plan::{Chunk, CombineDecision, CombineStep, Place, Plan, Trace};
use splitscope::spark::settings::{Key, Reader, Settings, SparkVersion};
use splitscope::support::cancel::Cancel;

use crate::generate::{self, plan, planner, seeded};

const FLAT: &[&str] = &[""];
const COMBINING: &[Reader] = &[
    Reader::WholeTextFiles,
    Reader::BinaryFiles,
    Reader::CombineText,
];

fn prepare(plan: &Plan) -> Stepping {
    Stepping::prepare(plan, &Cancel::default()).unwrap()
}

/// The nodes that hold a chunk's first byte, and their racks.
fn holders(plan: &Plan, chunk: Chunk) -> Vec<Place> {
    let blocks = plan.placement.blocks(plan.file(chunk));
    let mut replicas = vec![];
    blocks.replicas(blocks.block_at(chunk.offset), &mut replicas);
    if replicas.is_empty() {
        return vec![Place::Rack(RackId::DEFAULT)];
    }
    let nodes = replicas
        .into_iter()
        .map(|id| plan.placement.topology().node(id));
    nodes
        .flat_map(|node| [Place::Node(node.host), Place::Rack(node.rack)])
        .collect()
}

struct Tallied {
    length: u64,
    places: Vec<Place>,
}

/// The chunks of the current pool that are in no partition yet, by file and offset.
#[derive(Default)]
struct Tally(BTreeMap<(usize, u64), Tallied>);

fn key(chunk: Chunk) -> (usize, u64) {
    (chunk.input.index(), chunk.offset)
}

impl Tally {
    fn of_files(plan: &Plan, is_in_pool: impl Fn(Chunk) -> bool) -> Self {
        let mut tally = Self::default();
        for input in plan.inputs.files.indices() {
            for &chunk in plan.file_chunks(input).chunks() {
                if is_in_pool(chunk) {
                    let tallied = Tallied {
                        length: chunk.length,
                        places: holders(plan, chunk),
                    };
                    tally.0.insert(key(chunk), tallied);
                }
            }
        }
        tally
    }

    fn take(&mut self, plan: &Plan, step: CombineStep) {
        for chunk in plan.step_chunks(step) {
            match step.decision {
                CombineDecision::TooLittle(Place::Node(_), ..) => {}
                CombineDecision::TooLittle(..) => {
                    self.0.get_mut(&key(chunk)).unwrap().places = vec![Place::Leftovers];
                }
                _ => assert!(self.0.remove(&key(chunk)).is_some(), "taken twice"),
            }
        }
    }

    fn free(&self, place: Place) -> u64 {
        let held = self
            .0
            .values()
            .filter(|chunk| chunk.places.contains(&place));
        held.map(|chunk| chunk.length).sum()
    }

    fn check(&self, moment: &Moment) {
        let mut places = vec![Place::Leftovers];
        for rack in moment.racks() {
            places.push(Place::Rack(rack.id));
            places.extend(rack.hosts.iter().copied().map(Place::Node));
        }
        for &place in &places {
            assert_eq!(moment.free(place), self.free(place), "{place:?}");
            let drawn = moment
                .portions(place)
                .into_iter()
                .filter(|portion| !portion.is_taken);
            assert_eq!(
                drawn.map(|portion| portion.bytes).sum::<u64>(),
                self.free(place)
            );
        }
        for chunk in self.0.values().filter(|chunk| chunk.length > 0) {
            assert!(chunk.places.iter().all(|place| places.contains(place)));
        }
    }
}

/// Checks the positions that are multiples of `stride`. The only pool that `generate` makes is `*.txt`.
fn check_passes(listing: &Value, reader: Reader, settings: &Settings, stride: usize) {
    let planner = planner(listing);
    let Some(plan) = plan(&planner, reader, settings) else {
        return;
    };
    let stepping = prepare(&plan);
    let pool_of = |chunk| {
        let name = planner.tree.listing.name(plan.file(chunk));
        u16::from(name.rsplit('.').next() != Some("txt"))
    };
    let mut tally = Tally::of_files(&plan, |_| true);
    let Trace::Combine(trace) = &plan.trace else {
        panic!("{reader:?} combines files");
    };
    for (index, step) in trace.steps.iter().enumerate() {
        match step.decision {
            CombineDecision::Pool(pool) => {
                assert!(index == 0 || tally.0.is_empty());
                tally = Tally::of_files(&plan, |chunk| pool_of(chunk) == pool);
            }
            _ => tally.take(&plan, step),
        }
        if (index + 1) % stride != 0 {
            continue;
        }
        let RuleState::Combine(moment) = stepping.state(Position::new(&plan, index + 1)) else {
            panic!("{reader:?} has moments");
        };
        tally.check(&moment);
        // A place that falls short has gathered all that it had.
        if let CombineDecision::TooLittle(place, ..) = step.decision {
            assert_eq!(moment.free_before(place), plan.step_bytes(step));
        }
    }
    assert!(tally.0.is_empty());
}

#[test]
fn checkpoints_agree_with_the_tally() {
    let file = |index: u64| json!({ "path": format!("f{index}"), "size": 1 + index * 7919 % 900 });
    let listing = json!({ "files": (0..7000).map(file).collect::<Value>() });
    let mut settings = Settings::new(SparkVersion::V4_3, 2);
    settings.set(Key::Nodes, Some(12));
    settings.set(Key::Racks, Some(3));
    settings.set(Key::MinPartitions, Some(300));
    assert!(plan(&planner(&listing), Reader::WholeTextFiles, &settings).is_some());
    check_passes(&listing, Reader::WholeTextFiles, &settings, 13);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn each_place_holds_what_no_step_has_taken(
        listing in generate::listing(FLAT),
        reader in prop::sample::select(COMBINING),
        settings in generate::settings(),
    ) {
        check_passes(&listing, reader, &settings, 1);
    }

    #[test]
    fn the_steps_keep_every_byte_and_end_at_the_plan(
        listing in generate::listing(FLAT),
        reader in generate::reader(),
        settings in generate::settings(),
    ) {
        let planner = planner(&listing);
        let Some(plan) = plan(&planner, reader, &settings) else { return Ok(()) };
        let stepping = prepare(&plan);
        let mut made = vec![];
        for at in 0..=plan.step_count() {
            let position = Position::new(&plan, at);
            if let (Some(step), Some(partition)) = (position.step(), position.partition()) {
                prop_assert_eq!(Position::of_partition(&plan, partition).at(), at);
                made.push(plan.step_chunks(step).map(|chunk| chunk.length).sum::<u64>());
            }
            prop_assert_eq!(position.made(), made.len());
            prop_assert_eq!(made.iter().sum::<u64>() + stepping.bytes_to_go(position), plan.inputs.bytes);

            let state = stepping.state(position);
            prop_assert_eq!(matches!(state, RuleState::Combine(_)), matches!(plan.trace, Trace::Combine(_)));
            let narrator = Narrator { tree: &planner.tree, settings: &settings, position, most_names: 2 };
            let event = narrator.caption(&state).event;
            if let Some(partition) = position.partition() {
                let name = format!("P{partition}");
                prop_assert!(event.split([' ', '.']).any(|word| word == name), "{}", event);
            }
            if let Some(file) = position.file() {
                prop_assert!(event.contains(&planner.tree.short_path(file)), "{}", event);
            }
        }
        prop_assert_eq!(made, plan.sizes());
        let end = Position::new(&plan, usize::MAX);
        prop_assert_eq!(end.made(), plan.partition_count());
    }

    #[test]
    fn tasks_start_in_order_and_no_core_waits_for_one(
        weights in prop::collection::vec(0..50_u64, 0..40),
        cores in 1..9_usize,
    ) {
        let schedule = Schedule::new(&weights, cores as u64);
        let mut starts = vec![None; weights.len()];
        for core in 0..cores {
            let mut time = 0;
            for &task in schedule.lane(core).tasks {
                prop_assert_eq!(starts[task as usize].replace(time), None);
                prop_assert_eq!(schedule.core_of(task as usize), Some(core));
                time += weights[task as usize];
            }
            prop_assert_eq!(schedule.lane(core).end, time);
        }
        let starts: Vec<u64> = starts.into_iter().map(Option::unwrap).collect();
        prop_assert!(starts.is_sorted());
        let last_start = starts.last().copied().unwrap_or(0);
        prop_assert!((0..cores).all(|core| schedule.lane(core).end >= last_start));
    }
}
