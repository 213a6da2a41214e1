//! The combining readers: Hadoop's `CombineFileInputFormat`.

mod holdings;
mod java_order;
mod limits;
mod passes;
mod rack_hosts;

use std::sync::Arc;

pub use holdings::Holdings;
pub use rack_hosts::RackHosts;

use super::planner::Job;
use super::trace::Trace;
use super::{Decision, Failure, Formula, Slot};
use crate::listing::NameGlob;
use crate::settings::Key;

pub fn plan(job: &Job) -> Result<(Formula, Trace), Failure> {
    let limits = limits::of(job)?;
    let all_slots = || job.selection.slots().map(|(slot, _)| slot);
    if job.reader.keeps_files_whole() {
        // No limit changes these chunks, so they serve every later plan of the same files.
        let holdings = job
            .selection
            .whole_holdings
            .get(job.placement.cluster(), || Arc::new(Holdings::of_whole_files(job, all_slots())));
        let mut trace = Trace::new(false);
        passes::run(job, &holdings, &limits, &mut trace)?;
        return Ok((Formula::Combine(limits), trace));
    }

    holdings::check_cut_count(job, limits.max_size)?;
    let pools = job.settings.pools.iter().map(|pool| NameGlob::new(pool)).collect::<Result<Vec<_>, _>>();
    let pools = pools.map_err(|error| Failure::in_spark(error, "Mend the --pool glob."))?;
    let mut members: Vec<Vec<Slot>> = vec![vec![]; pools.len() + 1];
    for slot in all_slots() {
        let name = job.dataset.listing.name(job.selection.files[slot as usize]);
        members[pools.iter().position(|pool| pool.matches(name)).unwrap_or(pools.len())].push(slot);
    }

    let mut trace = Trace::new(job.settings.is_on(Key::IgnoreEmptySplits)?);
    let first_cuts = holdings::cut_files(job, limits.max_size, &mut trace.cuts)?;
    for (pool, slots) in members.into_iter().enumerate() {
        if !pools.is_empty() {
            trace.note(Decision::Pool(pool as u16));
        }
        let holdings = Holdings::of_cut_files(job, slots.into_iter(), &trace.cuts, &first_cuts);
        passes::run(job, &holdings, &limits, &mut trace)?;
    }
    Ok((Formula::Combine(limits), trace))
}
