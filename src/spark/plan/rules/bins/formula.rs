//! The terms of Iceberg's rule, with the values that a plan used and where each came from.

use crate::spark::plan::table_inputs::ScannedFile;
use crate::spark::settings::{Key, SourcedValue, ValueSource};
use crate::support::text::MIB;

/// The adaptive size is never less, unless the target is.
pub const LEAST_ADAPTIVE_SIZE: u64 = 16 * MIB;

#[derive(Clone, Copy, Debug)]
pub struct BinsFormula {
    pub target: SourcedValue,
    pub open_cost: SourcedValue,
    pub lookback: SourcedValue,
    pub adaptive_switch: SourcedValue,
    /// `None` where it is switched off, or a split size is given.
    pub adaptive: Option<AdaptiveSize>,
    pub totals: SliceTotals,
}

#[derive(Clone, Copy, Debug)]
pub struct AdaptiveSize {
    /// The files and their deletes together.
    pub scan_bytes: u64,
    /// The partitions aimed for. Never 0.
    pub tasks: u64,
}

/// Figures over all slices. A slice is what Iceberg packs: a row group, or part of a file whose row groups are not logged.
#[derive(Clone, Copy, Debug, Default)]
pub struct SliceTotals {
    pub count: u64,
    /// How many of them are row groups.
    pub row_groups: u64,
    /// How many row groups are larger than a bin.
    pub oversized: u64,
    pub largest_row_group: u64,
    /// The count at a split size of one byte, which is the most partitions that any setting gives.
    pub most: u64,
    pub weight: u64,
    pub lightest: u64,
    pub heaviest: u64,
    /// What the slices would weigh less if no delete file applied to them.
    pub delete_weight: u64,
    /// How many are so small that they weigh their open cost.
    pub at_open_cost: u64,
}

impl BinsFormula {
    /// What a bin has room for. Mirrors `TableScanUtil.adjustSplitSize`.
    pub fn split_size(&self) -> u64 {
        self.split_size_for(self.adaptive.map_or(1, |adaptive| adaptive.tasks))
    }

    /// The same if the adaptive size aimed for so many partitions. It never rises with them.
    pub fn split_size_for(&self, tasks: u64) -> u64 {
        let target = self.target.value as u64;
        match self.adaptive {
            Some(adaptive) if adaptive.scan_bytes.div_ceil(target) < tasks => {
                (adaptive.scan_bytes / tasks).max(LEAST_ADAPTIVE_SIZE.min(target))
            }
            _ => target,
        }
    }

    /// Whether every aim from this one up gives the same size.
    pub fn is_settled_from(&self, tasks: u64) -> bool {
        self.split_size_for(tasks) == self.split_size_for(u64::MAX)
    }

    /// Whether the adaptive size replaced the target.
    pub fn is_adapted(&self) -> bool {
        self.split_size() != self.target.value as u64
    }

    pub fn packs_only_row_groups(&self) -> bool {
        self.totals.row_groups == self.totals.count
    }

    pub fn is_target_given(&self) -> bool {
        matches!(self.target.source, ValueSource::Given(_))
    }

    /// The room that a slice of a file takes up. Mirrors the weight function in `TableScanUtil.planTaskGroups`.
    #[inline]
    pub fn weight(&self, length: u64, file: ScannedFile) -> u64 {
        length
            .saturating_add(file.delete_bytes)
            .max(self.cost_to_open(file))
    }

    /// The cost of opening a file and its delete files.
    #[inline]
    pub fn cost_to_open(&self, file: ScannedFile) -> u64 {
        (self.open_cost.value as u64).saturating_mul(1 + u64::from(file.delete_count))
    }

    /// A term as it counts: the adaptive size stands in for the target that it replaced.
    pub fn in_force(&self, key: Key) -> Option<SourcedValue> {
        if key == Key::IcebergSplitSize && self.is_adapted() {
            return Some(SourcedValue {
                value: self.split_size() as i64,
                source: ValueSource::Adaptive,
            });
        }
        let (_, term) = self.terms().into_iter().find(|&(own, _)| own == key)?;
        Some(term)
    }

    /// The settings that a table's property can stand behind.
    pub fn terms(&self) -> [(Key, SourcedValue); 4] {
        [
            (Key::IcebergSplitSize, self.target),
            (Key::IcebergOpenCost, self.open_cost),
            (Key::IcebergLookback, self.lookback),
            (Key::IcebergAdaptive, self.adaptive_switch),
        ]
    }
}

impl AdaptiveSize {
    pub fn per_task(self) -> u64 {
        self.scan_bytes / self.tasks
    }
}
