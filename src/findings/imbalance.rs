//! Plans in which one task does it all.

use super::Severity::{Info, Warning};
use super::{Finding, Group, Survey};
use crate::listing::{FileTotals, InputTree};
use crate::plan::{Plan, Stats};
use crate::settings::{Reader, Settings};
use crate::text::{MIB, size};

/// Below both, one task is as quick as several.
const MANY_FILES: usize = 20;
const MANY_BYTES: u64 = 128 * MIB;

pub fn find(
    tree: &InputTree,
    settings: &Settings,
    plan: &Plan,
    stats: &Stats,
    survey: &Survey,
) -> Option<Finding> {
    let asked = match plan.reader {
        reader if reader.is_dataframe() => settings.min_partition_num(),
        Reader::TextFile | Reader::WholeTextFiles => settings.min_partitions(),
        _ => settings
            .parallelism()
            .map(|tasks| tasks.max(settings.min_partitions().unwrap_or(1))),
    };
    let asked = asked.unwrap_or(1).max(1) as u64;
    straggler(tree, plan, stats, survey, asked).or_else(|| single_partition(plan, stats, asked))
}

/// A file that would be cut but for its codec or an option, and that is well above its share.
fn straggler(
    tree: &InputTree,
    plan: &Plan,
    stats: &Stats,
    survey: &Survey,
    asked: u64,
) -> Option<Finding> {
    let (inputs, limit) = (&plan.inputs, plan.formula.size_limit()?);
    let is_kept_by_option = matches!(
        plan.all_kept_whole(),
        Some(crate::plan::KeptWhole::ByOption(_))
    );
    if plan.reader.keeps_files_whole() || plan.reader.is_columnar() {
        return None;
    }
    let mut group = Group::default();
    for &input in survey
        .suspects
        .large
        .iter()
        .filter(|&&input| is_kept_by_option || plan.kept_whole(input).is_some())
    {
        let bytes = inputs.sizes[input];
        let is_well_above = |share: u64| bytes as f64 > 1.5 * share as f64;
        if is_well_above(limit) && (is_well_above(inputs.bytes / asked) || bytes / 4 > stats.median)
        {
            group.add(inputs.files[input], bytes);
        }
    }
    let what = format!(
        "Cannot be cut to {}, so one task reads the whole file",
        size(limit)
    );
    let cure = match is_kept_by_option {
        true => "Drop the option that keeps files whole, or write smaller files.",
        false => "Store it as .bz2, unpacked or in smaller files, or repartition after reading.",
    };
    group.finding(
        tree,
        crate::findings::FindingKind::FileCannotBeCut,
        Warning,
        &what,
        cure,
    )
}

fn single_partition(plan: &Plan, stats: &Stats, asked: u64) -> Option<Finding> {
    let touched = FileTotals {
        files: plan.inputs.files.len() as u64,
        bytes: plan.inputs.bytes,
    };
    if stats.count != 1
        || asked < 2
        || (plan.inputs.files.len() < MANY_FILES && touched.bytes < MANY_BYTES)
    {
        return None;
    }
    let (severity, cure) = match plan.reader {
        Reader::BinaryFiles if touched.files > 1 => (
            Warning,
            "Lower spark.files.openCostInBytes, which inflates the maximum, or spark.files.maxPartitionBytes.",
        ),
        Reader::BinaryFiles | Reader::WholeTextFiles if touched.files == 1 => (
            Warning,
            "This reader never cuts a file: use textFile or read.text, or write smaller files.",
        ),
        Reader::CombineText if plan.formula.size_limit().is_none() => (Info, "Set split.maxsize."),
        _ => (
            Warning,
            "`splitscope tune` finds a setting that makes more, or repartition after reading.",
        ),
    };
    Some(Finding {
        touched,
        ..Finding::new(
            crate::findings::FindingKind::OnePartition,
            severity,
            format!("One task reads everything: {touched}. {cure}"),
        )
    })
}
