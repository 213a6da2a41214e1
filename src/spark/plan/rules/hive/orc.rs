//! The splits of Hive's `OrcInputFormat`, as of the Hive 2.3 that Spark ships: runs of stripes, or blocks.

use std::ops::Range;

use index_vec::IndexVec;

use super::trace::{FolderSplits, HiveDecision, OrcSplit, SplitMethod, StripeSizes};
use crate::spark::cluster::Topology;
use crate::spark::plan::allocation::Recorder;
use crate::spark::plan::chunk::{Chunk, ChunkRef, check_chunk_count};
use crate::spark::plan::failure::{Failure, FailureKind, NoPlan};
use crate::spark::plan::input_files::InputId;
use crate::spark::plan::placement::FileBlocks;
use crate::spark::plan::rules::cut::hosts::{HostChoice, HostShare};
use crate::spark::plan::rules::input::RuleInput;
use crate::spark::plan::stripe_source::{FileStripes, StripeRequest};
use crate::spark::settings::{BadValue, Key};
use crate::support::ids;
use crate::support::text::MIB;

const DEFAULT_MAX_SPLIT: i64 = 256 * MIB as i64;
/// Where Spark asks for no number of splits, the footers of up to so many files in a folder are read.
const FEW_FILES: i64 = 100;
/// A split's hosts are those that hold at least this share of what the best one holds.
const GOOD_HOST: f64 = 0.8;

/// Mirrors `determineSplitStrategy`.
pub(super) fn method(
    rule: &RuleInput,
    files: i64,
    bytes: i64,
    min_splits: i64,
) -> Result<SplitMethod, NoPlan> {
    let settings = rule.settings;
    let sizes = StripeSizes {
        min: settings.read(Key::SplitMin)?.unwrap_or(0),
        max: settings.read(Key::SplitMax)?.unwrap_or(DEFAULT_MAX_SPLIT),
    };
    let few_files = if min_splits > 0 {
        min_splits
    } else {
        FEW_FILES
    };
    let reads_footers = match settings.text(Key::OrcSplitStrategy) {
        None | Some("HYBRID") => bytes / files > sizes.max || files <= few_files,
        Some("ETL") => true,
        Some("BI") => false,
        Some(text) => {
            return Err(NoPlan::from(BadValue {
                key: Key::OrcSplitStrategy,
                text: text.to_owned(),
                expected: "HYBRID, ETL or BI, in capitals",
            }));
        }
    };
    if reads_footers {
        return Ok(SplitMethod::Stripes(sizes));
    }
    Ok(SplitMethod::Blocks)
}

/// Mirrors `BISplitStrategy.getSplits`.
pub(super) fn split_at_blocks(
    rule: &RuleInput,
    files: Range<InputId>,
    recorder: &mut Recorder<HiveDecision>,
) {
    for input in ids::each(files) {
        let blocks = rule.blocks(input);
        for block in 0..blocks.count() {
            record(rule, recorder, OrcSplit::Block, input, blocks.range(block));
        }
    }
}

fn record(
    rule: &RuleInput,
    recorder: &mut Recorder<HiveDecision>,
    why: OrcSplit,
    input: InputId,
    bytes: Range<u64>,
) {
    let chunk = Chunk {
        input,
        offset: bytes.start,
        length: bytes.end - bytes.start,
    };
    let size = rule.inputs.sizes[input];
    let stored = ChunkRef::store(chunk, size, &mut recorder.allocation.parts);
    recorder.make_partition(
        HiveDecision::Orc(why),
        std::iter::once(stored),
        chunk.length,
    );
}

/// Of each file that is split by them.
pub(super) struct Stripes(IndexVec<InputId, FileStripes>);

impl Stripes {
    pub fn needed_by(rule: &RuleInput, folders: &[FolderSplits]) -> Result<Self, NoPlan> {
        let mut is_wanted = IndexVec::new();
        for folder in folders {
            let by_stripes = matches!(folder.method, SplitMethod::Stripes(_));
            is_wanted.resize(folder.files.end.index(), by_stripes);
        }
        if !is_wanted.raw.contains(&true) {
            return Ok(Self(IndexVec::new()));
        }
        let request = StripeRequest {
            tree: rule.tree,
            inputs: rule.inputs,
            is_wanted: &is_wanted,
            cancel: rule.cancel,
        };
        rule.stripes.of(&request).map(Self).ok_or(NoPlan::Cancelled)
    }

    /// Mirrors `SplitGenerator.generateSplitsFromStripes`.
    pub fn split(
        &self,
        rule: &RuleInput,
        sizes: StripeSizes,
        files: Range<InputId>,
        recorder: &mut Recorder<HiveDecision>,
    ) -> Result<(), NoPlan> {
        let length = |bytes: &Range<u64>| (bytes.end - bytes.start) as i64;
        for input in ids::each(files) {
            rule.check_cancel()?;
            let stripes = self.of_file(rule, input)?;
            let most = recorder.allocation.partition_count() + stripes.len();
            check_chunk_count(most as u64, "Filter on the table's keys.", Key::SplitMax)?;
            let mut make = |why, bytes| record(rule, recorder, why, input, bytes);
            let block_size = rule
                .placement
                .block_size_of(rule.inputs.files[input])
                .max(1) as u64;
            if stripes.is_empty() {
                make(OrcSplit::NoStripes, 0..rule.inputs.sizes[input]);
            }
            let mut open: Option<Range<u64>> = None;
            for stripe in stripes {
                let ends_here = |open: &mut Range<u64>| {
                    length(open) > sizes.min && open.start / block_size != stripe.start / block_size
                };
                if let Some(split) = open.take_if(ends_here) {
                    make(OrcSplit::NextStripeInOtherBlock, split);
                }
                let split = open.take().map_or(stripe.start, |open| open.start)..stripe.end;
                if length(&split) >= sizes.max {
                    make(OrcSplit::ReachedMax, split);
                } else {
                    open = Some(split);
                }
            }
            if let Some(split) = open {
                make(OrcSplit::LastStripe, split);
            }
        }
        Ok(())
    }

    fn of_file(&self, rule: &RuleInput, input: InputId) -> Result<&[Range<u64>], NoPlan> {
        let file = rule.inputs.files[input];
        let path = || rule.tree.short_path(file);
        let size = rule.inputs.sizes[input];
        let why = match &self.0[input] {
            FileStripes::Known(stripes) if stripes.iter().all(|stripe| stripe.end <= size) => {
                return Ok(stripes);
            }
            FileStripes::Known(_) => "its footer lists a stripe beyond its end",
            FileStripes::Unknown(why) => why,
            FileStripes::Damaged(why) => {
                let message = format!("Hive's reader cannot split {}: {why}", path());
                let failure = Failure::new(
                    FailureKind::DamagedFooter,
                    message,
                    "Restore or remove the file.",
                );
                return Err(failure.at(rule.tree.full_path(file)).in_spark());
            }
        };
        let message = format!(
            "Hive's reader splits {} by its stripes, which are unknown: {why}",
            path()
        );
        let remedy =
            "Plan where the files can be read, or with spark.sql.hive.convertMetastoreOrc on.";
        let failure = Failure::new(FailureKind::NotListed, message, remedy);
        Err(failure.at(rule.tree.full_path(file)).refused())
    }
}

/// Mirrors `SplitGenerator.createSplit`.
pub fn hosts(topology: &Topology, blocks: &FileBlocks, split: Chunk) -> HostChoice {
    let end = split.offset + split.length;
    let under = blocks.block_at(split.offset)..=blocks.block_at(end.saturating_sub(1));
    let mut choice = HostChoice::default();
    let mut replicas = vec![];
    for block in under {
        choice.blocks += 1;
        let range = blocks.range(block);
        let bytes = range
            .end
            .min(end)
            .saturating_sub(range.start.max(split.offset));
        blocks.replicas(block, &mut replicas);
        for host in replicas.iter().map(|&node| topology.node(node).host) {
            match choice.hosts.iter_mut().find(|share| share.host == host) {
                Some(share) => share.bytes += bytes,
                None => choice.hosts.push(HostShare { host, bytes }),
            }
        }
    }
    let best = choice.hosts.iter().map(|share| share.bytes).max();
    let enough = (best.unwrap_or(0) as f64 * GOOD_HOST) as u64;
    choice.hosts.retain(|share| share.bytes >= enough);
    choice
}
