//! What only a table's catalog can show: where it and the folders disagree, and what its kind of table costs.

use super::file_set::{FileSet, Wording};
use super::finding::{Finding, FindingKind, Severity};
use crate::spark::files::catalog_table::CatalogTable;
use crate::spark::files::{FileTotals, InputTree, Location};
use crate::spark::plan::{BucketChoice, Plan};
use crate::spark::settings::{Conversion, Home, Settings};
use crate::support::text::{grouped, listed, size};

const MOST_NAMED: usize = 3;
/// Fewer small tasks than this cost a job nothing to speak of.
const MANY_TASKS: u64 = 20;

/// The findings that hold whether or not there is a plan.
pub(super) fn of_table(table: &CatalogTable, settings: &Settings) -> Vec<Finding> {
    let findings = [
        forgotten_folders(table),
        options_of_hive_table(table, settings),
    ];
    findings.into_iter().flatten().collect()
}

pub(super) fn in_plan(tree: &InputTree, settings: &Settings, plan: &Plan) -> Vec<Finding> {
    let (Some(table), Some(inputs)) = (tree.catalog_table(), &plan.inputs.catalog) else {
        return vec![];
    };
    let findings = [
        gone_folders(table, &inputs.gone_folders),
        hive_reader(tree, table, settings, plan),
        hive_buckets(table),
        (inputs.buckets.as_ref()).and_then(|buckets| files_without_bucket(tree, buckets)),
    ];
    findings.into_iter().flatten().collect()
}

/// From the table's own folder, where they lie in it.
fn names(table: &CatalogTable, folders: &[Location]) -> String {
    let start = format!("{}/", table.location.absolute_path());
    let name = |folder: &Location| match folder.absolute_path().strip_prefix(&start) {
        Some(rest) => rest.to_owned(),
        None => folder.to_string(),
    };
    let named = folders.iter().take(MOST_NAMED).map(name).collect();
    listed(named, folders.len().saturating_sub(MOST_NAMED) as u64)
}

fn forgotten_folders(table: &CatalogTable) -> Option<Finding> {
    let folders = table.tracked_partitions()?.forgotten_folders.as_deref()?;
    let first = folders.first()?;
    let message = format!(
        "{} will not be read, because the catalog has no partition there. If that is data, add it with \
         ALTER TABLE … ADD PARTITION, or all of it with MSCK REPAIR TABLE.",
        names(table, folders)
    );
    let finding = Finding::new(FindingKind::FolderNotInCatalog, Severity::Warning, message);
    Some(finding.at(first.to_string()))
}

fn gone_folders(table: &CatalogTable, folders: &[Location]) -> Option<Finding> {
    let first = folders.first()?;
    let remedy = match table.tracked_partitions() {
        Some(_) => "Restore the data, or remove the partition with ALTER TABLE … DROP PARTITION.",
        None => "Restore the data, or correct the table's location.",
    };
    let message = format!(
        "The catalog names {}, and Spark finds no such folder, so it reads no rows there. {remedy}",
        names(table, folders)
    );
    let finding = Finding::new(FindingKind::PartitionFolderGone, Severity::Warning, message);
    Some(finding.at(first.to_string()))
}

fn hive_reader(
    tree: &InputTree,
    table: &CatalogTable,
    settings: &Settings,
    plan: &Plan,
) -> Option<Finding> {
    if !plan.reader.is_hive() {
        return None;
    }
    let small_size = settings.on(&tree.listing).small_size();
    let mut small = FileTotals::default();
    for &bytes in plan.inputs.sizes.iter() {
        if (1..small_size).contains(&bytes) {
            small.add(bytes);
        }
    }
    let mut sentences = vec![
        "Hive's reader never joins small files, and spark.sql.files.* does nothing here."
            .to_owned(),
    ];
    let is_costly = small.files >= MANY_TASKS && 2 * small.files > plan.inputs.files.len() as u64;
    if is_costly {
        sentences.push(format!(
            "Each of the {} files below {} takes a task or more.",
            grouped(small.files),
            size(small_size)
        ));
    }
    sentences.push(match Conversion::of(table) {
        Some(conversion) => format!(
            "With {} on, Spark's own reader joins them.",
            conversion.key.full_name()
        ),
        None => {
            "For fewer tasks, compact the files, or copy the rows into a Parquet table.".to_owned()
        }
    });
    let severity = if is_costly {
        Severity::Warning
    } else {
        Severity::Info
    };
    Some(Finding::new(FindingKind::HiveReader, severity, sentences.join(" ")).touching(small))
}

fn hive_buckets(table: &CatalogTable) -> Option<Finding> {
    let buckets = table
        .buckets
        .as_ref()
        .filter(|_| table.provider.is_none())?;
    let message = format!(
        "Spark does not use the buckets of a Hive table: no filter on {} prunes them, and a join still shuffles. \
         It does use those of a table that is made with USING.",
        buckets.columns.join(", ")
    );
    Some(Finding::new(
        FindingKind::HiveBucketsUnused,
        Severity::Info,
        message,
    ))
}

fn files_without_bucket(tree: &InputTree, buckets: &BucketChoice) -> Option<Finding> {
    let mut files = FileSet::default();
    for &id in &buckets.strays {
        files.add(tree, id);
    }
    let wording = Wording {
        kind: FindingKind::FileWithoutBucket,
        severity: Severity::Warning,
        what_happens: "will fail a join or a grouping on the bucket columns (INVALID_BUCKET_FILE), for lack of a bucket in the name.",
        remedy: "Move such files away, and add their rows with INSERT INTO.",
    };
    files.finding(tree, &wording)
}

fn options_of_hive_table(table: &CatalogTable, settings: &Settings) -> Option<Finding> {
    let mut keys = settings.given_keys();
    let has_options = !settings.other_options().is_empty()
        || (keys.any(|key| key.spec().home == Home::ReadOption)
            && !settings.is_recursive_for_all());
    let message =
        "--option has no effect on a Hive table, which takes its options from the catalog.";
    (has_options && table.provider.is_none()).then(|| {
        Finding::new(
            FindingKind::SettingWithoutEffect,
            Severity::Warning,
            message,
        )
    })
}
