//! Reads the terms of Iceberg's rule from the settings and the table. Mirrors `SparkScan.adjustSplitSize`.

use super::formula::{AdaptiveSize, BinsFormula, SliceTotals};
use crate::spark::plan::failure::{Failure, FailureKind, NoPlan};
use crate::spark::plan::table_inputs::TableInputs;
use crate::spark::settings::{BadValue, Key, Settings, SourcedValue, ValueSource};

/// The formula, with its totals still to be filled in.
pub fn formula(
    settings: &Settings,
    table: &TableInputs,
    file_bytes: u64,
) -> Result<BinsFormula, NoPlan> {
    let mut formula = BinsFormula {
        target: term(settings, table, Key::IcebergSplitSize)?,
        open_cost: term(settings, table, Key::IcebergOpenCost)?,
        lookback: term(settings, table, Key::IcebergLookback)?,
        adaptive_switch: term(settings, table, Key::IcebergAdaptive)?,
        adaptive: None,
        totals: SliceTotals::default(),
    };
    if formula.adaptive_switch.value != 0 && !formula.is_target_given() {
        let deletes = table.files.iter().map(|file| file.delete_bytes);
        formula.adaptive = Some(AdaptiveSize {
            scan_bytes: deletes.fold(file_bytes, u64::saturating_add),
            tasks: settings.iceberg_parallelism()? as u64,
        });
    }
    Ok(formula)
}

/// Mirrors `TableScanUtil.validatePlanningArguments`.
fn term(settings: &Settings, table: &TableInputs, key: Key) -> Result<SourcedValue, NoPlan> {
    let term = settings
        .over_table(key, &table.snapshot.properties)
        .map_err(|bad| unreadable(settings, bad))?;
    let lowest = *key.spec().range.start();
    if term.value >= lowest {
        return Ok(term);
    }
    let name = match term.source {
        ValueSource::Given(given) => given.full_name(),
        ValueSource::Table(property) => format!("the table's property {property}"),
        ValueSource::Default | ValueSource::Adaptive => key.full_name(),
    };
    let message = format!("{name} is {}, which Iceberg does not take", term.value);
    let remedy = format!("Give it {lowest} or more.");
    let failure = Failure::new(FailureKind::BadValue, message, remedy);
    Err(failure.mended_by(key).in_spark())
}

fn unreadable(settings: &Settings, bad: BadValue) -> NoPlan {
    let was_given = settings.bad_value(bad.key).is_some();
    let Some(property) = bad.key.spec().table_property else {
        return bad.into();
    };
    if was_given {
        return bad.into();
    }
    let message = format!(
        "the table's property {property} is \"{}\", which Iceberg cannot read",
        bad.text
    );
    let remedy = format!("Set it with ALTER TABLE to {}.", bad.expected);
    let failure = Failure::new(FailureKind::BadValue, message, remedy);
    failure.mended_by(bad.key).in_spark()
}
