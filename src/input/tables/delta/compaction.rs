//! What `OPTIMIZE` does to small files, and the code that runs it.

use crate::input::tables::compaction::{
    Compaction, CompactionDefaults, CompactionSizes, first_fit,
};
use crate::spark::plan::ImaginedFile;
use crate::support::text::{GIB, sql_name, string_literal};

const MAX_DELETED_SHARE: f64 = 0.05;

pub struct Optimize;

impl Compaction for Optimize {
    fn defaults(&self) -> CompactionDefaults {
        CompactionDefaults {
            command: "OPTIMIZE",
            below: GIB,
            fewest_files: 2,
            or_bytes: None,
            option: None,
        }
    }

    fn rewrites_for_deletes(&self, deleted_share: f64) -> bool {
        deleted_share > MAX_DELETED_SHARE
    }

    /// Mirrors `OptimizeExecutor.groupFilesIntoBins`.
    fn groups<'a>(
        &self,
        mut files: Vec<&'a ImaginedFile>,
        sizes: CompactionSizes,
    ) -> Vec<Vec<&'a ImaginedFile>> {
        files.sort_by_key(|old| old.file.size);
        first_fit(files, sizes.target, 1)
    }

    fn split_offsets(&self, _file_size: u64) -> Box<[u64]> {
        Box::default()
    }

    fn code(&self, url: &str, name: Option<&[String]>, sizes: CompactionSizes) -> String {
        let table = name.map_or_else(|| format!("delta.`{}`", url.replace('`', "``")), sql_name);
        let mut lines = vec![
            format!(
                "spark.conf.set(\"spark.databricks.delta.optimize.minFileSize\", {})",
                sizes.small
            ),
            format!(
                "spark.conf.set(\"spark.databricks.delta.optimize.maxFileSize\", {})",
                sizes.target
            ),
        ];
        // Spark would replace that part of the path by a setting's value.
        if table.contains("${") {
            lines.push("spark.conf.set(\"spark.sql.variable.substitute\", \"false\")".to_owned());
        }
        let statement = format!("OPTIMIZE {table}");
        lines.push(format!("spark.sql({})", string_literal(&statement)));
        lines.join("\n") + "\n"
    }
}
