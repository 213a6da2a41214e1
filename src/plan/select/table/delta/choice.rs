//! Sorts a table's files into those read, pruned and skipped. Mirrors `DataSkippingReader.filesForScan`.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::literal::data_type;
use super::order::in_order;
use super::pruning::prune;
use super::skipping::{FileFacts, StatisticsTest};
use crate::filter::{Clause, Column, FilterError};
use crate::listing::table_log::delta::{DeltaColumn, DeltaDetails, FileStatistics};
use crate::listing::table_log::{TableFileId, TableSnapshot};
use crate::plan::failure::NoPlan;
use crate::plan::filter_effect::{ColumnSkipping, FilterEffect, Skipping, SkippingOutcome};
use crate::plan::select::table::optimiser::{
    Condition, Optimised, Requirement, TableColumn, optimise,
};
use crate::plan::select::table::selection::{Selection, TableRules};
use crate::plan::table_inputs::ScannedFile;

pub fn select(
    snapshot: &TableSnapshot,
    details: &DeltaDetails,
    rules: &TableRules,
) -> Result<Selection, NoPlan> {
    let mut selection = Selection::default();
    let mut kept: Vec<TableFileId> = snapshot.files.indices().collect();
    if let Some(clause) = &rules.clause {
        let scan = Scan {
            snapshot,
            details,
            rules,
            no_statistics: FileStatistics::default(),
        };
        kept = scan.filter(clause, kept, &mut selection)?;
    }
    let read = in_order(&kept, details, rules);
    selection.read = read.into_iter().map(ScannedFile::plain).collect();
    Ok(selection)
}

struct Scan<'a> {
    snapshot: &'a TableSnapshot,
    details: &'a DeltaDetails,
    rules: &'a TableRules,
    no_statistics: FileStatistics,
}

/// The usable parts that the outermost `AND` joins.
struct DataFilter {
    parts: Vec<StatisticsTest>,
    /// The columns of the clause's own parts, without the tests for null that Spark adds.
    tested: BTreeSet<usize>,
}

impl Scan<'_> {
    /// Gives the files that are kept, and notes the rest.
    fn filter(
        &self,
        clause: &Clause,
        files: Vec<TableFileId>,
        selection: &mut Selection,
    ) -> Result<Vec<TableFileId>, FilterError> {
        let details = self.details;
        let table_columns: Vec<TableColumn> = details.columns.iter().map(table_column).collect();
        let optimised = optimise(clause, &table_columns, self.rules)?;
        let columns: Vec<Column> = table_columns.iter().map(TableColumn::for_binding).collect();
        let pruning = prune(clause, &optimised.condition, &columns, details, self.rules)?;
        let left: Vec<TableFileId>;
        (left, selection.pruned) = files
            .into_iter()
            .partition(|&id| pruning.is_read[details.partition_of(id)]);
        let filter = self.data_filter(&optimised)?;
        let kept: Vec<TableFileId>;
        (selection.skipped, kept) = left
            .par_iter()
            .partition(|&&id| self.is_skipped(&filter, id));

        let partition_columns = details.partition_columns.iter();
        let mut effect = FilterEffect {
            partition_columns: partition_columns
                .map(|&column| columns[column].clone())
                .collect(),
            keeps_no_row: optimised.condition == Condition::Constant(false),
            ..FilterEffect::default()
        };
        if !details.partition_columns.is_empty() {
            effect.folders = details.partitions.len();
            let read: BTreeSet<usize> = kept.iter().map(|&id| details.partition_of(id)).collect();
            effect.folders_read = read.len();
        }
        let mut skipping = Skipping::default();
        for &column in &optimised.named_columns {
            if details.partition_columns.contains(&column) {
                continue;
            }
            let name = columns[column].name.clone();
            effect.data_columns.push(name.clone());
            let outcome = self.outcome(&filter, column, &left, &selection.skipped);
            // A column that prunes through a generated one has done its work, whatever its statistics add.
            if !pruning.by_generated.contains(&column)
                || matches!(outcome, SkippingOutcome::Skipped { .. })
            {
                skipping.columns.push(ColumnSkipping {
                    column: name,
                    outcome,
                });
            }
        }
        effect.skipping = Some(skipping);
        selection.effect = Some(effect);
        Ok(kept)
    }

    fn data_filter(&self, optimised: &Optimised) -> Result<DataFilter, FilterError> {
        let mut filter = DataFilter {
            parts: vec![],
            tested: BTreeSet::new(),
        };
        if !self.rules.skips_by_delta_statistics {
            return Ok(filter);
        }
        for conjunct in optimised.condition.conjuncts() {
            if let Some(test) = StatisticsTest::of(conjunct, self.details)? {
                filter
                    .tested
                    .extend(test.leaves().iter().map(|(subject, _)| subject.column));
                filter.parts.push(test);
            }
        }
        for &column in &optimised.never_null {
            let is_not_null = Condition::Test(column, Requirement::IsNotNull);
            filter
                .parts
                .extend(StatisticsTest::of(&is_not_null, self.details)?);
        }
        Ok(filter)
    }

    fn facts(&self, id: TableFileId) -> FileFacts<'_> {
        let file = &self.details.files[id.index()];
        let is_unread = file.statistics_are_parsed
            && !self.rules.version.behaviour().delta_reads_parsed_statistics;
        FileFacts {
            rows: self.snapshot.files[id].rows,
            statistics: if is_unread {
                &self.no_statistics
            } else {
                &file.statistics
            },
        }
    }

    /// A file that lacks a statistic for one part is kept, whatever the others say.
    fn is_skipped(&self, filter: &DataFilter, id: TableFileId) -> bool {
        let mut is_ruled_out = false;
        for part in &filter.parts {
            match part.can_pass(self.facts(id), &self.rules.sql) {
                Some(can_pass) => is_ruled_out |= !can_pass,
                None => return false,
            }
        }
        is_ruled_out
    }

    /// `left` are the files that pruning left.
    fn outcome(
        &self,
        filter: &DataFilter,
        column: usize,
        left: &[TableFileId],
        skipped: &[TableFileId],
    ) -> SkippingOutcome {
        let rules = &self.rules.sql;
        let names_it = |part: &&StatisticsTest| {
            part.leaves()
                .iter()
                .any(|(subject, _)| subject.column == column)
        };
        let parts: Vec<&StatisticsTest> = filter.parts.iter().filter(names_it).collect();
        let rules_out = |id: &&TableFileId| {
            parts
                .iter()
                .any(|part| part.can_pass(self.facts(**id), rules) == Some(false))
        };
        let files = skipped.par_iter().filter(rules_out).count() as u64;
        if files > 0 {
            return SkippingOutcome::Skipped { files };
        }
        let DeltaColumn {
            is_indexed,
            type_name,
            ..
        } = &self.details.columns[column];
        if !is_indexed && type_name != "struct" {
            return SkippingOutcome::NoStatistics;
        }
        if !filter.tested.contains(&column) {
            return SkippingOutcome::NotUsable;
        }
        let mut checks: Vec<_> = parts.iter().flat_map(|part| part.leaves()).collect();
        checks.retain(|(subject, _)| subject.column == column);
        let has_statistics = |&id: &TableFileId| {
            checks
                .iter()
                .all(|(subject, check)| check.can_pass(*subject, self.facts(id), rules).is_some())
        };
        if left.is_empty() || left.iter().any(has_statistics) {
            SkippingOutcome::RangesOverlap
        } else {
            SkippingOutcome::NoStatistics
        }
    }
}

fn table_column(column: &DeltaColumn) -> TableColumn {
    TableColumn {
        name: column.name.clone(),
        data_type: data_type(column),
        type_name: column.type_name.clone(),
        is_required: false,
    }
}
