//! What a plan takes for granted about the contents of files, which splitscope does not open.

use super::Finding;
use super::Severity::Info;
use crate::plan::Plan;
use crate::settings::Reader;

pub fn find(plan: &Plan) -> Option<Finding> {
    let (kind, message) = match plan.reader {
        Reader::Csv | Reader::Json | Reader::Parquet | Reader::Orc if plan.selection.files.is_empty() => {
            ("schema_assumed", "The plan assumes that a schema is given: with no file to infer one from, Spark fails.")
        }
        Reader::Parquet | Reader::Orc if plan.cuts_any_file() => (
            "cut_below_row_group",
            "Files are cut by bytes, but a row group or stripe goes whole to one piece. Pieces smaller than those leave \
             partitions without rows; repartition after reading spreads the rows.",
        ),
        _ => return None,
    };
    Some(Finding::new(kind, Info, message.to_owned()))
}
