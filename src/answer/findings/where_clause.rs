//! A `where` clause that does less, or more, than was meant.

use super::finding::{Finding, FindingKind, Severity};
use crate::answer::explanation::why_nothing_is_skipped;
use crate::input::tables::format_of;
use crate::spark::plan::{
    ColumnSkipping, FilterEffect, HiddenKey, Misspelt, Plan, Skipping, SkippingOutcome,
};
use crate::spark::settings::{Reader, Settings};
use crate::support::text::counted;
use crate::support::text::listed;

const MOST_NAMES: usize = 5;

pub(super) fn find(settings: &Settings, plan: &Plan) -> Vec<Finding> {
    let (Some(clause), Some(effect)) = (&settings.clause, &plan.inputs.filter_effect) else {
        return vec![];
    };
    if let Some(skipping) = &effect.skipping
        && !effect.keeps_no_row
    {
        return on_table(settings, plan, skipping);
    }
    let names_a_key = clause.columns().len() > effect.data_columns.len();
    // A catalog names the columns, so one that is not a key is no typing error.
    let catalog = plan.inputs.catalog.as_ref();
    let may_prune_unseen = catalog.is_some_and(|catalog| catalog.lacks_folder_count);
    let prunes_otherwise = may_prune_unseen || plan.buckets_kept().is_some();
    let finding = keeps_no_row(effect)
        .or_else(|| misspelt_key(effect).filter(|_| catalog.is_none()))
        .or_else(|| prunes_nothing(effect, names_a_key).filter(|_| !prunes_otherwise));
    finding
        .into_iter()
        .chain(alias_assumed(effect, plan.reader))
        .collect()
}

fn on_table(settings: &Settings, plan: &Plan, skipping: &Skipping) -> Vec<Finding> {
    let mut findings = vec![];
    let ruled_out = skipping.pruned.files + skipping.skipped.files;
    if !plan.inputs.files.is_empty() {
        let hidden_keys = &skipping.hidden_keys;
        findings.extend(
            hidden_keys
                .iter()
                .filter_map(|key| hides_key(plan, key, ruled_out)),
        );
        for column in &skipping.columns {
            if hidden_keys
                .iter()
                .all(|key| key.column.name != column.column)
            {
                findings.extend(skips_nothing(settings, plan, column));
            }
        }
        findings.truncate(MOST_NAMES);
    } else if ruled_out > 0 {
        let message = format!(
            "--where rules out every file of the table ({}), so Spark reads nothing. Check its values.",
            counted(ruled_out, "file")
        );
        let kind = FindingKind::FilterKeepsNoRow;
        findings.push(Finding::new(kind, Severity::Warning, message));
    }
    findings
}

fn hides_key(plan: &Plan, key: &HiddenKey, ruled_out: u64) -> Option<Finding> {
    let format = plan.reader.table_format()?.name();
    let HiddenKey { column, function } = key;
    let name = &column.name;
    let outcome = if ruled_out == 0 {
        ", so Spark reads the whole table"
    } else {
        ""
    };
    let example = if column.data_type.has_date() {
        format!("{name} >= date_sub(current_date(), 1) AND {name} < current_date()")
    } else {
        format!("{name} = … or {name} IN (…)")
    };
    let message = format!(
        "{format} prunes no partition by {name}, because --where has it inside {function}{outcome}. \
         Compare the bare column, with any function on the other side, as in {example}."
    );
    let kind = FindingKind::FilterHidesKey;
    Some(Finding::new(kind, Severity::Warning, message))
}

fn skips_nothing(settings: &Settings, plan: &Plan, column: &ColumnSkipping) -> Option<Finding> {
    let why = why_nothing_is_skipped(column, plan.inputs.files.len() as u64)?;
    let name = &column.column;
    let format = format_of(plan.reader.table_format()?);
    let remedy = format.skipping_remedy(column, settings);
    let remedy = remedy.unwrap_or_else(|| general_remedy(settings, column));
    let message = format!("--where skips no file by {name}, because {why}. {remedy}");
    let kind = FindingKind::FilterSkipsNothing;
    Some(Finding::new(kind, Severity::Info, message))
}

fn general_remedy(settings: &Settings, column: &ColumnSkipping) -> String {
    let clause = settings.clause.as_ref();
    let has_alternatives = clause.is_some_and(|clause| clause.has_alternatives());
    match column.outcome {
        SkippingOutcome::OtherColumnLacksStatistics | SkippingOutcome::NoStatistics => {
            "Rewrite those files with statistics, or take that column out of the filter.".to_owned()
        }
        SkippingOutcome::RangesOverlap if has_alternatives => {
            "An OR keeps a file if any side can match, and an IN if any value can.".to_owned()
        }
        SkippingOutcome::RangesOverlap => format!(
            "If few rows match, sorting or clustering the table by {} narrows the ranges.",
            column.column
        ),
        SkippingOutcome::NotUsable | SkippingOutcome::Skipped { .. } => {
            "Compare the bare column with a plain value, also on each side of an OR.".to_owned()
        }
    }
}

fn keeps_no_row(effect: &FilterEffect) -> Option<Finding> {
    let message = if effect.keeps_no_row {
        "--where is false or null for every row, so Spark reads nothing.".to_owned()
    } else if effect.folders > 0 && effect.folders_read == 0 {
        format!(
            "--where rules out every key=value folder ({}), so Spark reads nothing. Check its values against the folders' names.",
            counted(effect.folders as u64, "folder")
        )
    } else {
        return None;
    };
    let kind = FindingKind::FilterKeepsNoRow;
    Some(Finding::new(kind, Severity::Warning, message))
}

fn misspelt_key(effect: &FilterEffect) -> Option<Finding> {
    let Misspelt { name, meant } = effect.misspelt.as_ref()?;
    let message = format!(
        "--where names {name}, which is not a key of the folders, so it prunes none. Did you mean {meant}? \
         The job fails unless the files have a column {name}."
    );
    let kind = FindingKind::FilterMisspeltKey;
    Some(Finding::new(kind, Severity::Warning, message))
}

fn alias_assumed(effect: &FilterEffect, reader: Reader) -> Option<Finding> {
    let alias = effect
        .assumed_alias
        .as_ref()
        .filter(|_| reader.can_have_structs())?;
    let message = format!(
        "The plan assumes that {alias} in --where is the table's name or alias. \
         If it is a struct in the files, write its field as {alias}['field']."
    );
    let kind = FindingKind::FilterAliasAssumed;
    Some(Finding::new(kind, Severity::Info, message))
}

fn prunes_nothing(effect: &FilterEffect, names_a_key: bool) -> Option<Finding> {
    if effect.data_columns.is_empty() || effect.folders_read < effect.folders {
        return None;
    }
    let keys = names(effect.partition_columns.iter().map(|key| &key.name));
    let why = if keys.is_empty() {
        "Spark finds no key=value folders here".to_owned()
    } else if names_a_key {
        "every folder can hold rows that pass".to_owned()
    } else {
        format!("it names no key of the folders ({keys})")
    };
    let message = format!(
        "--where prunes no file, because {why}. The tasks test {} row by row, so the partitions stay the same.",
        names(effect.data_columns.iter())
    );
    let kind = FindingKind::FilterPrunesNothing;
    Some(Finding::new(kind, Severity::Info, message))
}

fn names<'a>(all: impl ExactSizeIterator<Item = &'a String>) -> String {
    let unnamed = all.len().saturating_sub(MOST_NAMES);
    listed(all.take(MOST_NAMES).cloned().collect(), unnamed as u64)
}
