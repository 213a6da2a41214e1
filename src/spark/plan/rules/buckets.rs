//! A bucketed scan: one partition for each bucket, with whole files. Mirrors `FileSourceScanExec.createBucketedReadRDD`.

use super::input::RuleInput;
use super::limited_by::{LimitedBy, PartitionCount};
use super::pack::Packed;
use crate::spark::plan::allocation::{Allocation, Recorder};
use crate::spark::plan::catalog_inputs::bucket_of_file;
use crate::spark::plan::chunk::{ChunkRef, check_chunk_count};
use crate::spark::plan::failure::NoPlan;
use crate::spark::plan::input_files::InputId;
use crate::spark::plan::steps::Steps;
use crate::spark::settings::Key;

/// Each step makes the partition of one bucket, which has the same number.
pub struct BucketsTrace {
    pub limited_by: LimitedBy,
    pub steps: Steps<Packed>,
}

pub fn plan(rule: &RuleInput, count: u32) -> Result<(BucketsTrace, Allocation), NoPlan> {
    check_chunk_count(count.into(), "Plan a plain scan.", Key::AutoBucketedScan)?;
    let inputs = rule.inputs;
    let mut by_bucket: Vec<(Option<u32>, InputId)> = (inputs.files.iter_enumerated())
        .map(|(input, &file)| (bucket_of_file(rule.tree.listing.name(file)), input))
        .collect();
    by_bucket.sort_unstable();

    let mut recorder = Recorder::new();
    let mut rest = &by_bucket[..];
    for bucket in 0..count {
        rule.check_cancel()?;
        let own;
        (own, rest) = rest.split_at(rest.partition_point(|&(other, _)| other <= Some(bucket)));
        let files = own.iter().map(|&(_, input)| input);
        let bytes = files.clone().map(|input| inputs.sizes[input]).sum();
        recorder.make_partition(Packed, files.map(ChunkRef::whole_file), bytes);
    }
    let Recorder { allocation, steps } = recorder;
    let no_data = PartitionCount::new(rule, &allocation).why_nothing_is_read();
    let limited_by = no_data.unwrap_or(LimitedBy::Rule(()));
    Ok((BucketsTrace { limited_by, steps }, allocation))
}
