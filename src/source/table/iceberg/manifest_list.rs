//! The manifests of a snapshot. The ids of the fields are those of Iceberg's specification.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};

use super::avro::{Decoder, each_record};
use super::avro_schema::Schema;
use super::locations::Locations;
use super::metadata::Snapshot;

const MAX_MANIFESTS: usize = 1_000_000;
const MAX_PARTITION_FIELDS: usize = 1000;

const PATH: i64 = 500;
const LENGTH: i64 = 501;
const SPEC_ID: i64 = 502;
const SNAPSHOT_ID: i64 = 503;
const ADDED_FILES: i64 = 504;
const EXISTING_FILES: i64 = 505;
const PARTITIONS: i64 = 507;
const HAS_NULL: i64 = 509;
const LOWER_BOUND: i64 = 510;
const UPPER_BOUND: i64 = 511;
const SEQUENCE_NUMBER: i64 = 515;
const CONTENT: i64 = 517;
const HAS_NAN: i64 = 518;
const ENCRYPTION_KEY: i64 = 519;

/// For a list that has no ids.
fn id_by_name(_parent: Option<i64>, name: &str) -> Option<i64> {
    Some(match name {
        "manifest_path" => PATH,
        "manifest_length" => LENGTH,
        "partition_spec_id" => SPEC_ID,
        "added_snapshot_id" => SNAPSHOT_ID,
        "added_files_count" => ADDED_FILES,
        "existing_files_count" => EXISTING_FILES,
        "partitions" => PARTITIONS,
        "contains_null" => HAS_NULL,
        "lower_bound" => LOWER_BOUND,
        "upper_bound" => UPPER_BOUND,
        "sequence_number" => SEQUENCE_NUMBER,
        "content" => CONTENT,
        "contains_nan" => HAS_NAN,
        "key_metadata" => ENCRYPTION_KEY,
        _ => return None,
    })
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

#[derive(Default)]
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
        each_record(bytes, &id_by_name, |decoder, schema| {
            manifests.extend(read_record(decoder, schema)?);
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
fn read_record(decoder: &mut Decoder, schema: &Schema) -> Result<Option<ListedManifest>> {
    let mut manifest = ListedManifest::default();
    let mut path = None;
    let mut spec_id = None;
    let mut added = None;
    let mut existing = None;
    for field in decoder.fields(schema)? {
        let schema = &field.schema;
        match field.id {
            Some(PATH) => path = decoder.text(schema)?,
            Some(LENGTH) => manifest.length = decoder.integer(schema)?.map(i64::cast_unsigned),
            Some(SPEC_ID) => spec_id = decoder.integer(schema)?,
            Some(SNAPSHOT_ID) => manifest.snapshot_id = decoder.integer(schema)?,
            Some(ADDED_FILES) => added = decoder.integer(schema)?,
            Some(EXISTING_FILES) => existing = decoder.integer(schema)?,
            Some(SEQUENCE_NUMBER) => {
                manifest.sequence_number = decoder.integer(schema)?.unwrap_or(0);
            }
            Some(CONTENT) => manifest.holds_deletes = decoder.integer(schema)? == Some(1),
            Some(PARTITIONS) => decoder.each_item(schema, |decoder, schema| {
                manifest.partitions.push(read_range(decoder, schema)?);
                ensure!(
                    manifest.partitions.len() <= MAX_PARTITION_FIELDS,
                    "it has more than 1,000 partition fields, which is the limit"
                );
                Ok(())
            })?,
            Some(ENCRYPTION_KEY) => ensure!(
                decoder.bytes(schema)?.is_none(),
                "its manifests are encrypted, which splitscope cannot read"
            ),
            _ => decoder.skip(schema)?,
        }
    }
    let path = path.context("it has a manifest with no path")?;
    path.clone_into(&mut manifest.path);
    manifest.spec_id = spec_id.context("it has a manifest with no partition spec")?;
    manifest.live_entries = added
        .zip(existing)
        .map(|(added, existing)| added.saturating_add(existing));
    if manifest.live_entries == Some(0) {
        return Ok(None);
    }
    Ok(Some(manifest))
}

fn read_range(decoder: &mut Decoder, schema: &Schema) -> Result<StoredRange> {
    let mut range = StoredRange::default();
    for field in decoder.fields(schema)? {
        let schema = &field.schema;
        match field.id {
            Some(HAS_NULL) => range.has_null = decoder.integer(schema)? == Some(1),
            Some(HAS_NAN) => range.has_nan = decoder.integer(schema)?.map(|flag| flag == 1),
            Some(LOWER_BOUND) => range.lower = decoder.bytes(schema)?.map(Vec::from),
            Some(UPPER_BOUND) => range.upper = decoder.bytes(schema)?.map(Vec::from),
            _ => decoder.skip(schema)?,
        }
    }
    Ok(range)
}
