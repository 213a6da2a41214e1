//! Cuts files into chunks, and lists the chunks that each node and each rack holds.

use std::ops::Range;
use std::sync::Arc;

use super::java_order::hash_map_order;
use crate::cluster::{DEFAULT_RACK_ID, Site, SiteId};
use crate::plan::planner::Job;
use crate::plan::trace::Piece;
use crate::plan::{Chunk, Failure, Slot};
use crate::settings::Key;

/// Chunks are numbered in file order.
#[derive(Default)]
pub struct Holdings {
    /// `None` where each chunk is the whole file of its slot.
    pieces: Option<Vec<Piece>>,
    pub lengths: Arc<[u64]>,
    /// Each host or rack with its chunks, in the order of Hadoop's visits.
    pub nodes: Vec<(u16, Vec<u32>)>,
    pub racks: Vec<(u16, Vec<u32>)>,
    /// The sites that hold any chunk.
    pub sites: Vec<Site>,
}

impl Holdings {
    pub(in crate::plan) fn of_whole_files(job: &Job) -> Self {
        Self {
            lengths: job.selection.sizes.clone(),
            ..Self::default()
        }
        .placed(job, &[])
    }

    pub(super) fn of_cut_files(
        job: &Job,
        slots: impl Iterator<Item = Slot>,
        cuts: &[Chunk],
        first_cuts: &[u32],
    ) -> Self {
        let pieces = slots.flat_map(|slot| {
            let own = first_cuts[slot as usize]..first_cuts[slot as usize + 1];
            own.is_empty()
                .then_some(Piece::whole(slot))
                .into_iter()
                .chain(own.map(Piece::cut))
        });
        let pieces: Vec<Piece> = pieces.collect();
        let lengths = pieces
            .iter()
            .map(|piece| piece.chunk(cuts, job.selection).length)
            .collect();
        Self {
            pieces: Some(pieces),
            lengths,
            ..Self::default()
        }
        .placed(job, cuts)
    }

    pub(super) fn piece(&self, chunk: u32) -> Piece {
        self.pieces
            .as_ref()
            .map_or(Piece::whole(chunk), |pieces| pieces[chunk as usize])
    }

    fn placed(mut self, job: &Job, cuts: &[Chunk]) -> Self {
        let topology = job.placement.topology();
        let (mut nodes, mut racks) = (
            Lists::new(topology.hosts().len()),
            Lists::new(topology.racks().len()),
        );
        let (mut is_seen, mut replicas) = (vec![false; topology.listed_sites().len() + 1], vec![]);
        for number in 0..self.lengths.len() as u32 {
            replicas_of(
                job,
                self.piece(number).chunk(cuts, job.selection),
                &mut replicas,
            );
            if replicas.is_empty() {
                racks.add(DEFAULT_RACK_ID, number);
            }
            for &id in &replicas {
                let site = topology.site(id);
                nodes.add(site.host, number);
                racks.add(site.rack, number);
                if !std::mem::replace(&mut is_seen[usize::from(id)], true) {
                    self.sites.push(site);
                }
            }
        }
        Self {
            nodes: nodes.in_java_order(topology.hosts()),
            racks: racks.in_java_order(topology.racks()),
            ..self
        }
    }
}

/// A chunk lies where its first byte does.
pub fn replicas_of(job: &Job, chunk: Chunk, replicas: &mut Vec<SiteId>) {
    let locations = job.locations(chunk.slot);
    locations.replicas(locations.block_at(chunk.offset), replicas);
}

struct Lists {
    chunks: Vec<Vec<u32>>,
    first_seen: Vec<u16>,
}

impl Lists {
    fn new(owners: usize) -> Self {
        Self {
            chunks: vec![vec![]; owners],
            first_seen: vec![],
        }
    }

    fn add(&mut self, owner: u16, chunk: u32) {
        let list = &mut self.chunks[usize::from(owner)];
        if list.is_empty() {
            self.first_seen.push(owner);
        }
        if list.last() != Some(&chunk) {
            list.push(chunk);
        }
    }

    fn in_java_order(mut self, names: &[String]) -> Vec<(u16, Vec<u32>)> {
        let seen: Vec<&str> = self
            .first_seen
            .iter()
            .map(|&owner| names[usize::from(owner)].as_str())
            .collect();
        let owners = hash_map_order(&seen)
            .into_iter()
            .map(|index| self.first_seen[index]);
        owners
            .map(|owner| (owner, std::mem::take(&mut self.chunks[usize::from(owner)])))
            .collect()
    }
}

/// The byte ranges of a file's locations, or none if it stays whole.
fn locations_to_cut<'a>(
    job: &'a Job,
    slot: Slot,
    max_size: u64,
) -> impl Iterator<Item = Range<u64>> + 'a {
    let locations = job.locations(slot);
    let is_one_chunk = locations.count() <= 1 && job.selection.sizes[slot as usize] <= max_size;
    let count = if job.selection.can_be_cut(slot) && !is_one_chunk {
        locations.count()
    } else {
        0
    };
    (0..count)
        .map(move |block| locations.range(block))
        .filter(|range| !range.is_empty())
}

/// An unset maximum cuts nothing.
fn cutting_size(max_size: i64) -> u64 {
    if max_size > 0 {
        max_size as u64
    } else {
        i64::MAX as u64
    }
}

pub fn check_cut_count(job: &Job, max_size: i64) -> Result<(), Failure> {
    job.check_simulated_blocks()?;
    let cure = "Raise --conf spark.hadoop.mapreduce.input.fileinputformat.split.maxsize.";
    if max_size < 0
        && job
            .selection
            .slots()
            .any(|(slot, _)| job.selection.can_be_cut(slot))
    {
        return Err(Failure::in_spark(
            "with a negative maximum, Hadoop cuts until it runs out of memory",
            cure,
        )
        .cured_by(Key::SplitMax));
    }
    let max_size = cutting_size(max_size);
    let count_of = |slot| {
        locations_to_cut(job, slot, max_size)
            .map(|range| (range.end - range.start).div_ceil(max_size))
            .sum::<u64>()
            .max(1)
    };
    Failure::check_chunks(
        job.selection.slots().map(|(slot, _)| count_of(slot)).sum(),
        cure,
        Key::SplitMax,
    )
}

/// Fills `cuts`, and returns where each slot's begin, with one more entry for the end.
pub fn cut_files(job: &Job, max_size: i64, cuts: &mut Vec<Chunk>) -> Result<Vec<u32>, Failure> {
    let (mut first_cuts, max_size) = (vec![0], cutting_size(max_size));
    for (slot, size) in job.selection.slots() {
        for Range {
            start: mut offset,
            end,
        } in locations_to_cut(job, slot, max_size)
        {
            while offset < end {
                job.check_cancel()?;
                let length = next_length(end - offset, max_size);
                Piece::of(
                    Chunk {
                        slot,
                        offset,
                        length,
                    },
                    size,
                    cuts,
                );
                offset += length;
            }
        }
        first_cuts.push(cuts.len() as u32);
    }
    Ok(first_cuts)
}

/// The halving rule: two even chunks, rather than a full one and a sliver.
fn next_length(left: u64, max_size: u64) -> u64 {
    if max_size < left && left < 2 * max_size {
        left / 2
    } else {
        left.min(max_size)
    }
}
