//! Chunks: the parts of files that partitions read. A whole file is stored in four bytes, so a million stay small.

use index_vec::{IndexVec, define_index_type};

use super::failure::{Failure, FailureKind, NoPlan};
use super::input_files::{InputFiles, InputId};
use crate::spark::settings::Key;
use crate::support::text::grouped;

pub const MAX_CHUNKS: u64 = 20_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chunk {
    pub input: InputId,
    pub offset: u64,
    pub length: u64,
}

define_index_type! {
    /// A chunk that is less than its whole file.
    pub struct PartId = u32;
}

/// The chunks of the files that are cut, in order of file and offset.
pub type Parts = IndexVec<PartId, Chunk>;

pub enum ChunkKind {
    WholeFile(InputId),
    Part(PartId),
}

/// A [`ChunkKind`] in 32 bits, of which the highest says which kind it is.
#[derive(Clone, Copy)]
pub struct ChunkRef(u32);

impl ChunkRef {
    const IS_PART: u32 = 1 << 31;

    pub fn whole_file(input: InputId) -> Self {
        Self(input.raw())
    }

    pub fn part(part: PartId) -> Self {
        Self(Self::IS_PART | part.raw())
    }

    /// Adds the chunk to `parts`, unless it is its whole file.
    #[inline]
    pub fn store(chunk: Chunk, file_size: u64, parts: &mut Parts) -> Self {
        if chunk.length == file_size {
            Self::whole_file(chunk.input)
        } else {
            Self::part(parts.push(chunk))
        }
    }

    #[inline]
    pub fn kind(self) -> ChunkKind {
        if self.0 & Self::IS_PART == 0 {
            ChunkKind::WholeFile(InputId::from_raw(self.0))
        } else {
            ChunkKind::Part(PartId::from_raw(self.0 & !Self::IS_PART))
        }
    }

    #[inline]
    pub fn resolve(self, parts: &Parts, inputs: &InputFiles) -> Chunk {
        match self.kind() {
            ChunkKind::WholeFile(input) => Chunk {
                input,
                offset: 0,
                length: inputs.sizes[input],
            },
            ChunkKind::Part(part) => parts[part],
        }
    }
}

/// Rules count their chunks before they make any, so that a plan past the limit is refused at once.
pub fn check_chunk_count(count: u64, remedy: &str, key: Key) -> Result<(), NoPlan> {
    if count <= MAX_CHUNKS {
        return Ok(());
    }
    let message = format!(
        "the plan would have {} chunks, and the limit is {}",
        grouped(count),
        grouped(MAX_CHUNKS)
    );
    let failure = Failure::new(FailureKind::TooLarge, message, remedy);
    Err(failure.mended_by(key).refused())
}
