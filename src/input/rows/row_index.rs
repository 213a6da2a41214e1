//! The row groups of the files that a reader reads. From it, the rows of any plan of those files follow with no reading.

use index_vec::IndexVec;

use super::avro::DAMAGED_BLOCK;
use super::footer_limit::BEYOND_THE_LIMIT;
use super::footers::InputFooters;
use super::logged_rows;
use super::plan_rows::{PlanRows, RowCount};
use super::row_groups::{FileRows, GroupedFormat, RowGroups, total_rows};
use super::skipping::{avro_goes_by_suffix, ignores_corrupt_files};
use crate::spark::files::Listing;
use crate::spark::plan::{Chunk, InputFiles, InputId, Plan, TableInputs};
use crate::spark::settings::Settings;
use crate::support::memo::Derived;

/// In place of a number of rows that is unknown, a range, or too large for 32 bits.
const SEE_FOOTER: u32 = u32::MAX;

pub struct RowIndex {
    pub format: GroupedFormat,
    files: InputFooters,
    /// Most files stay whole, and a pass over a million of them should not look into a footer or a log for each.
    rows_of_whole_files: IndexVec<InputId, u32>,
    /// Where a table's log gives the rows of every file.
    logged_total: Option<RowCount>,
    /// In rising order, the files whose groups were looked for, and are unknown.
    pub without_groups: Vec<InputId>,
    /// How many of those gave an error that may pass.
    pub unreadable: usize,
    /// How many of those were not fetched from their store.
    pub beyond_limit: usize,
    /// How many files of a table were not opened, since its log gave their rows.
    pub not_opened: usize,
    /// In rising order. Empty for the other formats.
    without_avro_suffix: Vec<InputId>,
    /// What the findings make of these footers.
    pub derived: Derived,
}

/// The files from which a reader's settings make it take no rows.
#[derive(Clone, Copy)]
struct Skipped {
    damaged: bool,
    without_avro_suffix: bool,
}

impl RowIndex {
    pub(super) fn new(
        format: GroupedFormat,
        listing: &Listing,
        inputs: &InputFiles,
        files: InputFooters,
    ) -> Self {
        let mut index = Self {
            format,
            files,
            rows_of_whole_files: IndexVec::with_capacity(inputs.files.len()),
            logged_total: inputs.table.as_ref().and_then(logged_rows::total),
            without_groups: vec![],
            unreadable: 0,
            beyond_limit: 0,
            not_opened: 0,
            without_avro_suffix: vec![],
            derived: Derived::default(),
        };
        for (input, length) in inputs.sized() {
            let mut rows = index.rows_in(Chunk {
                input,
                offset: 0,
                length,
            });
            if rows.is_none() {
                index.note_unknown(input);
            }
            if let Some(table) = &inputs.table {
                let file = table.file(input);
                let written = file.rows.or(rows);
                rows = written.and_then(|rows| logged_rows::after_deletes(file, rows).exact());
            }
            let rows = rows.and_then(|rows| u32::try_from(rows).ok());
            index.rows_of_whole_files.push(rows.unwrap_or(SEE_FOOTER));
            if format == GroupedFormat::Avro
                && listing
                    .name(inputs.files[input])
                    .strip_suffix(".avro")
                    .is_none()
            {
                index.without_avro_suffix.push(input);
            }
        }
        index
    }

    fn note_unknown(&mut self, input: InputId) {
        let rows = self.file(input);
        if rows == FileRows::NotOpened {
            self.not_opened += 1;
            return;
        }
        self.without_groups.push(input);
        self.unreadable += usize::from(matches!(rows, FileRows::Unreadable(_)));
        self.beyond_limit += usize::from(rows == BEYOND_THE_LIMIT);
    }

    pub fn file(&self, input: InputId) -> FileRows {
        self.files[input].rows()
    }

    pub fn was_opened(&self, input: InputId) -> bool {
        self.files[input].was_opened()
    }

    /// Whether it holds every footer that the plan's rows need. `plan` reads the files that it was made for.
    pub(super) fn serves(&self, plan: &Plan) -> bool {
        let Some(table) = &plan.inputs.table else {
            return true;
        };
        if self.not_opened == 0 || (self.logged_total.is_some() && !plan.cuts_any_file()) {
            return true;
        }
        logged_rows::chunks_without(plan, table).all(|chunk| self.was_opened(chunk.input))
    }

    /// The groups that a chunk reads. `None` where its file's are unknown.
    pub fn groups_in(&self, chunk: Chunk) -> Option<RowGroups> {
        Some(self.format.groups_in(self.groups_of(chunk.input)?, chunk))
    }

    pub fn groups_of(&self, input: InputId) -> Option<RowGroups> {
        match self.file(input) {
            FileRows::Groups(groups) => Some(groups),
            _ => None,
        }
    }

    pub fn rows_in(&self, chunk: Chunk) -> Option<u64> {
        self.groups_in(chunk).map(|groups| total_rows(&groups))
    }

    /// `plan` must read the files that this index was made for, as every plan does that differs only in sizes and
    /// counts.
    pub fn rows_under(&self, plan: &Plan, settings: &Settings) -> PlanRows {
        let count = self.chunk_counter(plan, settings);
        let of_partition = |partition| RowCount::sum(plan.chunks(partition).map(&count));
        let counts = (0..plan.partition_count()).map(of_partition).collect();
        let mut rows = PlanRows::new(counts, plan.filters_rows());
        if rows.unknown == 0
            && let Some(total) = self.logged_total
        {
            rows.total = total;
        }
        rows
    }

    /// Gives the rows that the reader takes from any of the plan's chunks, where they are known.
    pub fn chunk_counter(
        &self,
        plan: &Plan,
        settings: &Settings,
    ) -> impl Fn(Chunk) -> Option<RowCount> {
        let skipped = Skipped {
            damaged: ignores_corrupt_files(plan.reader, settings),
            without_avro_suffix: avro_goes_by_suffix(settings),
        };
        move |chunk| match &plan.inputs.table {
            Some(table) => self.rows_of_table_chunk(plan, table, chunk),
            None => self
                .rows_of_plain_chunk(plan, chunk, skipped)
                .map(RowCount::exactly),
        }
    }

    fn rows_of_table_chunk(
        &self,
        plan: &Plan,
        table: &TableInputs,
        chunk: Chunk,
    ) -> Option<RowCount> {
        if let Some(rows) = self.rows_if_whole_file(plan, chunk) {
            return Some(RowCount::exactly(rows));
        }
        let written = logged_rows::of_chunk(plan, table, chunk).or_else(|| self.rows_in(chunk))?;
        Some(logged_rows::after_deletes(table.file(chunk.input), written))
    }

    fn rows_of_plain_chunk(&self, plan: &Plan, chunk: Chunk, skipped: Skipped) -> Option<u64> {
        if skipped.without_avro_suffix
            && self.without_avro_suffix.binary_search(&chunk.input).is_ok()
        {
            return Some(0);
        }
        if let Some(rows) = self.rows_if_whole_file(plan, chunk) {
            return Some(rows);
        }
        let is_skipped = || skipped.damaged && self.fails_before_any_row(chunk.input);
        self.rows_in(chunk).or_else(|| is_skipped().then_some(0))
    }

    fn rows_if_whole_file(&self, plan: &Plan, chunk: Chunk) -> Option<u64> {
        let rows = self.rows_of_whole_files[chunk.input];
        let is_whole = match plan.inputs.table {
            Some(_) => plan.is_whole_file(chunk),
            None => chunk.length == plan.inputs.sizes[chunk.input],
        };
        (is_whole && rows != SEE_FOOTER).then_some(rows.into())
    }

    /// An Avro file with a damaged block still gives the rows of other blocks.
    fn fails_before_any_row(&self, input: InputId) -> bool {
        matches!(self.file(input), FileRows::Damaged(reason) if reason != DAMAGED_BLOCK)
    }
}
