//! Hive's reader: each partition's folder is split by itself, so files are never joined.
//!
//! Mirrors `HadoopTableReader`. All input formats but ORC's split as `textFile` does.

pub mod orc;
mod trace;

pub use trace::{FolderSplits, HiveDecision, HiveTrace, OrcSplit, SplitMethod, StripeSizes};

use super::cut;
use super::input::RuleInput;
use super::limited_by::PartitionCount;
use crate::spark::plan::allocation::{Allocation, Recorder};
use crate::spark::plan::catalog_inputs::HiveFolder;
use crate::spark::plan::chunk::check_chunk_count;
use crate::spark::plan::failure::NoPlan;
use crate::spark::settings::{Key, Reader};

/// `SequenceFileInputFormat` makes no split smaller than `SequenceFile.SYNC_INTERVAL`.
const LEAST_SEQUENCE_SPLIT: i64 = 102_400;

pub fn plan(rule: &RuleInput, folders: &[HiveFolder]) -> Result<(HiveTrace, Allocation), NoPlan> {
    rule.check_block_count()?;
    let min_splits = min_splits(rule)?;
    let with_files = folders.iter().filter(|folder| !folder.files.is_empty());
    let folders = with_files.map(|folder| splits_of(rule, folder, min_splits));
    let folders: Vec<FolderSplits> = folders.collect::<Result<_, _>>()?;

    let by_ruler = |folder: &FolderSplits| {
        let formula = folder.method.formula()?;
        Some(cut::split_count_of(rule, &formula, folder.files.clone()))
    };
    let remedy = "Lower mapreduce.job.maps, or raise --block-size or split.minsize.";
    check_chunk_count(
        folders.iter().filter_map(by_ruler).sum(),
        remedy,
        Key::SplitMin,
    )?;
    let stripes = orc::Stripes::needed_by(rule, &folders)?;

    let mut recorder = Recorder::new();
    for folder in &folders {
        let files = folder.files.clone();
        match folder.method {
            SplitMethod::Ruler(formula) => {
                cut::cut_files(rule, &formula, files, &mut recorder, HiveDecision::Ruler)?;
            }
            SplitMethod::Stripes(sizes) => stripes.split(rule, sizes, files, &mut recorder)?,
            SplitMethod::Blocks => orc::split_at_blocks(rule, files, &mut recorder),
        }
    }
    let Recorder { allocation, steps } = recorder;
    if rule.reader != Reader::HiveOrc {
        cut::check_hosts_can_be_chosen(rule, &allocation)?;
    }
    let largest = (0..folders.len()).max_by_key(|&index| folders[index].bytes);
    let trace = HiveTrace {
        min_splits,
        largest: largest.unwrap_or(0),
        folders,
        limited_by: PartitionCount::new(rule, &allocation).limited_by(|| ()),
        steps,
    };
    Ok((trace, allocation))
}

fn min_splits(rule: &RuleInput) -> Result<i64, NoPlan> {
    let settings = rule.settings;
    if settings.on(&rule.tree.listing).has_local_master() {
        return Ok(0);
    }
    let by_default = settings.parallelism()?.min(2);
    Ok(settings.number(Key::JobMaps)?.max(by_default).max(0))
}

fn splits_of(
    rule: &RuleInput,
    folder: &HiveFolder,
    min_splits: i64,
) -> Result<FolderSplits, NoPlan> {
    let files = folder.files.clone();
    let sizes = &rule.inputs.sizes[files.clone()];
    let bytes = sizes.iter().sum();
    let method = if folder.reader == Reader::HiveOrc {
        let count = sizes.len() as i64 + i64::from(folder.empty_files_in_subfolders);
        orc::method(rule, count, bytes as i64, min_splits)?
    } else {
        let mut formula = cut::formula_for(rule, files.clone(), bytes, min_splits)?;
        if folder.reader == Reader::HiveSequence {
            formula.min_size = formula.min_size.max(LEAST_SEQUENCE_SPLIT);
        }
        SplitMethod::Ruler(formula)
    };
    Ok(FolderSplits {
        id: folder.id,
        files,
        bytes,
        method,
    })
}
