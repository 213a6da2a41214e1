//! What each format's choice of files works from, and what it gives.

use std::sync::Arc;

use crate::filter::{Clause, OptimiserRules, SqlRules};
use crate::listing::table_log::TableFileId;
use crate::plan::failure::NoPlan;
use crate::plan::filter_effect::FilterEffect;
use crate::plan::table_inputs::ScannedFile;
use crate::settings::{Key, Scala, Settings, SparkVersion};

/// While these stay the same, the planner keeps the choice.
#[derive(Clone, PartialEq)]
pub struct TableRules {
    pub clause: Option<Arc<Clause>>,
    pub sql: SqlRules,
    pub version: SparkVersion,
    pub scala: Scala,
    /// Among how many buckets Delta shares out its files, which orders them.
    pub snapshot_partitions: i64,
    pub skips_by_delta_statistics: bool,
}

impl TableRules {
    pub fn new(settings: &Settings) -> Result<Self, NoPlan> {
        Ok(Self {
            clause: settings.clause.clone(),
            sql: settings.sql_rules()?,
            version: settings.version,
            scala: settings.version.behaviour().scala,
            snapshot_partitions: settings.number(Key::DeltaSnapshotPartitions)?,
            skips_by_delta_statistics: settings.is_on(Key::DeltaSkipping)?,
        })
    }

    pub fn for_optimiser(&self) -> OptimiserRules<'_> {
        OptimiserRules {
            sql: &self.sql,
            propagates_to_all_comparisons: self.version.behaviour().propagates_to_all_comparisons,
            unwraps_casts_to_date: self.version >= SparkVersion::V3_5,
            unwraps_casts_to_timestamp: self.version >= SparkVersion::V4_0,
        }
    }
}

/// Every live file is in one of the three lists.
#[derive(Default)]
pub struct Selection {
    /// In the order in which Spark gets them.
    pub read: Vec<ScannedFile>,
    /// Ruled out by their partition values.
    pub pruned: Vec<TableFileId>,
    /// Ruled out by their statistics.
    pub skipped: Vec<TableFileId>,
    /// `None` without a clause. The totals of `pruned` and `skipped` are filled in afterwards.
    pub effect: Option<FilterEffect>,
}
