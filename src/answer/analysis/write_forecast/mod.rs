//! The files that `write.partitionBy` would make of a plan's input, as it is read and after `repartition`.
//!
//! Mirrors `DynamicPartitionDataSingleWriter`: a task writes one file for each value of the keys for which it has rows,
//! and starts another after `maxRecordsPerFile` rows. `repartition` on the keys brings each value into one task.

mod output_files;
mod words;

use std::collections::BTreeMap;
use std::sync::Arc;

use index_vec::{IndexVec, index_vec};

use crate::answer::explanation::why_rows_are_unknown;
use crate::input::rows::{PlanRows, RowCount, RowIndex, RowsUnknown};
use crate::spark::files::InputTree;
use crate::spark::plan::{
    Chunk, Failure, FailureKind, InputId, KeyGroups, NoPlan, Plan, table_columns,
};
use crate::spark::settings::{Key, Settings, WriteKey, WriteKeys};
use crate::spark::sql::{is_same_name, nearest_name};
use crate::support::text::MIB;
pub use output_files::OutputFiles;
use output_files::{Batch, Writer};

/// A chunk of text of this size is taken to hold the start of a line.
const LONGER_THAN_A_LINE: u64 = MIB;

pub struct WriteForecast {
    pub keys: Arc<WriteKeys>,
    pub as_read: OutputFiles,
    pub repartitioned: OutputFiles,
    /// Those whose values neither the folders nor the table give.
    unknown_keys: Vec<WriteKey>,
    tasks: usize,
    rows_per_file: Option<u64>,
    why_rows_are_unknown: Option<String>,
    is_text: bool,
    filters_rows: bool,
    /// Iceberg's files come from several manifests, which it reads at once.
    has_varying_order: bool,
}

/// What is written: a plan, with all that is known of its rows.
pub struct WrittenPlan<'a> {
    pub tree: &'a InputTree,
    pub settings: &'a Settings,
    pub plan: &'a Plan,
    pub rows: Result<&'a PlanRows, &'a RowsUnknown>,
    pub row_index: Option<&'a RowIndex>,
}

impl WriteForecast {
    pub fn of(written: &WrittenPlan, keys: &Arc<WriteKeys>) -> Result<Self, NoPlan> {
        written.check_has_columns(keys)?;
        let WrittenPlan {
            tree,
            settings,
            plan,
            ..
        } = *written;
        let mut groups = KeyGroups::new(tree, &plan.inputs, settings)?;
        let mut unknown_keys: Vec<WriteKey> = keys.iter().cloned().collect();
        unknown_keys.retain(|key| !groups.divide_by(&key.name));
        let limit = u64::try_from(settings.number(Key::MaxRecordsPerFile)?);
        let rows_per_file = limit.ok().filter(|&rows| rows > 0);

        let by_task = written.batches_by_task(&groups.group_of);
        let mut by_group: BTreeMap<usize, Batch> = BTreeMap::new();
        for (group, batch) in &by_task {
            by_group.entry(*group).or_default().add(*batch);
        }
        let writer = Writer::new(&unknown_keys, rows_per_file, plan.filters_rows());
        let repartitioned = writer.write(by_group.into_values().map(Batch::with_whole_files));
        let mut as_read = writer.write(by_task.into_iter().map(|(_, batch)| batch));
        // No way of dealing out the rows makes fewer files than keeping each value's together.
        as_read.least = as_read.least.max(repartitioned.least);

        let scanned = plan
            .inputs
            .table
            .as_ref()
            .map_or(&[][..], |table| &table.files.raw);
        Ok(Self {
            keys: keys.clone(),
            as_read,
            repartitioned,
            unknown_keys,
            tasks: plan.partition_count(),
            rows_per_file,
            why_rows_are_unknown: why_rows_are_unknown(written.rows, written.row_index),
            is_text: written.is_text(),
            filters_rows: plan.filters_rows(),
            has_varying_order: scanned
                .windows(2)
                .any(|pair| pair[0].manifest != pair[1].manifest),
        })
    }

    /// The count, if it follows from known values and known rows.
    pub fn exact(&self, files: &OutputFiles) -> Option<u64> {
        let is_known = self.unknown_keys.is_empty() && self.why_rows_are_unknown.is_none();
        files.most.filter(|&most| is_known && most == files.least)
    }
}

impl WrittenPlan<'_> {
    /// A key that comes with its number of values may be one that the job adds, unless it looks like a slip.
    fn check_has_columns(&self, keys: &WriteKeys) -> Result<(), NoPlan> {
        let Some(columns) = table_columns(self.tree) else {
            return Ok(());
        };
        let rules = self.settings.sql_rules()?;
        for WriteKey { name, value_count } in keys.iter() {
            if columns.iter().any(|own| is_same_name(own, name, &rules)) {
                continue;
            }
            let Some(nearest) = nearest_name(name, columns.iter().copied()) else {
                continue;
            };
            let question = format!("Did you mean {}?", nearest.name);
            let remedy = match value_count {
                _ if nearest.is_typo => question,
                Some(_) => continue,
                None => format!(
                    "{question} If the job adds the column, say how many values it has, as in {name}:100."
                ),
            };
            let message = format!("the table has no column {name} to partition by");
            return Err(Failure::new(FailureKind::BadValue, message, remedy).in_spark());
        }
        Ok(())
    }

    fn is_text(&self) -> bool {
        !self.plan.reader.records().are_in_groups()
    }

    /// What each task holds of each group, with that group.
    fn batches_by_task(&self, group_of: &IndexVec<InputId, usize>) -> Vec<(usize, Batch)> {
        let rows_in_files = self.rows_in_files();
        let mut batches = vec![];
        for task in 0..self.plan.partition_count() {
            let mut by_group: BTreeMap<usize, Batch> = BTreeMap::new();
            for (chunk, rows) in self.counted_chunks(task) {
                let batch = self.batch_of(chunk, rows, rows_in_files[chunk.input]);
                by_group
                    .entry(group_of[chunk.input])
                    .or_default()
                    .add(batch);
            }
            batches.extend(by_group);
        }
        batches
    }

    fn counted_chunks(&self, task: usize) -> impl Iterator<Item = (Chunk, Option<RowCount>)> {
        let counts = match (self.rows, self.row_index) {
            (Ok(_), Some(index)) => {
                let count = index.chunk_counter(self.plan, self.settings);
                self.plan.chunks(task).map(count).collect()
            }
            (Ok(rows), None) => rows.by_chunk.get(task).cloned().unwrap_or_default(),
            (Err(_), _) => vec![],
        };
        let counts = counts.into_iter().chain(std::iter::repeat(None));
        self.plan.chunks(task).zip(counts)
    }

    /// At their most, and 0 where unknown.
    fn rows_in_files(&self) -> IndexVec<InputId, u64> {
        let mut totals = index_vec![0_u64; self.plan.inputs.files.len()];
        for task in 0..self.plan.partition_count() {
            for (chunk, rows) in self.counted_chunks(task) {
                let total = &mut totals[chunk.input];
                *total = total.saturating_add(rows.unwrap_or_default().most);
            }
        }
        totals
    }

    fn batch_of(&self, chunk: Chunk, rows: Option<RowCount>, rows_in_file: u64) -> Batch {
        let Some(rows) = rows else {
            let has_a_line =
                self.is_text() && (chunk.offset == 0 || chunk.length >= LONGER_THAN_A_LINE);
            return Batch::of_unknown_rows(
                chunk.length,
                has_a_line || self.plan.is_whole_file(chunk),
            );
        };
        // A chunk reads whole row groups, so its rows tell its share of the file, and its length does not.
        let size = u128::from(self.plan.inputs.sizes[chunk.input]);
        let share = size * u128::from(rows.most) / u128::from(rows_in_file.max(1));
        Batch::of(share as u64, rows)
    }
}
