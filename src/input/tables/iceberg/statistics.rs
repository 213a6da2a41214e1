//! Gathers the statistics of one manifest's files, for the columns that can be asked about.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::entry::Metrics;
use super::model::{ColumnStatistics, IcebergColumn, Share};
use super::stored_value::Encoding;
use crate::spark::sql::ValueArray;

/// One manifest's files times the columns that have statistics in it.
const MAX_CELLS: usize = 50_000_000;

#[derive(Clone, Copy, PartialEq)]
pub struct WantedColumn {
    pub id: i64,
    encoding: Encoding,
    is_required: bool,
}

impl WantedColumn {
    pub fn of(column: &IcebergColumn) -> Self {
        Self {
            id: column.id,
            encoding: Encoding::of_type(&column.type_name),
            is_required: column.is_required,
        }
    }
}

#[derive(Default)]
pub struct Statistics(BTreeMap<i64, ColumnStatistics>);

impl Statistics {
    /// Entries are added in rising order.
    pub fn add(&mut self, entry: usize, column: WantedColumn, metrics: Metrics) -> Result<()> {
        if metrics == Metrics::default() {
            return Ok(());
        }
        ensure!(
            entry * self.0.len() <= MAX_CELLS,
            "its files times its columns are more than 50,000,000, which is the limit"
        );
        let statistics = self.0.entry(column.id).or_insert_with(|| ColumnStatistics {
            kind: column.encoding.kind(),
            nulls: vec![],
            nans: vec![],
            lower: ValueArray::default(),
            upper: ValueArray::default(),
        });
        let nulls = if column.is_required {
            Some(0)
        } else {
            metrics.nulls
        };
        set_share(&mut statistics.nulls, entry, nulls, metrics.values);
        set_share(&mut statistics.nans, entry, metrics.nans, metrics.values);
        if let Some(bytes) = metrics.lower {
            statistics
                .lower
                .set(entry, column.encoding.decode(bytes)?.borrowed());
        }
        if let Some(bytes) = metrics.upper {
            statistics
                .upper
                .set(entry, column.encoding.decode(bytes)?.borrowed());
        }
        Ok(())
    }

    pub fn finish(mut self) -> BTreeMap<i64, ColumnStatistics> {
        for statistics in self.0.values_mut() {
            statistics.lower.shrink_to_fit();
            statistics.upper.shrink_to_fit();
        }
        self.0
    }
}

fn set_share(shares: &mut Vec<Share>, entry: usize, count: Option<i64>, values: Option<i64>) {
    let share = match count {
        None => return,
        Some(0) => Share::None,
        _ if count == values => Share::All,
        _ => Share::Some,
    };
    shares.resize(entry, Share::Unknown);
    shares.push(share);
}
