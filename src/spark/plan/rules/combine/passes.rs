//! The three passes that make partitions: over the nodes, the racks and the leftovers.
//!
//! Mirrors `CombineFileInputFormat.createSplits`.

use std::collections::BTreeSet;

use index_vec::{IndexVec, index_vec};

use super::by_place::{ChunkNumber, ChunksByPlace, HeldChunks, replicas_of};
use super::trace::{Closing, CombineDecision, CombineFormula, DraftTrace, Place, Shortfall};
use crate::spark::cluster::RackId;
use crate::spark::plan::failure::NoPlan;
use crate::spark::plan::rules::input::RuleInput;

pub fn run(
    rule: &RuleInput,
    by_place: &ChunksByPlace,
    formula: &CombineFormula,
    draft: &mut DraftTrace,
) -> Result<(), NoPlan> {
    let lengths = by_place.lengths();
    let next_partition = draft.recorder.allocation.partition_count();
    draft.rack_hosts.learn(&by_place.seen_nodes, next_partition);
    draft.recorder.allocation.reserve_chunks(lengths.len());
    let mut passes = Passes {
        rule,
        by_place,
        lengths,
        formula,
        draft,
        is_free: index_vec![true; lengths.len()],
        gathered: vec![],
        gathered_bytes: 0,
    };
    passes.visit_nodes()?;
    let leftovers = passes.visit_racks()?;
    passes.share_out(&leftovers);
    Ok(())
}

/// A node or a rack that is still to be visited.
struct Visit<'a> {
    place: Place,
    /// The chunks that it has not looked at yet.
    chunks: &'a [ChunkNumber],
    has_made_partition: bool,
}

fn first_round(places: &[HeldChunks]) -> Vec<Visit<'_>> {
    let visits = places.iter().map(|held| Visit {
        place: held.place,
        chunks: &held.chunks,
        has_made_partition: false,
    });
    visits.collect()
}

struct Passes<'a> {
    rule: &'a RuleInput<'a>,
    by_place: &'a ChunksByPlace,
    lengths: &'a [u64],
    formula: &'a CombineFormula,
    draft: &'a mut DraftTrace,
    is_free: IndexVec<ChunkNumber, bool>,
    /// What the place that is being visited has taken.
    gathered: Vec<ChunkNumber>,
    gathered_bytes: u64,
}

impl Passes<'_> {
    /// In each round a node makes at most one partition, which spreads the tasks over the cluster.
    fn visit_nodes(&mut self) -> Result<(), NoPlan> {
        let minimum = self.formula.per_node.size;
        let mut bytes_left: u64 = self.lengths.iter().sum();
        let mut round = first_round(&self.by_place.nodes);
        let mut next_round = vec![];
        while !round.is_empty() {
            self.rule.check_cancel()?;
            for mut visit in round.drain(..) {
                if self.gather(&mut visit.chunks) {
                    bytes_left -= self.gathered_bytes;
                    self.close(visit.place, Closing::Full);
                    visit.has_made_partition = true;
                    next_round.push(visit);
                } else if self.has_reached(minimum) && !visit.has_made_partition {
                    bytes_left -= self.gathered_bytes;
                    self.close(visit.place, Closing::Minimum);
                } else {
                    for &chunk in &self.gathered {
                        self.is_free[chunk] = true;
                    }
                    self.note_too_little(visit.place, minimum);
                }
            }
            // Hadoop stops by the bytes, so empty chunks can be left for the racks.
            if bytes_left == 0 {
                break;
            }
            std::mem::swap(&mut round, &mut next_round);
        }
        Ok(())
    }

    /// Returns what the racks leave over.
    fn visit_racks(&mut self) -> Result<Vec<ChunkNumber>, NoPlan> {
        let minimum = self.formula.per_rack.size;
        let mut leftovers = vec![];
        let mut round = first_round(&self.by_place.racks);
        let mut next_round = vec![];
        while !round.is_empty() {
            self.rule.check_cancel()?;
            for mut visit in round.drain(..) {
                if self.gather(&mut visit.chunks) {
                    self.close(visit.place, Closing::Full);
                    next_round.push(visit);
                } else if self.has_reached(minimum) {
                    self.close(visit.place, Closing::Minimum);
                } else {
                    leftovers.extend_from_slice(&self.gathered);
                    self.note_too_little(visit.place, minimum);
                }
            }
            std::mem::swap(&mut round, &mut next_round);
        }
        Ok(leftovers)
    }

    fn share_out(&mut self, mut leftovers: &[ChunkNumber]) {
        for &chunk in leftovers {
            self.is_free[chunk] = true;
        }
        while !leftovers.is_empty() {
            let is_full = self.gather(&mut leftovers);
            let closing = if is_full {
                Closing::Full
            } else {
                Closing::Rest
            };
            let racks = self.racks_of_gathered();
            let partition = self.draft.recorder.allocation.partition_count();
            self.draft.rack_hosts.note_leftovers(partition, racks);
            self.close(Place::Leftovers, closing);
        }
    }

    fn racks_of_gathered(&self) -> Vec<RackId> {
        let topology = self.rule.placement.topology();
        // Once every rack that has a node is found, the rest of a million chunks can add none.
        let seen_nodes = self.by_place.seen_nodes.iter();
        let possible: BTreeSet<RackId> = seen_nodes.map(|node| node.rack).collect();
        let mut racks = BTreeSet::new();
        let mut replicas = vec![];
        for &number in &self.gathered {
            if racks.len() == possible.len() {
                break;
            }
            let chunk = self.by_place.chunk(number);
            let chunk = chunk.resolve(&self.draft.recorder.allocation.parts, self.rule.inputs);
            replicas_of(self.rule, chunk, &mut replicas);
            racks.extend(replicas.iter().map(|&node| topology.node(node).rack));
        }
        racks.into_iter().collect()
    }

    /// Takes free chunks off the front of a list until they fill a partition. False if the list runs out first.
    fn gather(&mut self, chunks: &mut &[ChunkNumber]) -> bool {
        self.gathered.clear();
        self.gathered_bytes = 0;
        while let Some(&chunk) = chunks.split_off_first() {
            if !self.is_free[chunk] {
                continue;
            }
            self.is_free[chunk] = false;
            self.gathered.push(chunk);
            self.gathered_bytes += self.lengths[chunk.index()];
            if self.has_reached(self.formula.max_size) {
                return true;
            }
        }
        false
    }

    /// A limit of 0 is unset, and is never reached.
    fn has_reached(&self, limit: i64) -> bool {
        limit != 0 && self.gathered_bytes as i64 >= limit && !self.gathered.is_empty()
    }

    fn close(&mut self, place: Place, closing: Closing) {
        let chunks = self
            .gathered
            .iter()
            .map(|&chunk| self.by_place.chunk(chunk));
        let recorder = &mut self.draft.recorder;
        // Mirrors the filter on empty splits in `NewHadoopRDD.getPartitions`.
        if self.gathered_bytes == 0 && self.draft.drops_empty_partitions {
            recorder.set_aside(CombineDecision::Dropped, chunks, 0);
        } else {
            let decision = CombineDecision::Closed(place, closing);
            recorder.make_partition(decision, chunks, self.gathered_bytes);
        }
    }

    fn note_too_little(&mut self, place: Place, minimum: i64) {
        if self.gathered.is_empty() {
            return;
        }
        let shortfall = if minimum == 0 {
            Shortfall::BelowMaximum
        } else if self.has_reached(minimum) {
            Shortfall::NodeHasOne
        } else {
            Shortfall::BelowMinimum
        };
        let chunks = self
            .gathered
            .iter()
            .map(|&chunk| self.by_place.chunk(chunk));
        let decision = |list| CombineDecision::TooLittle(place, shortfall, list);
        self.draft
            .recorder
            .set_aside(decision, chunks, self.gathered_bytes);
    }
}
