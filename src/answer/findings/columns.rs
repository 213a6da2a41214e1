//! The columns that a DataFrame gets, or does not.

use super::finding::{Finding, FindingKind, Severity};
use super::notable_files::SkippedFiles;
use crate::input::rows::MissingColumn;
use crate::spark::files::{FolderId, InputTree};
use crate::spark::plan::Plan;
use crate::spark::settings::{Key, Reader, Settings};

pub(super) fn find(
    tree: &InputTree,
    settings: &Settings,
    plan: &Plan,
    skipped: &SkippedFiles,
) -> Vec<Finding> {
    let findings = [
        schema_assumed(plan, skipped),
        key_columns_lost(tree, settings, plan.reader),
    ];
    findings.into_iter().flatten().collect()
}

/// Adds the finding on a column that the files lack, and removes those that assumed it to be a data column.
pub fn add_missing_column(findings: &mut Vec<Finding>, tree: &InputTree, column: &MissingColumn) {
    findings.retain(|finding| {
        !matches!(
            finding.kind,
            FindingKind::FilterMisspeltKey | FindingKind::FilterPrunesNothing
        )
    });
    findings.push(missing(tree, column));
    findings.sort_by_key(Finding::rank);
}

fn missing(tree: &InputTree, column: &MissingColumn) -> Finding {
    let name = &column.name;
    let files = match column.only_in {
        Some(file) => format!(
            "{}, from which Spark takes the schema",
            tree.short_path(file)
        ),
        None => "the files".to_owned(),
    };
    let mut sentences = vec![format!(
        "--where names {name}, which is neither a key of the folders nor a column of {files}. \
         The query fails, unless the job gives a schema that has it."
    )];
    if let Some(nearest) = &column.nearest {
        sentences.push(format!("Did you mean {nearest}?"));
    }
    if column.only_in.is_some() {
        sentences.push("If only later files have it, set the option mergeSchema.".to_owned());
    }
    let kind = FindingKind::FilterUnknownColumn;
    Finding::new(kind, Severity::Error, sentences.join(" "))
}

/// Spark infers the schema before it prunes.
fn schema_assumed(plan: &Plan, skipped: &SkippedFiles) -> Option<Finding> {
    let infers_schema =
        plan.reader.lists_folders() && !matches!(plan.reader, Reader::Text | Reader::BinaryFile);
    if !infers_schema || !plan.inputs.files.is_empty() || skipped.has_pruned {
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
    let mut message = format!(
        "{} gives no column under recursiveFileLookup. Without that option, Spark still reads key=value folders.",
        listing.folder_name(folder)
    );
    let mut severity = Severity::Info;
    let mut folders = listing.ancestors(folder);
    if folders.any(|folder| clause_names_key_of(settings, listing.folder_name(folder))) {
        severity = Severity::Warning;
        message.push_str(" As it is, --where fails the job unless the files have such a column.");
    }
    Some(Finding::new(FindingKind::KeyColumnsLost, severity, message))
}

fn clause_names_key_of(settings: &Settings, folder_name: &str) -> bool {
    let (Some(clause), Some((key, _))) = (&settings.clause, folder_name.split_once('=')) else {
        return false;
    };
    let columns = clause.columns();
    columns.iter().any(|name| name.eq_ignore_ascii_case(key))
}
