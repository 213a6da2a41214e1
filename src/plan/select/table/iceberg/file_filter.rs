//! The three tests by which Iceberg leaves a file out: of its manifest, of its partition and of its statistics.

use std::collections::BTreeMap;

use super::evaluation::{partition_range_can_meet, range_can_meet, value_meets};
use super::transform::project;
use crate::listing::table_log::iceberg::{Entry, IcebergColumn, IcebergDetails, Manifest};
use crate::plan::select::table::optimiser::Condition;

pub struct FileFilter<'a> {
    condition: &'a Condition,
    columns: &'a [IcebergColumn],
    /// By the spec's id.
    projections: BTreeMap<i64, Condition>,
}

impl<'a> FileFilter<'a> {
    pub fn new(condition: &'a Condition, details: &'a IcebergDetails) -> Self {
        let mut projections = BTreeMap::new();
        for (&id, spec) in &details.specs {
            projections.insert(id, project(condition, spec, &details.columns));
        }
        Self {
            condition,
            columns: &details.columns,
            projections,
        }
    }

    pub fn keeps_manifest(&self, manifest: &Manifest) -> bool {
        self.projections[&manifest.spec_id].can_hold(&|field, requirement| {
            let range = manifest.partition_ranges.get(field);
            range.is_none_or(|range| partition_range_can_meet(range, requirement))
        })
    }

    pub fn keeps_partition(&self, entry: Entry) -> bool {
        self.projections[&entry.manifest.spec_id]
            .can_hold(&|field, requirement| value_meets(entry.partition_value(field), requirement))
    }

    /// With any filter at all, a file of no rows is left out.
    pub fn keeps_by_statistics(&self, entry: Entry, rows: Option<u64>) -> bool {
        match rows {
            Some(0) => *self.condition == Condition::Constant(true),
            Some(_) => self.statistics_allow(self.condition, entry),
            None => true,
        }
    }

    pub fn statistics_allow(&self, condition: &Condition, entry: Entry) -> bool {
        condition.can_hold(&|column, requirement| {
            range_can_meet(entry.range(self.columns[column].id), requirement)
        })
    }
}
