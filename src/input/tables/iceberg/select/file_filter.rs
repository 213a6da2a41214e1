//! The three tests by which Iceberg leaves a file out: of its manifest, of its partition and of its statistics.

use std::collections::BTreeMap;

use super::bounds::{PartitionValue, manifest_bounds};
use super::transform::project;
use crate::input::tables::iceberg::model::{Entry, IcebergColumn, IcebergDetails, Manifest};
use crate::spark::sql::Predicate;

pub struct FileFilter<'a> {
    predicate: &'a Predicate,
    columns: &'a [IcebergColumn],
    /// By the spec's id.
    projections: BTreeMap<i64, Predicate>,
}

impl<'a> FileFilter<'a> {
    pub fn new(predicate: &'a Predicate, details: &'a IcebergDetails) -> Self {
        let mut projections = BTreeMap::new();
        for (&id, spec) in &details.specs {
            projections.insert(id, project(predicate, spec, &details.columns));
        }
        Self {
            predicate,
            columns: &details.columns,
            projections,
        }
    }

    pub fn keeps_manifest(&self, manifest: &Manifest) -> bool {
        self.projections[&manifest.spec_id].can_match(|field| {
            let range = manifest.partition_ranges.get(field);
            range.map(manifest_bounds).unwrap_or_default()
        })
    }

    pub fn keeps_partition(&self, entry: Entry) -> bool {
        self.projections[&entry.manifest.spec_id]
            .can_match(|field| PartitionValue(entry.partition_value(field)))
    }

    /// With any filter at all, a file of no rows is left out.
    pub fn keeps_by_statistics(&self, entry: Entry, rows: Option<u64>) -> bool {
        match rows {
            Some(0) => *self.predicate == Predicate::Constant(true),
            Some(_) => self.statistics_allow(self.predicate, entry),
            None => true,
        }
    }

    pub fn statistics_allow(&self, predicate: &Predicate, entry: Entry) -> bool {
        predicate.can_match(|column| entry.range(self.columns[column].id))
    }
}
