//! What a count of partitions does not tell about the rows. splitscope opens no file for it.

use super::finding::{Finding, FindingKind, Severity};
use crate::listing::{FolderId, InputTree};
use crate::plan::Plan;
use crate::settings::{Key, Reader, Settings};

pub(super) fn find(tree: &InputTree, settings: &Settings, plan: &Plan) -> Vec<Finding> {
    let findings = [
        schema_assumed(plan),
        chunks_without_rows(plan),
        key_columns_lost(tree, settings, plan.reader),
    ];
    findings.into_iter().flatten().collect()
}

fn schema_assumed(plan: &Plan) -> Option<Finding> {
    let infers_schema =
        plan.reader.is_dataframe() && !matches!(plan.reader, Reader::Text | Reader::BinaryFile);
    if !infers_schema || !plan.inputs.files.is_empty() {
        return None;
    }
    let message =
        "No file is read, so Spark cannot infer a schema. The plan assumes that the job gives one.";
    Some(Finding::new(
        FindingKind::SchemaAssumed,
        Severity::Info,
        message,
    ))
}

fn chunks_without_rows(plan: &Plan) -> Option<Finding> {
    if !plan.reader.is_columnar() || !plan.cuts_any_file() {
        return None;
    }
    let unit = if plan.reader == Reader::Orc {
        "stripe"
    } else {
        "row group"
    };
    let message = format!(
        "Spark splits these files by bytes, but one task reads a whole {unit}. Chunks smaller than a {unit} leave \
         partitions without rows. Repartition after reading to spread the rows."
    );
    Some(Finding::new(
        FindingKind::CutBelowRowGroup,
        Severity::Info,
        message,
    ))
}

fn key_columns_lost(tree: &InputTree, settings: &Settings, reader: Reader) -> Option<Finding> {
    if !reader.is_dataframe() || settings.get(Key::RecursiveLookup) != Some(1) {
        return None;
    }
    let listing = &tree.listing;
    let is_key_folder_in_path = |&folder: &FolderId| {
        let mut above = listing.ancestors(folder).skip(1);
        listing.folder_name(folder).contains('=') && above.any(|above| above == tree.base)
    };
    let folder = listing.folder_ids().find(is_key_folder_in_path)?;
    let message = format!(
        "{} gives no column under recursiveFileLookup. Without that option, Spark still reads key=value folders.",
        listing.folder_name(folder)
    );
    Some(Finding::new(
        FindingKind::KeyColumnsLost,
        Severity::Info,
        message,
    ))
}
