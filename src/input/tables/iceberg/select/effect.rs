//! Says what a clause did to an Iceberg table's files, column by column.

use std::collections::HashSet;

use super::file_filter::FileFilter;
use super::pushdown::{Pushed, table_column};
use crate::input::tables::iceberg::model::{
    Entry, IcebergColumn, IcebergDetails, PartitionField, Share,
};
use crate::spark::plan::{ColumnSkipping, FilterEffect, Selection, Skipping, SkippingOutcome};
use crate::spark::sql::{Check, Predicate};

pub fn effect_of(
    pushed: &Pushed,
    filter: &FileFilter,
    selection: &Selection,
    details: &IcebergDetails,
) -> FilterEffect {
    let read = details.data_manifests.iter().map(|manifest| &**manifest);
    let manifests = read.chain(&details.unread_data.manifests);
    let spec_ids: HashSet<i64> = manifests.map(|manifest| manifest.spec_id).collect();
    let specs: Vec<&[PartitionField]> = spec_ids.iter().map(|id| &*details.specs[id]).collect();
    // Only then do the partitions alone settle a test of the column.
    let is_partition_column = |id: i64| {
        let is_it =
            |field: &PartitionField| field.column_id == Some(id) && field.transform == "identity";
        !specs.is_empty() && specs.iter().all(|spec| spec.iter().any(is_it))
    };
    let partition_columns = details
        .columns
        .iter()
        .filter(|column| is_partition_column(column.id));
    let mut effect = FilterEffect {
        partition_columns: partition_columns
            .map(|column| table_column(column).for_binding())
            .collect(),
        keeps_no_row: pushed.predicate == Predicate::Constant(false),
        ..FilterEffect::default()
    };
    let entries: Vec<Entry> = details.data_entries().collect();
    count_partitions(selection, details, &entries, &mut effect);

    let judge = Judge {
        pushed,
        filter,
        selection,
        entries: &entries,
    };
    let mut skipping = Skipping {
        hidden_keys: pushed.hidden_keys.clone(),
        ..Skipping::default()
    };
    for &index in &pushed.named_columns {
        let column = &details.columns[index];
        if is_partition_column(column.id) {
            continue;
        }
        effect.data_columns.push(column.name.clone());
        let by_column = judge.skipping_by(index, column);
        // A column that prunes through a transform has done its work, whatever its statistics add.
        let has_pruned = (!selection.pruned.is_empty() || details.unread_data.files > 0)
            && pushed.tested_columns.contains(&index)
            && specs
                .iter()
                .copied()
                .flatten()
                .any(|field| field.column_id == Some(column.id));
        if !has_pruned || matches!(by_column.outcome, SkippingOutcome::Skipped { .. }) {
            skipping.columns.push(by_column);
        }
    }
    effect.skipping = Some(skipping);
    effect
}

fn count_partitions(
    selection: &Selection,
    details: &IcebergDetails,
    entries: &[Entry],
    effect: &mut FilterEffect,
) {
    if !entries
        .iter()
        .any(|entry| details.is_partitioned(entry.manifest))
    {
        return;
    }
    let numbers = details.partition_numbers();
    let read = selection.read.iter().map(|file| numbers[file.id.index()]);
    effect.folders_read = read.collect::<HashSet<_>>().len();
    effect.folders = numbers.iter().max().map_or(0, |highest| highest + 1);
}

struct Judge<'a> {
    pushed: &'a Pushed,
    filter: &'a FileFilter<'a>,
    selection: &'a Selection,
    /// One for each of the snapshot's files.
    entries: &'a [Entry<'a>],
}

impl Judge<'_> {
    /// `index` is the column's place among the table's.
    fn skipping_by(&self, index: usize, column: &IcebergColumn) -> ColumnSkipping {
        let conjuncts = self.pushed.predicate.conjuncts().iter();
        let naming = conjuncts.filter(|conjunct| conjunct.columns().contains(&index));
        let naming = Predicate::all(naming.cloned());
        let skipped = self
            .selection
            .skipped
            .iter()
            .map(|id| self.entries[id.index()]);
        let files = skipped.filter(|&entry| !self.filter.statistics_allow(&naming, entry));
        let files = files.count() as u64;
        let is_tested = self.pushed.tested_columns.contains(&index);
        let mut without_statistics = 0;
        if is_tested {
            let needs_bounds = naming.column_checks().into_iter().any(|(checked, check)| {
                checked == index && !matches!(check, Check::IsNull | Check::IsNotNull)
            });
            without_statistics = self.read_without_statistics(column.id, needs_bounds);
        }
        let outcome = if files > 0 {
            SkippingOutcome::Skipped { files }
        } else if is_tested {
            SkippingOutcome::of_failed_test(without_statistics, self.selection.read.len())
        } else {
            SkippingOutcome::NotUsable
        };
        ColumnSkipping {
            column: column.name.clone(),
            outcome,
            files_without_statistics: without_statistics,
        }
    }

    fn read_without_statistics(&self, column_id: i64, needs_bounds: bool) -> u64 {
        let read = self.selection.read.iter();
        let ranges = read.map(|file| self.entries[file.id.index()].range(column_id));
        let lacking = ranges.filter(|range| {
            if needs_bounds {
                // A column that is all null has no bounds.
                range.lower.is_null() && range.nulls != Share::All
            } else {
                range.nulls == Share::Unknown
            }
        });
        lacking.count() as u64
    }
}
