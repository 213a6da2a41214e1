//! How many files compacting would save, without planning the result, and where a table's command would pass over them.

use std::collections::HashMap;

use super::rewrite;
use super::table_rewrite::{Rewrite, deleted_share};
use crate::input::tables::{CompactionSizes, format_of};
use crate::spark::files::table_log::TableFileId;
use crate::spark::files::{EntryId, FileTotals, InputTree};
use crate::spark::plan::{ImaginedFile, ScannedFile};
use crate::support::text::{counted, grouped, size};

/// As the preview would compact these live files. `None` for a table whose compaction is not modelled.
pub fn files_saved(tree: &InputTree, files: &[EntryId], sizes: CompactionSizes) -> Option<u64> {
    let Some(table) = &tree.table else {
        return Some(rewrite::files_saved(&tree.listing, files, sizes));
    };
    let snapshot = &table.snapshot;
    let rewrite = Rewrite::new(snapshot.format(), sizes.small, sizes.target).ok()?;
    let imagine = |id: TableFileId| ImaginedFile {
        file: snapshot.files[id].clone(),
        scanned: ScannedFile::plain(id),
    };
    let before: Vec<ImaginedFile> = snapshot.files.indices().map(imagine).collect();
    Some((before.len() - rewrite.apply(snapshot, &before).len()) as u64)
}

/// The files of one partition that the command considers by default.
#[derive(Default)]
struct Candidates {
    all: FileTotals,
    small_files: u64,
    has_many_deletes: bool,
}

/// A sentence on why a table's own command, run with its defaults, would leave most of its small files as they are.
pub fn why_defaults_do_little(tree: &InputTree, small_size: u64) -> Option<String> {
    let snapshot = &tree.table.as_ref()?.snapshot;
    let compaction = format_of(snapshot.format()).compaction()?;
    let defaults = compaction.defaults();
    let numbers = snapshot.details.get().partitions_of_files(snapshot);
    let mut partitions: HashMap<usize, Candidates> = HashMap::new();
    for (number, file) in numbers.into_iter().zip(&snapshot.files) {
        let has_many_deletes = compaction.rewrites_for_deletes(deleted_share(file));
        if file.size < defaults.below || has_many_deletes {
            let partition = partitions.entry(number).or_default();
            partition.all.add(file.size);
            partition.small_files += u64::from(file.size < small_size);
            partition.has_many_deletes |= has_many_deletes;
        }
    }
    let is_skipped = |own: &&Candidates| {
        let is_enough = own.all.files >= defaults.fewest_files
            || defaults.or_bytes.is_some_and(|bytes| own.all.bytes > bytes);
        !is_enough && !own.has_many_deletes
    };
    let skipped = || partitions.values().filter(is_skipped);
    let small_files: u64 = partitions.values().map(|own| own.small_files).sum();
    let left: u64 = skipped().map(|own| own.small_files).sum();
    if left < 2 || 2 * left <= small_files {
        return None;
    }
    let share = if left == small_files {
        "none".to_owned()
    } else {
        format!("only {}", grouped(small_files - left))
    };
    let start = format!(
        "By default, {} would rewrite {share} of the {}",
        defaults.command,
        counted(small_files, "small file")
    );
    let fullest = skipped().map(|own| own.all.files).max()?;
    if fullest == 1 {
        return Some(format!(
            "{start}: it merges files only within a partition, and they are alone in theirs."
        ));
    }
    let or_bytes = defaults.or_bytes.map(|bytes| {
        format!(
            ", or more than the target size ({} unless set)",
            size(bytes)
        )
    });
    let advice = defaults
        .option
        .map(|option| format!(" Set its option {option} to 2."));
    Some(format!(
        "{start}: a partition needs {} files{}, and these have at most {fullest}.{}",
        defaults.fewest_files,
        or_bytes.unwrap_or_default(),
        advice.unwrap_or_default()
    ))
}
