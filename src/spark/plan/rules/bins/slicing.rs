//! Splits a file into the slices that Iceberg packs. Mirrors `BaseContentScanTask.split`.

use std::ops::Range;

use super::formula::{BinsFormula, SliceTotals};
use crate::spark::files::table_log::TableFile;
use crate::spark::plan::chunk::check_chunk_count;
use crate::spark::plan::failure::NoPlan;
use crate::spark::plan::table_inputs::{ScannedFile, TableInputs};
use crate::spark::settings::Key;

/// One slice for each row group, whatever the split size. Where those are not logged, slices of the split size.
pub fn slices(file: &TableFile, split_size: u64) -> impl Iterator<Item = Range<u64>> {
    let offsets = row_group_offsets(file);
    (0..slice_count(file, split_size)).map(move |index| {
        if let Some(offsets) = offsets {
            let index = index as usize;
            return offsets[index]..offsets.get(index + 1).copied().unwrap_or(file.size);
        }
        let start = index * split_size;
        start..file.size.min(start.saturating_add(split_size))
    })
}

/// `None` where Iceberg does not trust them. Mirrors `BaseFile.hasWellDefinedOffsets` and `ArrayUtil.isStrictlyAscending`.
pub fn row_group_offsets(file: &TableFile) -> Option<&[u64]> {
    let offsets = &*file.split_offsets;
    let is_usable = *offsets.last()? < file.size && offsets.is_sorted_by(|a, b| a < b);
    is_usable.then_some(offsets)
}

fn slice_count(file: &TableFile, split_size: u64) -> u64 {
    match row_group_offsets(file) {
        Some(offsets) => offsets.len() as u64,
        None => file.size.div_ceil(split_size),
    }
}

pub fn totals(table: &TableInputs, formula: &BinsFormula) -> Result<SliceTotals, NoPlan> {
    let split_size = formula.split_size();
    let mut totals = SliceTotals {
        lightest: u64::MAX,
        ..SliceTotals::default()
    };
    for scanned in &table.files {
        let file = &table.snapshot.files[scanned.id];
        totals.count = totals.count.saturating_add(slice_count(file, split_size));
        totals.most = totals.most.saturating_add(slice_count(file, 1));
    }
    let remedy = "Raise the option split-size.";
    check_chunk_count(totals.count, remedy, Key::IcebergSplitSize)?;

    for &scanned in &table.files {
        let file = &table.snapshot.files[scanned.id];
        let has_row_groups = row_group_offsets(file).is_some();
        for slice in slices(file, split_size) {
            let length = slice.end - slice.start;
            add_weight(&mut totals, formula, length, scanned);
            if has_row_groups {
                totals.row_groups += 1;
                totals.oversized += u64::from(length > split_size);
                totals.largest_row_group = totals.largest_row_group.max(length);
            }
        }
    }
    Ok(totals)
}

fn add_weight(totals: &mut SliceTotals, formula: &BinsFormula, length: u64, file: ScannedFile) {
    let weight = formula.weight(length, file);
    let without_deletes = formula.weight(length, ScannedFile::plain(file.id));
    totals.weight = totals.weight.saturating_add(weight);
    totals.lightest = totals.lightest.min(weight);
    totals.heaviest = totals.heaviest.max(weight);
    totals.delete_weight = totals
        .delete_weight
        .saturating_add(weight - without_deletes);
    totals.at_open_cost += u64::from(weight == formula.cost_to_open(file));
}
