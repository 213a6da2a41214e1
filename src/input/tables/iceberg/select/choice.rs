//! Goes through the manifests as Iceberg does. Mirrors `ManifestGroup.planFiles`.

use super::effect::effect_of;
use super::file_filter::FileFilter;
use super::pushdown::push_down;
use crate::input::tables::iceberg::model::{DeleteIndex, IcebergDetails, Manifest};
use crate::spark::files::table_log::{TableFileId, TableSnapshot};
use crate::spark::plan::jvm::{hash_set_order, string_hash};
use crate::spark::plan::{Failure, FailureKind, NoPlan, ScannedFile, Selection, TableRules};
use crate::spark::sql::Predicate;

pub fn select(
    snapshot: &TableSnapshot,
    details: &IcebergDetails,
    rules: &TableRules,
) -> Result<Selection, NoPlan> {
    refuse_uuid_keys(details)?;
    let clause = rules.clause.as_deref();
    let pushed = clause.map(|clause| push_down(clause, details, rules));
    let pushed = pushed.transpose()?;
    let no_clause = Predicate::Constant(true);
    let predicate = pushed
        .as_ref()
        .map_or(&no_clause, |pushed| &pushed.predicate);
    let filter = FileFilter::new(predicate, details);
    check_all_kept_were_read(details, &filter)?;

    let mut selection = Selection::default();
    let mut deletes = delete_index(details, &filter);
    let kept = kept_manifests(details, &filter, &mut selection.pruned);
    for (
        place,
        KeptManifest {
            manifest,
            first_file,
        },
    ) in kept.into_iter().enumerate()
    {
        for entry in manifest.entries() {
            let id = first_file + entry.index;
            let file = &snapshot.files[id];
            if !filter.keeps_partition(entry) {
                selection.pruned.push(id);
            } else if filter.keeps_by_statistics(entry, file.rows) {
                let deletes = deletes.for_file(entry, &file.path);
                selection.read.push(ScannedFile {
                    id,
                    delete_count: deletes.count,
                    delete_bytes: deletes.bytes,
                    manifest: place as u32,
                });
            } else {
                selection.skipped.push(id);
            }
        }
    }
    selection.effect = pushed
        .as_ref()
        .map(|pushed| effect_of(pushed, &filter, &selection, details));
    Ok(selection)
}

#[derive(Clone, Copy)]
struct KeptManifest<'a> {
    manifest: &'a Manifest,
    first_file: TableFileId,
}

/// In the order of reading, which is that of a `HashSet`. The files of the others go to `pruned`.
fn kept_manifests<'a>(
    details: &'a IcebergDetails,
    filter: &FileFilter,
    pruned: &mut Vec<TableFileId>,
) -> Vec<KeptManifest<'a>> {
    let mut kept = vec![];
    let mut first_file = TableFileId::new(0);
    for manifest in &details.data_manifests {
        let end = first_file + manifest.sequence_numbers.len();
        if filter.keeps_manifest(manifest) {
            kept.push(KeptManifest {
                manifest,
                first_file,
            });
        } else {
            pruned.extend(crate::support::ids::each(first_file..end));
        }
        first_file = end;
    }
    // Mirrors `GenericManifestFile.hashCode`.
    let hash = |kept: &KeptManifest| string_hash(&kept.manifest.path).wrapping_add(31);
    let hashes: Vec<u32> = kept.iter().map(hash).collect();
    let order = hash_set_order(&hashes).into_iter();
    order.map(|index| kept[index]).collect()
}

/// Delete files go through the same filter as data files. Mirrors `DeleteFileIndex.Builder.deleteManifestReaders`.
fn delete_index<'a>(details: &'a IcebergDetails, filter: &FileFilter) -> DeleteIndex<'a> {
    let mut kept = vec![];
    for manifest in &details.delete_manifests {
        if !filter.keeps_manifest(manifest) {
            continue;
        }
        for (entry, file) in manifest.entries().zip(&manifest.delete_files) {
            if filter.keeps_partition(entry) && filter.keeps_by_statistics(entry, Some(file.rows)) {
                kept.push(entry);
            }
        }
    }
    DeleteIndex::new(details, kept.into_iter())
}

/// A clause that names the present can come to keep others than when the table was read.
fn check_all_kept_were_read(details: &IcebergDetails, filter: &FileFilter) -> Result<(), NoPlan> {
    let data = details.unread_data.manifests.iter();
    let mut unread = data.chain(&details.unread_deletes.manifests);
    if !unread.any(|manifest| filter.keeps_manifest(manifest)) {
        return Ok(());
    }
    let message = "the filter now keeps manifests that it ruled out when the table was read";
    Err(Failure::new(FailureKind::NotListed, message, "Run splitscope again.").refused())
}

/// Java orders UUIDs otherwise than their bounds are written, so which of these deletes apply is not known.
fn refuse_uuid_keys(details: &IcebergDetails) -> Result<(), NoPlan> {
    for column in details
        .columns
        .iter()
        .filter(|column| column.type_name == "uuid")
    {
        let manifests = details.delete_manifests.iter();
        let mut files = manifests.flat_map(|manifest| &manifest.delete_files);
        if files.any(|file| file.key_columns.contains(&column.id)) {
            let message = format!(
                "the table has equality deletes by the UUID column {}",
                column.name
            );
            let remedy = "Compact the table with rewrite_data_files, which applies them.";
            return Err(Failure::new(FailureKind::NotModelled, message, remedy).refused());
        }
    }
    Ok(())
}
