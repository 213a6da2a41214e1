//! The node, rack and overflow passes.

use std::collections::BTreeSet;

use super::holdings::{Holdings, replicas_of};
use crate::plan::planner::Job;
use crate::plan::trace::Trace;
use crate::plan::{Closing, Decision, Failure, Limits, Place};

pub fn run(
    job: &Job,
    holdings: &Holdings,
    limits: &Limits,
    trace: &mut Trace,
) -> Result<(), Failure> {
    trace.rack_hosts.learn(&holdings.sites, trace.made());
    trace.reserve(holdings.lengths.len(), 0);
    let is_free = vec![true; holdings.lengths.len()];
    let mut passes = Passes {
        job,
        holdings,
        limits,
        trace,
        is_free,
        gathered: vec![],
        bytes: 0,
    };
    passes.nodes()?;
    let overflow = passes.racks()?;
    passes.overflow(&overflow);
    Ok(())
}

struct Passes<'a> {
    job: &'a Job<'a>,
    holdings: &'a Holdings,
    limits: &'a Limits,
    trace: &'a mut Trace,
    is_free: Vec<bool>,
    gathered: Vec<u32>,
    bytes: u64,
}

impl Passes<'_> {
    fn nodes(&mut self) -> Result<(), Failure> {
        let mut unfinished: Vec<_> = self
            .holdings
            .nodes
            .iter()
            .map(|(host, chunks)| (Place::Node(*host), &chunks[..], false))
            .collect();
        let mut bytes_left: u64 = self.holdings.lengths.iter().sum();
        while !unfinished.is_empty() {
            self.job.check_cancel()?;
            unfinished.retain_mut(|(node, chunks, has_made_one)| {
                let is_full = self.gather(chunks);
                if is_full || (!*has_made_one && self.has_reached(self.limits.min_node)) {
                    bytes_left -= self.bytes;
                    *has_made_one = true;
                    self.close(
                        *node,
                        if is_full {
                            Closing::Full
                        } else {
                            Closing::Minimum
                        },
                    );
                } else {
                    self.gathered
                        .iter()
                        .for_each(|&chunk| self.is_free[chunk as usize] = true);
                    self.pass(*node);
                }
                is_full
            });
            if bytes_left == 0 {
                break;
            }
        }
        Ok(())
    }

    /// Returns what the racks leave over.
    fn racks(&mut self) -> Result<Vec<u32>, Failure> {
        let mut unfinished: Vec<_> = self
            .holdings
            .racks
            .iter()
            .map(|(rack, chunks)| (Place::Rack(*rack), &chunks[..]))
            .collect();
        let mut overflow = vec![];
        while !unfinished.is_empty() {
            self.job.check_cancel()?;
            unfinished.retain_mut(|(rack, chunks)| {
                let is_full = self.gather(chunks);
                if is_full || self.has_reached(self.limits.min_rack) {
                    self.close(
                        *rack,
                        if is_full {
                            Closing::Full
                        } else {
                            Closing::Minimum
                        },
                    );
                } else {
                    overflow.extend_from_slice(&self.gathered);
                    self.pass(*rack);
                }
                is_full
            });
        }
        Ok(overflow)
    }

    fn overflow(&mut self, mut chunks: &[u32]) {
        chunks
            .iter()
            .for_each(|&chunk| self.is_free[chunk as usize] = true);
        let mut replicas = vec![];
        while !chunks.is_empty() {
            let closing = if self.gather(&mut chunks) {
                Closing::Full
            } else {
                Closing::Rest
            };
            let mut racks = BTreeSet::new();
            for &chunk in &self.gathered {
                replicas_of(
                    self.job,
                    self.holdings
                        .piece(chunk)
                        .chunk(&self.trace.cuts, self.job.selection),
                    &mut replicas,
                );
                racks.extend(
                    replicas
                        .iter()
                        .map(|&site| self.job.placement.topology().site(site).rack),
                );
                if racks.len() == self.holdings.racks.len()
                    || self.holdings.sites.len() == 1 && !racks.is_empty()
                {
                    break;
                }
            }
            self.trace
                .rack_hosts
                .note_overflow(self.trace.made(), racks.into_iter().collect());
            self.close(Place::Overflow, closing);
        }
    }

    /// Takes free chunks off the front of a list until full. False if the list runs out first.
    fn gather(&mut self, chunks: &mut &[u32]) -> bool {
        self.gathered.clear();
        self.bytes = 0;
        while let Some(&chunk) = chunks.split_off_first() {
            if std::mem::take(&mut self.is_free[chunk as usize]) {
                self.gathered.push(chunk);
                self.bytes += self.holdings.lengths[chunk as usize];
                if self.has_reached(self.limits.max_size) {
                    return true;
                }
            }
        }
        false
    }

    fn has_reached(&self, limit: i64) -> bool {
        limit != 0 && self.bytes as i64 >= limit && !self.gathered.is_empty()
    }

    fn close(&mut self, place: Place, closing: Closing) {
        let pieces = self
            .gathered
            .iter()
            .map(|&chunk| self.holdings.piece(chunk));
        self.trace
            .make(Decision::Closed(place, closing), pieces, self.bytes);
    }

    fn pass(&mut self, place: Place) {
        if !self.gathered.is_empty() {
            self.trace.pass(
                place,
                self.gathered
                    .iter()
                    .map(|&chunk| self.holdings.piece(chunk)),
                self.bytes,
            );
        }
    }
}
