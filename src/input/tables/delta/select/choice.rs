//! Sorts a table's files into those read, pruned and skipped. Mirrors `DataSkippingReader.filesForScan`.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::order::in_order;
use super::pruning::prune;
use super::skipping::{FileBounds, StatisticsColumns, usable_part};
use crate::input::tables::delta::model::{DeltaColumn, DeltaDetails, FileStatistics};
use crate::spark::files::table_log::{TableFileId, TableSnapshot};
use crate::spark::plan::{
    ColumnSkipping, FilterEffect, HiddenKey, NoPlan, ScannedFile, Selection, Skipping,
    SkippingOutcome, TableRules,
};
use crate::spark::sql::bounds::Match;
use crate::spark::sql::{
    Check, Clause, Column, FilterError, Optimised, Predicate, TypedColumn, optimise_with_keys,
};

pub fn select(
    snapshot: &TableSnapshot,
    details: &DeltaDetails,
    rules: &TableRules,
) -> Result<Selection, NoPlan> {
    let mut selection = Selection::default();
    let mut kept: Vec<TableFileId> = snapshot.files.indices().collect();
    if let Some(clause) = &rules.clause {
        let chooser = Chooser {
            snapshot,
            details,
            rules,
            statistics_columns: StatisticsColumns::new(details, &rules.sql),
            no_statistics: FileStatistics::default(),
        };
        kept = chooser.filter(clause, kept, &mut selection)?;
    }
    let read = in_order(&kept, details, rules);
    selection.read = read.into_iter().map(ScannedFile::plain).collect();
    Ok(selection)
}

struct Chooser<'a> {
    snapshot: &'a TableSnapshot,
    details: &'a DeltaDetails,
    rules: &'a TableRules,
    statistics_columns: StatisticsColumns<'a>,
    no_statistics: FileStatistics,
}

/// The usable parts that the outermost `AND` joins.
struct DataFilter {
    parts: Vec<Predicate>,
    /// The columns of the clause's own parts, without the tests for null that Spark adds.
    tested: BTreeSet<usize>,
}

/// The files that pruning left, by their verdicts.
#[derive(Default)]
struct Judged {
    kept: Vec<TableFileId>,
    skipped: Vec<TableFileId>,
    /// These are among the kept ones.
    lacking: Vec<TableFileId>,
}

impl Chooser<'_> {
    /// Gives the files that are kept, and notes the rest.
    fn filter(
        &self,
        clause: &Clause,
        files: Vec<TableFileId>,
        selection: &mut Selection,
    ) -> Result<Vec<TableFileId>, FilterError> {
        let details = self.details;
        let table_columns: Vec<TypedColumn> = details.columns.iter().map(table_column).collect();
        let optimised = optimise_with_keys(
            clause,
            &table_columns,
            &details.partition_columns,
            &self.rules.for_optimiser(),
        )?;
        let columns: Vec<Column> = table_columns.iter().map(TypedColumn::for_binding).collect();
        let pruning = prune(&optimised, &columns, details, self.rules)?;
        let left: Vec<TableFileId>;
        (left, selection.pruned) = files
            .into_iter()
            .partition(|&id| pruning.is_read[details.partition_of(id)]);
        let filter = self.data_filter(&optimised)?;
        let judged = self.judge(&filter, &left);

        let partition_columns = details.partition_columns.iter();
        let mut effect = FilterEffect {
            partition_columns: partition_columns
                .map(|&column| columns[column].clone())
                .collect(),
            keeps_no_row: optimised.predicate == Predicate::Constant(false),
            ..FilterEffect::default()
        };
        if !details.partition_columns.is_empty() {
            effect.folders = details.partitions.len();
            let kept = judged.kept.iter();
            let read: BTreeSet<usize> = kept.map(|&id| details.partition_of(id)).collect();
            effect.folders_read = read.len();
        }
        let mut skipping = Skipping::default();
        for &column in &optimised.named_columns {
            if details.partition_columns.contains(&column) {
                continue;
            }
            effect.data_columns.push(columns[column].name.clone());
            if let Some(function) = optimised.functions_around.get(&column)
                && !filter.tested.contains(&column)
                && !pruning.by_generated.contains(&column)
                && pruning.sources.contains(&column)
            {
                skipping.hidden_keys.push(HiddenKey {
                    column: columns[column].clone(),
                    function: function.clone(),
                });
            }
            let by_column = self.skipping_by(&filter, column, &judged);
            // A column that prunes through a generated one has done its work, whatever its statistics add.
            if !pruning.by_generated.contains(&column)
                || matches!(by_column.outcome, SkippingOutcome::Skipped { .. })
            {
                skipping.columns.push(by_column);
            }
        }
        effect.skipping = Some(skipping);
        selection.effect = Some(effect);
        selection.skipped = judged.skipped;
        Ok(judged.kept)
    }

    fn data_filter(&self, optimised: &Optimised) -> Result<DataFilter, FilterError> {
        let mut filter = DataFilter {
            parts: vec![],
            tested: BTreeSet::new(),
        };
        if !self.rules.skips_by_delta_statistics {
            return Ok(filter);
        }
        for conjunct in optimised.predicate.conjuncts() {
            if let Some(part) = usable_part(conjunct, self.details)? {
                filter.tested.extend(part.columns());
                filter.parts.push(part);
            }
        }
        for &column in &optimised.never_null {
            let is_not_null = Predicate::OnColumn(column, Check::IsNotNull);
            filter
                .parts
                .extend(usable_part(&is_not_null, self.details)?);
        }
        Ok(filter)
    }

    fn bounds(&self, id: TableFileId, column: usize) -> FileBounds<'_> {
        let file = &self.details.files[id.index()];
        let is_unread = file.statistics_are_parsed
            && !self.rules.version.behaviour().delta_reads_parsed_statistics;
        let statistics = if is_unread {
            &self.no_statistics
        } else {
            &file.statistics
        };
        let rows = self.snapshot.files[id].rows;
        self.statistics_columns.bounds(column, statistics, rows)
    }

    fn lacks_statistics(&self, id: TableFileId, checks: &[(usize, &Check)]) -> bool {
        checks
            .iter()
            .any(|&(column, check)| check.judge(&self.bounds(id, column)) == Match::LacksStatistics)
    }

    fn can_match(&self, id: TableFileId, parts: &[&Predicate]) -> bool {
        let mut parts = parts.iter();
        parts.all(|part| part.can_match(|column| self.bounds(id, column)))
    }

    /// A file that lacks a statistic for one check is kept, whatever the others say.
    fn verdicts(&self, parts: &[&Predicate], files: &[TableFileId]) -> Vec<Match> {
        let checks: Vec<_> = parts.iter().flat_map(|part| part.column_checks()).collect();
        let verdict = |&id: &TableFileId| {
            if self.lacks_statistics(id, &checks) {
                Match::LacksStatistics
            } else {
                Match::of(self.can_match(id, parts))
            }
        };
        files.par_iter().map(verdict).collect()
    }

    fn judge(&self, filter: &DataFilter, files: &[TableFileId]) -> Judged {
        let parts: Vec<&Predicate> = filter.parts.iter().collect();
        let verdicts = self.verdicts(&parts, files);
        let mut judged = Judged::default();
        for (&id, verdict) in files.iter().zip(verdicts) {
            match verdict {
                Match::Possible => judged.kept.push(id),
                Match::RuledOut => judged.skipped.push(id),
                Match::LacksStatistics => {
                    judged.kept.push(id);
                    judged.lacking.push(id);
                }
            }
        }
        judged
    }

    fn skipping_by(&self, filter: &DataFilter, column: usize, judged: &Judged) -> ColumnSkipping {
        let names_it = |part: &&Predicate| part.columns().contains(&column);
        let parts: Vec<&Predicate> = filter.parts.iter().filter(names_it).collect();
        let mut checks: Vec<_> = parts.iter().flat_map(|part| part.column_checks()).collect();
        checks.retain(|&(checked, _)| checked == column);

        let is_only_column = parts.len() == filter.parts.len();
        let skipped = judged.skipped.par_iter();
        let files = skipped
            .filter(|&&id| is_only_column || !self.can_match(id, &parts))
            .count() as u64;
        let lacking = judged.lacking.par_iter().copied();
        let (lacking_its_own, lacking_others): (Vec<_>, Vec<_>) =
            lacking.partition(|&id| self.lacks_statistics(id, &checks));
        let mut without_statistics = lacking_its_own.len() as u64;
        let keeps_files_for_another_column = || {
            let verdicts = self.verdicts(&parts, &lacking_others);
            verdicts.iter().any(|&verdict| verdict != Match::Possible)
        };
        let column_in_log = &self.details.columns[column];
        let outcome = if files > 0 {
            SkippingOutcome::Skipped { files }
        } else if !column_in_log.is_indexed && column_in_log.type_name != "struct" {
            without_statistics = judged.kept.len() as u64;
            SkippingOutcome::NoStatistics
        } else if !filter.tested.contains(&column) {
            SkippingOutcome::NotUsable
        } else if keeps_files_for_another_column() {
            SkippingOutcome::OtherColumnLacksStatistics
        } else {
            SkippingOutcome::of_failed_test(without_statistics, judged.kept.len())
        };
        ColumnSkipping {
            column: column_in_log.name.clone(),
            outcome,
            files_without_statistics: without_statistics,
        }
    }
}

fn table_column(column: &DeltaColumn) -> TypedColumn {
    TypedColumn {
        name: column.name.clone(),
        data_type: column.data_type(),
        type_name: column.type_name.clone(),
        is_required: column.is_required,
    }
}
