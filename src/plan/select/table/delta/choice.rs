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

/// What statistics say of one file.
#[derive(Clone, Copy)]
enum Verdict {
    CanMatch,
    RuledOut,
    LacksStatistics,
}

/// The files that pruning left, by their verdicts.
#[derive(Default)]
struct Judged {
    kept: Vec<TableFileId>,
    skipped: Vec<TableFileId>,
    /// These are among the kept ones.
    lacking: Vec<TableFileId>,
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
        let judged = self.judge(&filter, &left);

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

    fn judge(&self, filter: &DataFilter, files: &[TableFileId]) -> Judged {
        let verdicts = files.par_iter().map(|&id| self.verdict(filter, id));
        let verdicts: Vec<Verdict> = verdicts.collect();
        let mut judged = Judged::default();
        for (&id, verdict) in files.iter().zip(verdicts) {
            match verdict {
                Verdict::CanMatch => judged.kept.push(id),
                Verdict::RuledOut => judged.skipped.push(id),
                Verdict::LacksStatistics => {
                    judged.kept.push(id);
                    judged.lacking.push(id);
                }
            }
        }
        judged
    }

    /// A file that lacks a statistic for one part is kept, whatever the others say.
    fn verdict(&self, filter: &DataFilter, id: TableFileId) -> Verdict {
        let mut verdict = Verdict::CanMatch;
        for part in &filter.parts {
            match part.can_pass(self.facts(id), &self.rules.sql) {
                Some(true) => {}
                Some(false) => verdict = Verdict::RuledOut,
                None => return Verdict::LacksStatistics,
            }
        }
        verdict
    }

    fn skipping_by(&self, filter: &DataFilter, column: usize, judged: &Judged) -> ColumnSkipping {
        let rules = &self.rules.sql;
        let names_it = |part: &&StatisticsTest| {
            part.leaves()
                .iter()
                .any(|(subject, _)| subject.column == column)
        };
        let parts: Vec<&StatisticsTest> = filter.parts.iter().filter(names_it).collect();
        let mut checks: Vec<_> = parts.iter().flat_map(|part| part.leaves()).collect();
        checks.retain(|(subject, _)| subject.column == column);
        let any_part_gives = |id: TableFileId, answer: Option<bool>| {
            let mut answers = parts
                .iter()
                .map(|part| part.can_pass(self.facts(id), rules));
            answers.any(|given| given == answer)
        };
        let lacks_its_statistics = |id: TableFileId| {
            checks
                .iter()
                .any(|(subject, check)| check.can_pass(*subject, self.facts(id), rules).is_none())
        };
        let is_kept_for_another_column = |&id: &TableFileId| {
            !lacks_its_statistics(id)
                && (any_part_gives(id, Some(false)) || any_part_gives(id, None))
        };

        let skipped = judged.skipped.par_iter();
        let files = skipped
            .filter(|&&id| any_part_gives(id, Some(false)))
            .count() as u64;
        let lacking = judged.lacking.par_iter();
        let mut without_statistics = lacking.filter(|&&id| lacks_its_statistics(id)).count() as u64;
        let column_in_log = &self.details.columns[column];
        let outcome = if files > 0 {
            SkippingOutcome::Skipped { files }
        } else if !column_in_log.is_indexed && column_in_log.type_name != "struct" {
            without_statistics = judged.kept.len() as u64;
            SkippingOutcome::NoStatistics
        } else if !filter.tested.contains(&column) {
            SkippingOutcome::NotUsable
        } else if judged.lacking.iter().any(is_kept_for_another_column) {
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

fn table_column(column: &DeltaColumn) -> TableColumn {
    TableColumn {
        name: column.name.clone(),
        data_type: data_type(column),
        type_name: column.type_name.clone(),
        is_required: false,
    }
}
