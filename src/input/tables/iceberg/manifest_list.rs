//! The manifests of a snapshot. The ids and names of the fields are those of Iceberg's specification.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::avro::each_record;
use super::locations::Locations;
use super::metadata::Snapshot;

const MAX_MANIFESTS: usize = 1_000_000;
const MAX_PARTITION_FIELDS: usize = 1000;

fn name_of_id(id: i64) -> Option<&'static str> {
    Some(match id {
        500 => "manifest_path",
        501 => "manifest_length",
        502 => "partition_spec_id",
        503 => "added_snapshot_id",
        504 => "added_files_count",
        505 => "existing_files_count",
        507 => "partitions",
        509 => "contains_null",
        510 => "lower_bound",
        511 => "upper_bound",
        515 => "sequence_number",
        517 => "content",
        518 => "contains_nan",
        519 => "key_metadata",
        _ => return None,
    })
}

/// One record of the list.
#[derive(Deserialize)]
struct ManifestFile<'a> {
    manifest_path: Option<String>,
    manifest_length: Option<i64>,
    partition_spec_id: Option<i64>,
    added_snapshot_id: Option<i64>,
    added_files_count: Option<i64>,
    existing_files_count: Option<i64>,
    sequence_number: Option<i64>,
    content: Option<i64>,
    #[serde(borrow)]
    partitions: Option<Vec<FieldSummary<'a>>>,
    key_metadata: Option<&'a [u8]>,
}

#[derive(Deserialize)]
struct FieldSummary<'a> {
    contains_null: Option<bool>,
    contains_nan: Option<bool>,
    lower_bound: Option<&'a [u8]>,
    upper_bound: Option<&'a [u8]>,
}

#[derive(Default)]
pub struct ListedManifest {
    pub path: String,
    pub length: Option<u64>,
    pub spec_id: i64,
    pub holds_deletes: bool,
    /// An entry that lacks this number takes it from here, and likewise the next.
    pub sequence_number: i64,
    pub snapshot_id: Option<i64>,
    pub live_entries: Option<i64>,
    pub partitions: Vec<StoredRange>,
}

pub struct StoredRange {
    pub has_null: bool,
    pub has_nan: Option<bool>,
    pub lower: Option<Vec<u8>>,
    pub upper: Option<Vec<u8>>,
}

/// Those that can hold live files, in the list's order. Iceberg puts them in a set, so each counts once.
pub fn manifests_of(snapshot: &Snapshot, locations: &Locations) -> Result<Vec<ListedManifest>> {
    let mut manifests = all_listed(snapshot, locations)?;
    let mut paths = HashSet::new();
    manifests.retain(|manifest| paths.insert(manifest.path.clone()));
    Ok(manifests)
}

fn all_listed(snapshot: &Snapshot, locations: &Locations) -> Result<Vec<ListedManifest>> {
    ensure!(
        snapshot.key_id.is_none(),
        "the table is encrypted, which splitscope cannot read"
    );
    let Some(list) = &snapshot.manifest_list else {
        let paths = snapshot.manifests.as_ref();
        let paths =
            paths.with_context(|| format!("snapshot {} names no manifests", snapshot.id))?;
        let listed = paths.iter().map(|path| ListedManifest {
            path: path.clone(),
            ..ListedManifest::default()
        });
        return Ok(listed.collect());
    };
    locations.read(list, None, |bytes| {
        let mut manifests = vec![];
        each_record(bytes, &|_, id| name_of_id(id), |records| {
            manifests.extend(listed_manifest(records.take()?)?);
            ensure!(
                manifests.len() <= MAX_MANIFESTS,
                "it lists more than 1,000,000 manifests, which is the limit"
            );
            Ok(())
        })?;
        Ok(manifests)
    })
}

/// `None` for a manifest that only records what was deleted.
fn listed_manifest(record: ManifestFile) -> Result<Option<ListedManifest>> {
    ensure!(
        record.key_metadata.is_none(),
        "its manifests are encrypted, which splitscope cannot read"
    );
    let summaries = record.partitions.unwrap_or_default();
    ensure!(
        summaries.len() <= MAX_PARTITION_FIELDS,
        "it has more than 1,000 partition fields, which is the limit"
    );
    let counts = record.added_files_count.zip(record.existing_files_count);
    let manifest = ListedManifest {
        path: record
            .manifest_path
            .context("it has a manifest with no path")?,
        length: record.manifest_length.map(i64::cast_unsigned),
        spec_id: record
            .partition_spec_id
            .context("it has a manifest with no partition spec")?,
        holds_deletes: record.content == Some(1),
        sequence_number: record.sequence_number.unwrap_or(0),
        snapshot_id: record.added_snapshot_id,
        live_entries: counts.map(|(added, existing)| added.saturating_add(existing)),
        partitions: summaries.iter().map(stored_range).collect(),
    };
    Ok((manifest.live_entries != Some(0)).then_some(manifest))
}

fn stored_range(summary: &FieldSummary) -> StoredRange {
    StoredRange {
        has_null: summary.contains_null == Some(true),
        has_nan: summary.contains_nan,
        lower: summary.lower_bound.map(Vec::from),
        upper: summary.upper_bound.map(Vec::from),
    }
}
