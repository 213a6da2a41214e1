//! What `rewrite_data_files` does to small files, and the code that runs it.

use crate::input::tables::compaction::{
    Compaction, CompactionDefaults, CompactionSizes, first_fit,
};
use crate::spark::plan::ImaginedFile;
use crate::support::text::{MIB, sql_name, string_literal};

const DELETED_SHARE_THRESHOLD: f64 = 0.3;
const DEFAULT_TARGET: u64 = 512 * MIB;
const LOOKBACK: usize = 10;
const SPLIT_OVERHEAD: u64 = 5 << 10;
const ROW_GROUP_SIZE: u64 = 128 * MIB;
/// Where a Parquet file's first row group starts.
const FIRST_ROW_GROUP: u64 = 4;

pub struct RewriteDataFiles;

impl Compaction for RewriteDataFiles {
    /// Mirrors `BinPackRewriteFilePlanner.filterFileGroups`.
    fn defaults(&self) -> CompactionDefaults {
        CompactionDefaults {
            command: "rewrite_data_files",
            below: DEFAULT_TARGET / 4 * 3,
            fewest_files: 5,
            or_bytes: Some(DEFAULT_TARGET),
            option: Some("min-input-files"),
        }
    }

    /// Its folders are named after transforms, which are no columns.
    fn remedy_for_many_tasks(&self) -> Option<&'static str> {
        Some("Set the table's property write.distribution-mode to hash")
    }

    fn rewrites_for_deletes(&self, deleted_share: f64) -> bool {
        deleted_share >= DELETED_SHARE_THRESHOLD
    }

    /// Mirrors `SizeBasedFileRewritePlanner.expectedOutputFiles` and `inputSplitSize`.
    fn groups<'a>(
        &self,
        files: Vec<&'a ImaginedFile>,
        sizes: CompactionSizes,
    ) -> Vec<Vec<&'a ImaginedFile>> {
        let bytes: u64 = files.iter().map(|old| old.file.size).sum();
        let full_files = bytes / sizes.target;
        let spreads_the_rest = full_files > 0
            && bytes % sizes.target <= sizes.small
            && ((bytes / full_files) as f64) < 1.1 * sizes.target as f64;
        let count = if spreads_the_rest {
            full_files
        } else {
            bytes.div_ceil(sizes.target).max(1)
        };
        let limit = sizes.target.max(bytes / count + SPLIT_OVERHEAD);
        first_fit(files, limit, LOOKBACK)
    }

    fn split_offsets(&self, file_size: u64) -> Box<[u64]> {
        (FIRST_ROW_GROUP..file_size)
            .step_by(ROW_GROUP_SIZE as usize)
            .collect()
    }

    fn code(&self, _url: &str, name: Option<&[String]>, sizes: CompactionSizes) -> String {
        // Iceberg wants the smallest size below the target. The other two keep large files, and merge even a pair.
        let smallest = sizes.small.min(sizes.target - 1);
        let target = sizes.target;
        let (naming, catalog, table) = match name {
            // The procedure is in the table's own catalog, which is the current one unless the name starts with another.
            Some(parts) => {
                let catalog = if parts.len() > 2 {
                    sql_name(&parts[..1]) + "."
                } else {
                    String::new()
                };
                (
                    "",
                    in_python(&catalog),
                    in_python(&sql_name(parts).replace('\\', "\\\\").replace('\'', "\\'")),
                )
            }
            None => (
                "# Put the names of your catalog and table for CATALOG and DB.TABLE.\n",
                "CATALOG.".to_owned(),
                "DB.TABLE".to_owned(),
            ),
        };
        format!(
            "{naming}# Before Spark 4, CALL needs Iceberg's SQL extensions.\n\
             spark.sql(\"\"\"CALL {catalog}system.rewrite_data_files(table => '{table}', options => map(\n    \
             'target-file-size-bytes', '{target}', 'min-file-size-bytes', '{smallest}',\n    \
             'max-file-size-bytes', '{}', 'min-input-files', '2'))\"\"\")\n",
            1_u64 << 50
        )
    }
}

/// Escaped to stand inside a longer string of Python's.
fn in_python(text: &str) -> String {
    let literal = string_literal(text);
    literal[1..literal.len() - 1].to_owned()
}
