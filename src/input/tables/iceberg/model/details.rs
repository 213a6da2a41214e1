//! An Iceberg snapshot's schema, partition specs and manifests.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::manifest::{Entry, Manifest, PartitionKey};

#[derive(Debug, Default, PartialEq)]
pub struct IcebergDetails {
    /// The schema by which Spark reads this snapshot. Each struct is followed by its fields.
    pub columns: Vec<IcebergColumn>,
    /// The fields of each partition spec, by its id.
    pub specs: BTreeMap<i64, Vec<PartitionField>>,
    /// In the manifest list's order. Their entries, one after another, are the snapshot's files.
    pub data_manifests: Vec<Arc<Manifest>>,
    pub delete_manifests: Vec<Arc<Manifest>>,
    pub unread_data: UnreadManifests,
    pub unread_deletes: UnreadManifests,
}

/// Those that were not fetched, since the manifest list shows that the clause rules them out.
#[derive(Debug, Default, PartialEq)]
pub struct UnreadManifests {
    /// They have only their specs and their partitions' ranges.
    pub manifests: Vec<Manifest>,
    /// As the manifest list counts them.
    pub files: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct IcebergColumn {
    pub id: i64,
    /// A field of a struct is joined to it by a dot.
    pub name: String,
    /// Iceberg's name for it, such as `long`, `decimal(9, 2)` or `struct`.
    pub type_name: String,
    /// It can never be null, and nor can any struct that holds it.
    pub is_required: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PartitionField {
    /// `None` for a transform of several columns.
    pub column_id: Option<i64>,
    /// Such as `identity`, `day` or `bucket[16]`.
    pub transform: String,
}

impl IcebergDetails {
    /// For details that an export gave. After it no index can be out of range.
    pub fn check(&self, file_count: usize) -> Result<()> {
        let entries = self.data_entries().count();
        ensure!(
            entries == file_count,
            "its manifests have {entries} entries for {file_count} files"
        );
        for manifest in self.data_manifests.iter().chain(&self.delete_manifests) {
            ensure!(
                self.specs.contains_key(&manifest.spec_id),
                "the manifest {} has an unknown partition spec",
                manifest.path
            );
        }
        for manifest in &self.delete_manifests {
            ensure!(
                manifest.delete_files.len() == manifest.sequence_numbers.len(),
                "the manifest {} does not have one delete file for each entry",
                manifest.path
            );
        }
        Ok(())
    }

    /// In the order of the snapshot's files.
    pub fn data_entries(&self) -> impl Iterator<Item = Entry<'_>> {
        let manifests = self.data_manifests.iter();
        manifests.flat_map(|manifest| manifest.entries())
    }

    /// Mirrors `PartitionSpec.isPartitioned`.
    pub fn is_partitioned(&self, manifest: &Manifest) -> bool {
        let mut fields = self.specs[&manifest.spec_id].iter();
        fields.any(|field| field.transform != "void")
    }

    /// A number for each of the snapshot's files, which the files of one partition of one spec share. They count up
    /// from 0.
    pub fn partition_numbers(&self) -> Vec<usize> {
        let mut known = HashMap::new();
        let mut key = PartitionKey::default();
        let mut numbers = vec![];
        for entry in self.data_entries() {
            key.set_to(entry);
            if !known.contains_key(&key) {
                known.insert(key.clone(), known.len());
            }
            numbers.push(known[&key]);
        }
        numbers
    }
}
