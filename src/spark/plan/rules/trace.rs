//! What a rule recorded: its formula with the values that it used, and its steps.

use std::sync::Arc;

use super::bins::{self, BinsTrace};
use super::buckets::{self, BucketsTrace};
use super::combine::{self, CombineTrace};
use super::cut::{self, CutTrace};
use super::hive::{self, HiveTrace};
use super::input::RuleInput;
use super::limited_by::LimitedBy;
use super::pack::{self, PackTrace};
use super::share::SharePerCore;
use crate::spark::plan::allocation::Allocation;
use crate::spark::plan::failure::NoPlan;
use crate::spark::plan::steps::Outcomes;
use crate::spark::settings::Rule;

/// Each is shared with the picture that steps through it.
pub enum Trace {
    Cut(Arc<CutTrace>),
    Combine(Arc<CombineTrace>),
    Pack(Arc<PackTrace>),
    Bins(Arc<BinsTrace>),
    Hive(Arc<HiveTrace>),
    Buckets(Arc<BucketsTrace>),
}

impl Trace {
    /// Runs the reader's rule.
    pub(crate) fn record(input: &RuleInput) -> Result<(Self, Allocation), NoPlan> {
        fn with<T>(
            variant: fn(Arc<T>) -> Trace,
            (trace, allocation): (T, Allocation),
        ) -> (Trace, Allocation) {
            (variant(Arc::new(trace)), allocation)
        }
        if let Some(catalog) = &input.inputs.catalog {
            if input.reader.is_hive() {
                return Ok(with(Self::Hive, hive::plan(input, &catalog.hive_folders)?));
            }
            if let Some(choice) = &catalog.buckets
                && choice.is_bucketed_scan
            {
                return Ok(with(Self::Buckets, buckets::plan(input, choice.count)?));
            }
        }
        Ok(match (input.reader.rule(), &input.inputs.table) {
            (Rule::Cut, _) => with(Self::Cut, cut::plan(input)?),
            (Rule::Combine(maximum), _) => with(Self::Combine, combine::plan(input, maximum)?),
            (Rule::Bins, Some(table)) => with(Self::Bins, bins::plan(input, table)?),
            // Bins need a table's log, without which `checks` refuses their reader.
            (Rule::Pack, _) | (Rule::Bins, None) => with(Self::Pack, pack::plan(input)?),
        })
    }

    pub(crate) fn outcomes(&self) -> &dyn Outcomes {
        match self {
            Self::Cut(cut) => &cut.steps,
            Self::Combine(combine) => &combine.steps,
            Self::Pack(pack) => &pack.steps,
            Self::Bins(bins) => &bins.steps,
            Self::Hive(hive) => &hive.steps,
            Self::Buckets(buckets) => &buckets.steps,
        }
    }

    pub fn limited_by(&self) -> LimitedBy {
        match self {
            Self::Cut(cut) => cut.limited_by.for_any_rule(),
            Self::Combine(combine) => combine.limited_by.for_any_rule(),
            Self::Pack(pack) => pack.limited_by.for_any_rule(),
            Self::Bins(bins) => bins.limited_by.for_any_rule(),
            Self::Hive(hive) => hive.limited_by,
            Self::Buckets(buckets) => buckets.limited_by,
        }
    }

    /// The size that partitions are cut or filled to, if there is one.
    pub fn size_limit(&self) -> Option<u64> {
        let positive = |limit: i64| (limit > 0).then_some(limit as u64);
        match self {
            Self::Cut(cut) => Some(cut.formula.largest_split()),
            Self::Combine(combine) => positive(combine.formula.max_size),
            Self::Pack(pack) => positive(pack.formula.packing_size()),
            Self::Bins(bins) => Some(bins.formula.split_size()),
            Self::Hive(hive) => hive.size_limit(),
            Self::Buckets(_) => None,
        }
    }

    /// For the readers that aim for one partition per core.
    pub fn share_per_core(&self) -> Option<SharePerCore> {
        match self {
            Self::Pack(pack) => Some(pack.formula.share),
            Self::Combine(combine) => combine.formula.share(),
            Self::Cut(_) | Self::Bins(_) | Self::Hive(_) | Self::Buckets(_) => None,
        }
    }
}
