//! The combining readers: Hadoop's `CombineFileInputFormat`.

mod holdings;
mod java_order;
mod limits;
mod passes;
mod rack_hosts;

pub use holdings::Holdings;
pub use rack_hosts::RackHosts;

use super::planner::Job;
use super::trace::Trace;
use super::{Decision, Failure, Formula, Slot};
use crate::listing::NameGlob;
use crate::settings::Key;

pub fn plan(job: &Job) -> Result<(Formula, Trace), Failure> {
    let limits = limits::of(job)?;
    let cuts_files = !job.reader.keeps_files_whole();
    let mut trace = Trace::new(cuts_files && job.settings.is_on(Key::IgnoreEmptySplits)?);
    let mut first_cuts = vec![];
    if cuts_files {
        holdings::check_cut_count(job, limits.max_size)?;
        first_cuts = holdings::cut_files(job, limits.max_size, &mut trace.cuts)?;
    }
    let has_pools = cuts_files && !job.settings.pools.is_empty();
    if trace.cuts.is_empty() && !has_pools {
        passes::run(job, &job.whole_holdings(), &limits, &mut trace)?;
        return Ok((Formula::Combine(limits), trace));
    }
    for (pool, slots) in pool_members(job)?.into_iter().enumerate() {
        if has_pools {
            trace.note(Decision::Pool(pool as u16));
        }
        let holdings = Holdings::of_cut_files(job, slots.into_iter(), &trace.cuts, &first_cuts);
        passes::run(job, &holdings, &limits, &mut trace)?;
    }
    Ok((Formula::Combine(limits), trace))
}

/// The files of each pool, and then the remaining ones.
fn pool_members(job: &Job) -> Result<Vec<Vec<Slot>>, Failure> {
    let pools = job
        .settings
        .pools
        .iter()
        .map(|pool| NameGlob::new(pool))
        .collect::<Result<Vec<_>, _>>();
    let pools = pools.map_err(|error| Failure::in_spark(error, "Mend the --pool glob."))?;
    let mut members = vec![vec![]; pools.len() + 1];
    for (slot, &file) in (0..).zip(&job.selection.files) {
        members[pools
            .iter()
            .position(|pool| pool.matches(job.dataset.listing.name(file)))
            .unwrap_or(pools.len())]
        .push(slot);
    }
    Ok(members)
}
