//! The combining readers. Mirrors `CombineFileInputFormat.getSplits`.

mod by_place;
mod cut_blocks;
mod passes;
mod rack_hosts;
mod sizing;
mod trace;

use std::sync::Arc;

use by_place::ChunksByPlace;
use rack_hosts::RackHosts;
use trace::DraftTrace;
pub use trace::{
    Closing, CombineDecision, CombineFormula, CombineLimit, CombineStep, CombineTrace, MaxSize,
    Minimum, Place, Shortfall,
};

use crate::spark::cluster::Cluster;
use crate::spark::files::{GlobSet, NameGlob};
use crate::spark::plan::allocation::{Allocation, Recorder};
use crate::spark::plan::failure::{Failure, FailureKind, NoPlan};
use crate::spark::plan::input_files::InputId;
use crate::spark::plan::rules::input::RuleInput;
use crate::spark::plan::rules::limited_by::PartitionCount;
use crate::spark::settings::{Key, MaxSizeFrom};
use crate::support::memo::Memo;

pub fn plan(rule: &RuleInput, maximum: MaxSizeFrom) -> Result<(CombineTrace, Allocation), NoPlan> {
    let formula = sizing::formula(rule, maximum)?;
    let mut draft = DraftTrace {
        recorder: Recorder::new(),
        rack_hosts: RackHosts::default(),
        halved: vec![],
        drops_empty_partitions: false,
    };
    if rule.reader.records().are_whole_files() {
        check_no_subfolder_on_hdfs(rule)?;
        passes::run(rule, &whole_files(rule), &formula, &mut draft)?;
    } else {
        draft.drops_empty_partitions = rule.settings.is_on(Key::IgnoreEmptySplits)?;
        cut_and_combine(rule, &formula, &mut draft)?;
    }
    let Recorder { allocation, steps } = draft.recorder;
    let count = PartitionCount::new(rule, &allocation);
    let trace = CombineTrace {
        formula,
        limited_by: count.limited_by(|| limit(&formula, &count)),
        steps,
        rack_hosts: draft.rack_hosts,
        halved: draft.halved,
    };
    Ok((trace, allocation))
}

fn cut_and_combine(
    rule: &RuleInput,
    formula: &CombineFormula,
    draft: &mut DraftTrace,
) -> Result<(), NoPlan> {
    let parts_by_file = cut_blocks::cut(rule, formula.max_size, draft)?;
    let has_pools = !rule.settings.pools.is_empty();
    if draft.recorder.allocation.parts.is_empty() && !has_pools {
        return passes::run(rule, &whole_files(rule), formula, draft);
    }
    for (pool, members) in pool_members(rule)?.into_iter().enumerate() {
        if has_pools {
            draft.recorder.note(CombineDecision::Pool(pool as u16));
        }
        if members.is_empty() {
            continue;
        }
        let chunks = members
            .into_iter()
            .flat_map(|input| parts_by_file.chunks_of(input));
        let parts = &draft.recorder.allocation.parts;
        let by_place = ChunksByPlace::of_chunks(rule, chunks.collect(), parts);
        passes::run(rule, &by_place, formula, draft)?;
    }
    Ok(())
}

fn limit(combine: &CombineFormula, count: &PartitionCount) -> CombineLimit {
    let lowest_maximum = combine.per_node.size.max(combine.per_rack.size);
    match combine.source {
        MaxSize::ByMinPartitions(_) => CombineLimit::MinPartitions,
        MaxSize::PerCore(share) => CombineLimit::Share(share.limit(count)),
        MaxSize::SplitMax if !count.rises_at(lowest_maximum) => CombineLimit::NodeOrRackMinimum,
        MaxSize::SplitMax if combine.max_size == 0 => CombineLimit::NoMaximum,
        MaxSize::SplitMax => CombineLimit::SplitMaxSize,
    }
}

/// No limit changes where whole files lie, so that is kept with the files, for each simulated cluster.
fn whole_files(rule: &RuleInput) -> Arc<ChunksByPlace> {
    type ByCluster = Memo<Option<Cluster>, Arc<ChunksByPlace>>;
    let place = || Arc::new(ChunksByPlace::of_whole_files(rule));
    let by_cluster = rule.inputs.derived.get(ByCluster::default);
    by_cluster.get(rule.placement.cluster(), place)
}

/// Hadoop takes a subfolder for a file that stays whole, and asks for its first block. Mirrors `OneFileInfo`.
fn check_no_subfolder_on_hdfs(rule: &RuleInput) -> Result<(), NoPlan> {
    if !rule.placement.file_system.gives_folders_no_blocks {
        return Ok(());
    }
    let Some(&folder) = rule.inputs.subfolders.first() else {
        return Ok(());
    };
    let message = format!(
        "{} is a subfolder, which on HDFS raises ArrayIndexOutOfBoundsException",
        rule.tree.short_path(folder)
    );
    let remedy = "Read subfolders too with --recursive, or name the files with a glob.";
    let failure = Failure::new(FailureKind::SubfolderOnHdfs, message, remedy);
    let failure = failure.mended_by(Key::Recursive);
    Err(failure.at(rule.tree.full_path(folder)).in_spark())
}

/// The files of each pool, and then those in none.
fn pool_members(rule: &RuleInput) -> Result<Vec<Vec<InputId>>, NoPlan> {
    let pools = &rule.settings.pools;
    if pools.is_empty() {
        return Ok(vec![rule.inputs.files.indices().collect()]);
    }
    let illegal = |error| {
        Failure::new(FailureKind::IllegalGlob, error, "Correct the --pool glob.").in_spark()
    };
    let globs: Result<Vec<_>, _> = pools.iter().map(|pool| NameGlob::new(pool)).collect();
    let globs = GlobSet::new(&globs.map_err(illegal)?).map_err(illegal)?;
    let mut members = vec![vec![]; pools.len() + 1];
    for (input, &file) in rule.inputs.files.iter_enumerated() {
        let pool = globs.first_match(rule.tree.listing.name(file));
        members[pool.unwrap_or(pools.len())].push(input);
    }
    Ok(members)
}
