//! Takes a table's own choice of files as the reader's.

use super::picker::Picker;
use crate::spark::files::FileTotals;
use crate::spark::files::table_log::{ListedTable, TableFileId};
use crate::spark::plan::failure::NoPlan;
use crate::spark::plan::input_files::FileFate;
use crate::spark::plan::table_details::TableRules;
use crate::spark::plan::table_inputs::TableInputs;

pub fn pick(picker: &mut Picker, table: &ListedTable, rules: &TableRules) -> Result<(), NoPlan> {
    let selection = table
        .snapshot
        .details
        .get()
        .select(&table.snapshot, rules)?;
    for file in &selection.read {
        picker.read(table.entries[file.id]);
    }
    let pruned = leave_out(picker, table, &selection.pruned, FileFate::Pruned);
    let skipped = leave_out(
        picker,
        table,
        &selection.skipped,
        FileFate::SkippedByStatistics,
    );
    if let Some(mut effect) = selection.effect {
        let skipping = effect.skipping.get_or_insert_default();
        let unread_files = table.snapshot.details.get().unread_files();
        skipping.pruned = pruned;
        skipping.pruned.files += unread_files;
        skipping.has_unread_files = unread_files > 0;
        skipping.skipped = skipped;
        picker.note_filter_effect(effect);
    }
    picker.note_table(TableInputs {
        snapshot: table.snapshot.clone(),
        files: selection.read.into(),
    });
    picker.check_count()
}

fn leave_out(
    picker: &mut Picker,
    table: &ListedTable,
    files: &[TableFileId],
    why: FileFate,
) -> FileTotals {
    let mut totals = FileTotals::default();
    for &id in files {
        picker.skip(table.entries[id], why);
        totals.add(table.snapshot.files[id].size);
    }
    totals
}
