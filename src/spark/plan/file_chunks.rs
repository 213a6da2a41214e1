//! The way back: from a file to its chunks and their partitions.

use index_vec::{IndexVec, index_vec};

use super::allocation::Allocation;
use super::chunk::{Chunk, ChunkKind, PartId};
use super::input_files::{InputFiles, InputId};

/// Stands for the partition of a chunk that was dropped. An `Option` would double the size of the index.
const NO_PARTITION: u32 = u32::MAX;

pub struct PartitionIndex {
    of_whole_file: IndexVec<InputId, u32>,
    of_part: IndexVec<PartId, u32>,
}

impl PartitionIndex {
    pub fn new(inputs: &InputFiles, allocation: &Allocation) -> Self {
        let mut index = Self {
            of_whole_file: index_vec![NO_PARTITION; inputs.files.len()],
            of_part: index_vec![NO_PARTITION; allocation.parts.len()],
        };
        for partition in 0..allocation.partition_count() {
            for chunk in allocation.partitions.get(partition) {
                match chunk.kind() {
                    ChunkKind::WholeFile(input) => index.of_whole_file[input] = partition as u32,
                    ChunkKind::Part(part) => index.of_part[part] = partition as u32,
                }
            }
        }
        index
    }

    pub fn file_chunks<'a>(
        &'a self,
        inputs: &InputFiles,
        allocation: &'a Allocation,
        input: InputId,
    ) -> FileChunks<'a> {
        let parts = &allocation.parts.raw;
        let start = parts.partition_point(|part| part.input < input);
        let end = parts.partition_point(|part| part.input <= input);
        let partitions = if start == end {
            std::slice::from_ref(&self.of_whole_file[input])
        } else {
            &self.of_part.raw[start..end]
        };
        let whole_file = Chunk {
            input,
            offset: 0,
            length: inputs.sizes[input],
        };
        FileChunks {
            whole_file,
            parts: &parts[start..end],
            partitions,
        }
    }
}

/// One reading of a file, in order of offset.
pub struct FileChunks<'a> {
    whole_file: Chunk,
    /// Empty if the file is not cut.
    parts: &'a [Chunk],
    partitions: &'a [u32],
}

impl FileChunks<'_> {
    pub fn chunks(&self) -> &[Chunk] {
        if self.parts.is_empty() {
            std::slice::from_ref(&self.whole_file)
        } else {
            self.parts
        }
    }

    /// The partition of the chunk at this index. `None` if it was dropped.
    pub fn partition(&self, index: usize) -> Option<usize> {
        let partition = self.partitions[index];
        (partition != NO_PARTITION).then_some(partition as usize)
    }

    pub fn partitions(&self) -> impl Iterator<Item = usize> {
        (0..self.partitions.len()).filter_map(|index| self.partition(index))
    }

    /// The index of the chunk that holds a byte. Iceberg reads no file's header, which counts to its first chunk.
    pub fn index_at(&self, offset: u64) -> usize {
        let started = self
            .chunks()
            .partition_point(|chunk| chunk.offset <= offset);
        started.saturating_sub(1)
    }
}
