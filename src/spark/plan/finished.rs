//! A finished plan, and the questions that it answers.

use std::sync::{Arc, OnceLock};

use super::allocation::Allocation;
use super::chunk::{Chunk, ChunkRef};
use super::file_chunks::{FileChunks, PartitionIndex};
use super::input_files::{InputFiles, InputId};
use super::kept_whole::{Cutting, KeptWhole};
use super::placement::Placement;
use super::rules::bins::row_group_offsets;
use super::rules::combine::Place;
use super::rules::cut::hosts::{self, HostChoice};
use super::rules::hive::{FolderSplits, SplitMethod, orc};
use super::rules::{LimitedBy, Trace};
use super::steps::{Decision, Outcome, Step};
use crate::spark::files::EntryId;
use crate::spark::settings::Reader;

/// The partitions of one reader, and the decisions that made them.
pub struct Plan {
    pub reader: Reader,
    pub inputs: Arc<InputFiles>,
    pub placement: Placement,
    pub trace: Trace,
    pub(super) cutting: Cutting,
    pub(super) allocation: Allocation,
    pub(super) index: OnceLock<PartitionIndex>,
}

impl Plan {
    pub fn partition_count(&self) -> usize {
        self.allocation.partition_count()
    }

    /// The bytes in each partition.
    pub fn sizes(&self) -> &[u64] {
        &self.allocation.partitions.sizes
    }

    pub fn limited_by(&self) -> LimitedBy {
        self.trace.limited_by()
    }

    /// The size that partitions are cut or filled to, if there is one.
    pub fn size_limit(&self) -> Option<u64> {
        self.trace.size_limit()
    }

    pub fn chunk_count(&self) -> usize {
        self.allocation.partitions.chunks.len()
    }

    /// How many things the rule dealt with, as a measure of the time that a similar plan takes.
    pub fn planning_cost(&self) -> usize {
        let slices = match &self.trace {
            Trace::Bins(bins) => bins.slices.len(),
            Trace::Buckets(_) => self.partition_count(),
            Trace::Cut(_) | Trace::Combine(_) | Trace::Pack(_) | Trace::Hive(_) => 0,
        };
        self.inputs.files.len().max(self.chunk_count()).max(slices)
    }

    pub fn chunks(&self, partition: usize) -> impl ExactSizeIterator<Item = Chunk> {
        self.resolve(self.allocation.partitions.get(partition))
    }

    fn resolve(&self, chunks: &[ChunkRef]) -> impl ExactSizeIterator<Item = Chunk> {
        chunks
            .iter()
            .map(|chunk| chunk.resolve(&self.allocation.parts, &self.inputs))
    }

    pub fn file(&self, chunk: Chunk) -> EntryId {
        self.inputs.files[chunk.input]
    }

    pub fn cuts_any_file(&self) -> bool {
        match self.trace {
            Trace::Bins(_) => self.chunk_count() > self.inputs.files.len(),
            // The one split of an ORC file starts at its first stripe, and so is a part too.
            Trace::Hive(_) => {
                let mut neighbours = self.allocation.parts.raw.windows(2);
                neighbours.any(|pair| pair[0].input == pair[1].input)
            }
            Trace::Cut(_) | Trace::Combine(_) | Trace::Pack(_) | Trace::Buckets(_) => {
                !self.allocation.parts.is_empty()
            }
        }
    }

    /// Whether Parquet or ORC files are cut with no regard to their row groups, so that sizes say little of the work.
    pub fn cuts_across_row_groups(&self) -> bool {
        let ignores_row_groups = match &self.trace {
            Trace::Bins(bins) => !bins.formula.packs_only_row_groups(),
            Trace::Hive(hive) => {
                let by_stripes =
                    |folder: &FolderSplits| matches!(folder.method, SplitMethod::Stripes(_));
                self.reader.records().are_columnar() && !hive.folders.iter().all(by_stripes)
            }
            Trace::Cut(_) | Trace::Combine(_) | Trace::Pack(_) | Trace::Buckets(_) => {
                self.reader.records().are_columnar()
            }
        };
        ignores_row_groups && self.cuts_any_file()
    }

    /// Whether a chunk has all the rows of its file. Iceberg's starts at the first row group, and not at byte 0.
    pub fn is_whole_file(&self, chunk: Chunk) -> bool {
        let size = self.inputs.sizes[chunk.input];
        match (&self.trace, &self.inputs.table) {
            (Trace::Bins(_), Some(table)) => {
                let offsets = row_group_offsets(table.file(chunk.input));
                chunk.length == size - offsets.map_or(0, |offsets| offsets[0])
            }
            (Trace::Hive(_), _) => self.file_chunks(chunk.input).chunks().len() == 1,
            _ => chunk.length == size,
        }
    }

    /// Why a file is not cut however large it is. `None` if it may be.
    pub fn kept_whole(&self, input: InputId) -> Option<KeptWhole> {
        self.cutting.kept_whole(&self.inputs, input)
    }

    /// What keeps every file whole: the reader or one of its options.
    pub fn all_kept_whole(&self) -> Option<KeptWhole> {
        self.cutting.all_kept_whole
    }

    /// Whether a `where` clause ruled out any file.
    pub fn is_pruned(&self) -> bool {
        let effect = self.inputs.filter_effect.as_ref();
        effect.is_some_and(|effect| match &effect.skipping {
            Some(skipping) => skipping.pruned.files + skipping.skipped.files > 0,
            None => effect.keeps_no_row || effect.folders_read < effect.folders,
        })
    }

    /// How many buckets a `where` clause keeps, and how many there are. `None` unless it rules one out.
    pub fn buckets_kept(&self) -> Option<(u64, u64)> {
        let buckets = self.inputs.buckets()?;
        Some((buckets.kept.as_ref()?.len() as u64, buckets.count.into()))
    }

    /// Whether a `where` clause goes on to drop rows inside the tasks.
    pub fn filters_rows(&self) -> bool {
        let effect = self.inputs.filter_effect.as_ref();
        effect.is_some_and(|effect| !effect.data_columns.is_empty())
    }

    pub fn step_count(&self) -> usize {
        self.trace.outcomes().count()
    }

    /// For an index that is known to be below [`Self::step_count`].
    pub fn step(&self, index: usize) -> Step {
        self.trace
            .outcomes()
            .step(index)
            .expect("the plan has such a step")
    }

    pub fn steps(&self) -> impl Iterator<Item = Step> {
        (0..self.step_count()).map(|index| self.step(index))
    }

    /// The index of the step that made a partition.
    pub fn step_of(&self, partition: usize) -> usize {
        self.trace.outcomes().index_of(partition)
    }

    /// The chunks that a step dealt with.
    pub fn step_chunks(&self, step: Step<impl Decision>) -> impl ExactSizeIterator<Item = Chunk> {
        self.resolve(self.allocation.chunks_of(step))
    }

    pub fn step_bytes(&self, step: Step<impl Decision>) -> u64 {
        self.allocation.bytes_of(step)
    }

    /// The node, the rack or the leftovers that made a partition, for a rule that goes by those.
    pub fn place_of(&self, partition: usize) -> Option<Place> {
        match &self.trace {
            Trace::Combine(combine) => combine.place_of(partition),
            Trace::Cut(_)
            | Trace::Pack(_)
            | Trace::Bins(_)
            | Trace::Hive(_)
            | Trace::Buckets(_) => None,
        }
    }

    /// The hosts that Spark prefers for a partition. DataFrame readers choose theirs later, when scheduling.
    pub fn hosts(&self, partition: usize) -> Vec<&str> {
        let name = |host| self.placement.topology().host(host);
        match &self.trace {
            Trace::Cut(_) | Trace::Hive(_) => {
                let shares = self.host_choice(partition).hosts.into_iter();
                shares.map(|share| name(share.host)).collect()
            }
            Trace::Combine(combine) => {
                let mut names: Vec<&str> = combine.hosts(partition).into_iter().map(name).collect();
                // Ids follow the order of a listing's lines, which an export does not keep.
                names.sort_unstable_by_key(|name| (name.len(), *name));
                names
            }
            Trace::Pack(_) | Trace::Bins(_) | Trace::Buckets(_) => vec![],
        }
    }

    /// How a `textFile` partition came by its hosts. It is worked out on request, since no other decision rests on it.
    pub fn host_choice(&self, partition: usize) -> HostChoice {
        let Some(split) = self.chunks(partition).next() else {
            return HostChoice::default();
        };
        let blocks = self.placement.blocks(self.file(split));
        if let Trace::Hive(hive) = &self.trace
            && hive.folder_of(split.input).method.formula().is_none()
        {
            return orc::hosts(self.placement.topology(), &blocks, split);
        }
        hosts::choose(self.placement.topology(), &blocks, split)
    }

    /// Builds now what the look-ups below would build on first use, so that the screen's thread need not.
    pub fn prepare_look_ups(&self) {
        self.index();
        self.inputs.by_file();
    }

    fn index(&self) -> &PartitionIndex {
        self.index
            .get_or_init(|| PartitionIndex::new(&self.inputs, &self.allocation))
    }

    pub fn file_chunks(&self, input: InputId) -> FileChunks<'_> {
        self.index()
            .file_chunks(&self.inputs, &self.allocation, input)
    }

    /// Whether a step dealt with a file.
    pub fn step_touches(&self, step: Step<impl Decision>, file: EntryId) -> bool {
        let mut readings = self.inputs.inputs_of(file);
        readings.any(|input| self.step_has_input(step, input))
    }

    /// Either the step or the file can have a million chunks, so this looks through whichever has fewer.
    fn step_has_input(&self, step: Step<impl Decision>, input: InputId) -> bool {
        let chunks = self.allocation.chunks_of(step);
        let input_of = |chunk: &ChunkRef| chunk.resolve(&self.allocation.parts, &self.inputs).input;
        if let Outcome::SetAside(_) = step.decision.outcome() {
            return chunks.binary_search_by_key(&input, input_of).is_ok();
        }
        let own = self.file_chunks(input);
        match step.partition() {
            Some(partition) if own.chunks().len() < chunks.len() => {
                own.partitions().any(|known| known == partition)
            }
            _ => chunks.iter().any(|chunk| input_of(chunk) == input),
        }
    }
}
