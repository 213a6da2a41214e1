//! The row groups of the files that a reader reads. From it, the rows of any plan of those files follow at once.

use std::sync::Arc;

use index_vec::IndexVec;

use super::plan_rows::{PlanRows, RowCount};
use super::row_groups::{FileRows, GroupedFormat, RowGroup};
use crate::plan::{Chunk, InputFiles, InputId, Plan};

pub struct RowIndex {
    pub format: GroupedFormat,
    files: IndexVec<InputId, Arc<FileRows>>,
    /// Most files stay whole, and a pass over a million of them should not follow a pointer for each.
    rows_of_whole_files: IndexVec<InputId, Option<u64>>,
    /// In rising order, the files whose groups are unknown.
    pub without_groups: Vec<InputId>,
}

impl RowIndex {
    pub(super) fn new(
        format: GroupedFormat,
        inputs: &InputFiles,
        files: IndexVec<InputId, Arc<FileRows>>,
    ) -> Self {
        let mut index = Self {
            format,
            files,
            rows_of_whole_files: IndexVec::with_capacity(inputs.files.len()),
            without_groups: vec![],
        };
        for (input, length) in inputs.sized() {
            let rows = index.rows_in(Chunk {
                input,
                offset: 0,
                length,
            });
            if rows.is_none() {
                index.without_groups.push(input);
            }
            index.rows_of_whole_files.push(rows);
        }
        index
    }

    pub fn file(&self, input: InputId) -> &FileRows {
        &self.files[input]
    }

    /// The groups that a chunk reads. `None` where its file's are unknown.
    pub fn groups_in(&self, chunk: Chunk) -> Option<&[RowGroup]> {
        match self.file(chunk.input) {
            FileRows::Groups(groups) => Some(self.format.groups_in(groups, chunk)),
            _ => None,
        }
    }

    pub fn rows_in(&self, chunk: Chunk) -> Option<u64> {
        let rows = self.groups_in(chunk)?.iter().map(|group| group.rows);
        Some(rows.fold(0, u64::saturating_add))
    }

    /// `plan` must read the files that this index was made for, as every plan does that differs only in sizes and
    /// counts.
    pub fn rows_of(&self, plan: &Plan) -> PlanRows {
        let partitions = 0..plan.partition_count();
        let counts = partitions.map(|partition| self.rows_of_partition(plan, partition));
        PlanRows::new(counts.collect(), plan.filters_rows())
    }

    fn rows_of_partition(&self, plan: &Plan, partition: usize) -> Option<RowCount> {
        let mut count = RowCount::default();
        for chunk in plan.chunks(partition) {
            let rows = if chunk.length == plan.inputs.sizes[chunk.input] {
                self.rows_of_whole_files[chunk.input]?
            } else {
                self.rows_in(chunk)?
            };
            count = count.plus(RowCount::exactly(rows));
        }
        Some(count)
    }
}
