//! The combining readers. Mirrors `CombineFileInputFormat.getSplits`.

mod by_place;
mod cut_blocks;
mod limits;
mod passes;

use std::sync::Arc;

use self::by_place::ChunksByPlace;
use super::failure::{Failure, FailureKind, NoPlan};
use super::formula::Formula;
use super::input_files::InputId;
use super::rule_input::RuleInput;
use super::step::Decision;
use super::trace::Trace;
use crate::cluster::Cluster;
use crate::listing::{GlobSet, NameGlob};
use crate::memo::Memo;
use crate::settings::{Key, Reader};

pub fn plan(rule: &RuleInput) -> Result<(Formula, Trace), NoPlan> {
    let limits = limits::of(rule)?;
    if rule.reader != Reader::CombineText {
        check_no_subfolder_on_hdfs(rule)?;
        let mut trace = Trace::new(false);
        passes::run(rule, &whole_files(rule), &limits, &mut trace)?;
        return Ok((Formula::Combine(limits), trace));
    }

    let mut trace = Trace::new(rule.settings.is_on(Key::IgnoreEmptySplits)?);
    let parts_by_file = cut_blocks::cut(rule, limits.max_size, &mut trace)?;
    let has_pools = !rule.settings.pools.is_empty();
    if trace.parts.is_empty() && !has_pools {
        passes::run(rule, &whole_files(rule), &limits, &mut trace)?;
        return Ok((Formula::Combine(limits), trace));
    }
    for (pool, members) in pool_members(rule)?.into_iter().enumerate() {
        if has_pools {
            trace.note(Decision::Pool(pool as u16));
        }
        if members.is_empty() {
            continue;
        }
        let chunks = members
            .into_iter()
            .flat_map(|input| parts_by_file.chunks_of(input));
        let by_place = ChunksByPlace::of_chunks(rule, chunks.collect(), &trace.parts);
        passes::run(rule, &by_place, &limits, &mut trace)?;
    }
    Ok((Formula::Combine(limits), trace))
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
