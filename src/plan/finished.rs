//! A finished plan, and the questions that it answers.

use std::sync::{Arc, OnceLock};

use index_vec::IndexVec;

use super::chunk::{Chunk, ChunkRef};
use super::cutting::{Cutting, KeptWhole};
use super::file_chunks::{FileChunks, PartitionIndex};
use super::formula::Formula;
use super::iceberg::row_group_offsets;
use super::input_files::{InputFiles, InputId};
use super::limited_by::LimitedBy;
use super::placement::Placement;
use super::split_hosts::{self, HostChoice};
use super::step::{BinId, Decision, Place, SliceId, Step};
use super::steps::Steps;
use super::trace::{Bin, Slice, Trace};
use crate::listing::EntryId;
use crate::settings::Reader;

/// The partitions of one reader, and the decisions that made them.
pub struct Plan {
    pub reader: Reader,
    pub inputs: Arc<InputFiles>,
    pub placement: Placement,
    pub formula: Formula,
    pub limited_by: LimitedBy,
    pub(super) cutting: Cutting,
    pub(super) trace: Trace,
    pub(super) index: OnceLock<PartitionIndex>,
}

impl Plan {
    pub fn partition_count(&self) -> usize {
        self.trace.partition_count()
    }

    /// The bytes in each partition.
    pub fn sizes(&self) -> &[u64] {
        &self.trace.partitions.sizes
    }

    pub fn chunk_count(&self) -> usize {
        self.trace.partitions.chunks.len()
    }

    /// How many things the rule dealt with, as a measure of the time that a similar plan takes.
    pub fn effort(&self) -> usize {
        let taken = self.inputs.files.len().max(self.trace.slices.len());
        taken.max(self.chunk_count())
    }

    pub fn chunks(&self, partition: usize) -> impl ExactSizeIterator<Item = Chunk> {
        self.resolve(self.trace.partitions.get(partition))
    }

    fn resolve(&self, chunks: &[ChunkRef]) -> impl ExactSizeIterator<Item = Chunk> {
        chunks
            .iter()
            .map(|chunk| chunk.resolve(&self.trace.parts, &self.inputs))
    }

    pub fn file(&self, chunk: Chunk) -> EntryId {
        self.inputs.files[chunk.input]
    }

    pub fn cuts_any_file(&self) -> bool {
        match self.formula {
            Formula::Bins(_) => self.chunk_count() > self.inputs.files.len(),
            _ => !self.trace.parts.is_empty(),
        }
    }

    /// Whether Parquet or ORC files are cut with no regard to their row groups, so that sizes say little of the work.
    pub fn cuts_across_row_groups(&self) -> bool {
        if let Formula::Bins(bins) = &self.formula {
            return self.cuts_any_file() && bins.totals.row_groups < bins.totals.count;
        }
        self.reader.records().are_columnar() && self.cuts_any_file()
    }

    /// Whether a chunk has all the rows of its file. Iceberg's starts at the first row group, and not at byte 0.
    pub fn is_whole_file(&self, chunk: Chunk) -> bool {
        let size = self.inputs.sizes[chunk.input];
        match (&self.formula, &self.inputs.table) {
            (Formula::Bins(_), Some(table)) => {
                let offsets = row_group_offsets(table.file(chunk.input));
                chunk.length == size - offsets.map_or(0, |offsets| offsets[0])
            }
            _ => chunk.length == size,
        }
    }

    /// Empty unless the reader is Iceberg's.
    pub fn slices(&self) -> &IndexVec<SliceId, Slice> {
        &self.trace.slices
    }

    /// A slice as a range of its file.
    pub fn slice_range(&self, id: SliceId) -> Chunk {
        let slice = self.trace.slices[id];
        Chunk {
            offset: slice.offset,
            length: slice.length,
            ..slice.chunk.resolve(&self.trace.parts, &self.inputs)
        }
    }

    /// The room that a slice takes up in its bin.
    pub fn slice_weight(&self, id: SliceId) -> u64 {
        let range = self.slice_range(id);
        match (&self.formula, &self.inputs.table) {
            (Formula::Bins(bins), Some(table)) => {
                bins.weight(range.length, table.files[range.input])
            }
            _ => range.length,
        }
    }

    pub fn bins(&self) -> &IndexVec<BinId, Bin> {
        &self.trace.bins
    }

    /// Why a file is not cut however large it is. `None` if it may be.
    pub fn kept_whole(&self, input: InputId) -> Option<KeptWhole> {
        self.cutting.kept_whole(&self.inputs, input)
    }

    /// What keeps every file whole: the reader or one of its options.
    pub fn all_kept_whole(&self) -> Option<KeptWhole> {
        self.cutting.all_kept_whole
    }

    /// Whether a `where` clause goes on to drop rows inside the tasks.
    pub fn filters_rows(&self) -> bool {
        let effect = self.inputs.filter_effect.as_ref();
        effect.is_some_and(|effect| !effect.data_columns.is_empty())
    }

    /// Whether `combineText` halved the rest of one of this file's blocks.
    pub fn was_halved(&self, input: InputId) -> bool {
        self.trace.halved.binary_search(&input).is_ok()
    }

    pub fn steps(&self) -> &Steps {
        &self.trace.steps
    }

    /// The index of the step that made a partition.
    pub fn step_of(&self, partition: usize) -> usize {
        self.steps().index_of(partition)
    }

    /// The chunks that a step dealt with.
    pub fn step_chunks(&self, step: Step) -> impl ExactSizeIterator<Item = Chunk> {
        self.resolve(self.trace.chunks_of(step))
    }

    pub fn step_bytes(&self, step: Step) -> u64 {
        self.trace.bytes_of(step)
    }

    /// The hosts that Spark prefers for a partition. DataFrame readers choose theirs later, when scheduling.
    pub fn hosts(&self, partition: usize) -> Vec<&str> {
        let topology = self.placement.topology();
        let rack_hosts = &self.trace.rack_hosts;
        let hosts = match self.steps().at(self.step_of(partition)).decision {
            Decision::Cut(_) => {
                let shares = self.host_choice(partition).hosts.into_iter();
                return shares.map(|share| topology.host(share.host)).collect();
            }
            Decision::Closed(Place::Node(host), _) => vec![host],
            Decision::Closed(Place::Rack(rack), _) => rack_hosts.in_racks(partition, &[rack]),
            Decision::Closed(Place::Leftovers, _) => rack_hosts.of_leftovers(partition),
            _ => vec![],
        };
        let mut names: Vec<&str> = hosts.into_iter().map(|host| topology.host(host)).collect();
        // Ids follow the order of a listing's lines, which an export does not keep.
        names.sort_unstable_by_key(|name| (name.len(), *name));
        names
    }

    /// How a `textFile` partition came by its hosts. It is worked out on request, since no other decision rests on it.
    pub fn host_choice(&self, partition: usize) -> HostChoice {
        let Some(split) = self.chunks(partition).next() else {
            return HostChoice::default();
        };
        let blocks = self.placement.blocks(self.file(split));
        split_hosts::choose(self.placement.topology(), &blocks, split)
    }

    /// Builds now what the look-ups below would build on first use, so that the screen's thread need not.
    pub fn prepare_look_ups(&self) {
        self.index();
        self.inputs.by_file();
    }

    fn index(&self) -> &PartitionIndex {
        self.index
            .get_or_init(|| PartitionIndex::new(&self.inputs, &self.trace))
    }

    pub fn file_chunks(&self, input: InputId) -> FileChunks<'_> {
        self.index().file_chunks(&self.inputs, &self.trace, input)
    }

    /// Whether a step dealt with a file.
    pub fn step_touches(&self, step: Step, file: EntryId) -> bool {
        let mut readings = self.inputs.inputs_of(file);
        readings.any(|input| self.step_has_input(step, input))
    }

    /// Either the step or the file can have a million chunks, so this looks through whichever has fewer.
    fn step_has_input(&self, step: Step, input: InputId) -> bool {
        let chunks = self.trace.chunks_of(step);
        let input_of = |chunk: &ChunkRef| chunk.resolve(&self.trace.parts, &self.inputs).input;
        if matches!(step.decision, Decision::TooLittle(..)) {
            // What a node or a rack gathers is in file order.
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
