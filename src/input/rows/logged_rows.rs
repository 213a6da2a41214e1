//! The rows that a table's log gives, so that only a file that is cut needs its footer.

use index_vec::{IndexVec, index_vec};

use super::plan_rows::RowCount;
use super::row_groups::{FileRows, GroupedFormat};
use crate::spark::files::table_log::TableFile;
use crate::spark::plan::{Chunk, InputId, Plan, TableInputs, row_group_offsets};

/// The rows that were written to a chunk, if the log says, which it can only of a whole file.
pub fn of_chunk(plan: &Plan, table: &TableInputs, chunk: Chunk) -> Option<u64> {
    if !plan.is_whole_file(chunk) {
        return None;
    }
    table.file(chunk.input).rows
}

/// Whether each file has a chunk whose rows the log does not give.
pub fn need_footers(plan: &Plan, table: &TableInputs) -> IndexVec<InputId, bool> {
    let mut needs = index_vec![false; table.files.len()];
    for chunk in chunks_without(plan, table) {
        needs[chunk.input] = true;
    }
    needs
}

/// The chunks whose rows the log does not give.
pub fn chunks_without(plan: &Plan, table: &TableInputs) -> impl Iterator<Item = Chunk> {
    // In the plan's order each look at a file is a cache miss, and most logs give the rows of all.
    let all_are_logged = table.snapshot.files.iter().all(|file| file.rows.is_some());
    let is_logged = move |chunk: Chunk| {
        plan.is_whole_file(chunk) && (all_are_logged || table.file(chunk.input).rows.is_some())
    };
    let chunks = (0..plan.partition_count()).flat_map(|partition| plan.chunks(partition));
    chunks.filter(move |&chunk| !is_logged(chunk))
}

/// What is left of `written` of the file's rows. The log does not say in which chunk a deleted row lies.
pub fn after_deletes(file: &TableFile, written: u64) -> RowCount {
    let in_other_chunks = file
        .rows
        .map_or(u64::MAX, |all| all.saturating_sub(written));
    let surely_deleted = file.deleted.least.saturating_sub(in_other_chunks);
    let most = written.saturating_sub(surely_deleted);
    RowCount {
        least: written.saturating_sub(file.deleted.most).min(most),
        most,
    }
}

/// The rows of all files together. It can be exact where no single partition's are.
pub fn total(table: &TableInputs) -> Option<RowCount> {
    let files = table.files.indices().map(|input| table.file(input));
    RowCount::sum(files.map(|file| Some(after_deletes(file, file.rows?))))
}

/// The format in which to read a file's footer, or why its row groups stay unknown.
pub fn footer_format(file: &TableFile) -> Result<GroupedFormat, FileRows> {
    let hidden = |reason| Err(FileRows::Hidden(reason));
    if file.other_store.is_some() {
        return hidden("the log places it in another store, which splitscope does not follow");
    }
    match file.path.rsplit('.').next() {
        // Chunks that follow the stripes hold each stripe's middle too, so Parquet's rule serves.
        Some("orc") if row_group_offsets(file).is_some() => Ok(GroupedFormat::Orc),
        Some("orc" | "avro") => hidden("it is cut, and only the rows of the whole file are logged"),
        _ => Ok(GroupedFormat::Parquet),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spark::files::table_log::DeletedRows;

    #[test]
    fn deleted_rows_can_lie_in_any_chunk_that_has_room() {
        let file = |least, most| TableFile {
            rows: Some(100),
            deleted: DeletedRows { least, most },
            ..TableFile::default()
        };
        let range = |least, most| RowCount { least, most };
        assert_eq!(after_deletes(&file(30, 30), 100), range(70, 70));
        assert_eq!(after_deletes(&file(30, 30), 40), range(10, 40));
        // The other chunks hold 20 rows, so at least 10 of the deleted ones are here.
        assert_eq!(after_deletes(&file(30, 30), 80), range(50, 70));
        assert_eq!(after_deletes(&file(0, 500), 100), range(0, 100));
    }
}
