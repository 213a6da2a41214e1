//! Why a plan's rows are unknown, and what would tell.

use crate::contents::{FileRows, GroupedFormat, RowIndex, RowsUnknown};
use crate::listing::InputTree;
use crate::plan::Plan;
use crate::settings::Reader;

#[derive(Clone, Debug)]
pub struct UnknownRows {
    /// Completes "Rows are unknown:".
    pub cause: String,
    pub remedy: &'static str,
    reader: Reader,
}

impl UnknownRows {
    pub(super) fn of_plan(reader: Reader, why: &RowsUnknown) -> Self {
        let remedy = match why {
            RowsUnknown::NotAskedFor if reader.records().are_columnar() => {
                "Without --no-records, splitscope reads the footers."
            }
            RowsUnknown::NotAskedFor => "--records counts them.",
            RowsUnknown::OnlyListed => {
                "Give a path to the files on this machine, and not a listing."
            }
            _ => COUNT_IN_SPARK,
        };
        Self {
            cause: why.to_string(),
            remedy,
            reader,
        }
    }

    /// Where only some files' rows are unknown. `index` is `None` for lines.
    pub(super) fn of_some_files(tree: &InputTree, plan: &Plan, index: Option<&RowIndex>) -> Self {
        let mut cause = "the lines of compressed files are not counted".to_owned();
        if let Some(index) = index
            && let Some(&input) = index.without_groups.first()
        {
            let path = tree.short_path(plan.inputs.files[input]);
            cause = match index.file(input) {
                FileRows::Hidden(why) | FileRows::Damaged(why) => format!("in {path}, {why}"),
                FileRows::Unreadable(error) => format!("{path} cannot be read ({error})"),
                FileRows::Obstructed(obstacle) => format!("{path} was not read, since {obstacle}"),
                FileRows::Groups(_) | FileRows::NotOpened => format!("{path} does not give them"),
            };
        }
        Self {
            cause,
            remedy: COUNT_IN_SPARK,
            reader: plan.reader,
        }
    }

    /// For a reader of Parquet or ORC whose files are cut, or would have to be.
    pub fn sentence(&self) -> String {
        let group = GroupedFormat::of(self.reader).map_or("row", GroupedFormat::group_name);
        format!(
            "Rows are unknown: {}. A {group} goes whole to one task, so equal chunks need not be equal work, and \
             smaller ones may only add empty tasks. {}",
            self.cause, self.remedy
        )
    }
}

const COUNT_IN_SPARK: &str = "In Spark, df.groupBy(spark_partition_id()).count() shows them.";
