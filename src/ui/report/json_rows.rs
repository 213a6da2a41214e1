//! A plan's rows and its filter, as the JSON documents have them.

use serde::Serialize;

use super::json_parts::{SizesJson, TotalsJson};
use super::json_table::SkippingJson;
use crate::answer::analysis::PlanSummary;

#[derive(PartialEq, Serialize)]
pub(super) struct RecordsJson {
    /// `None` unless every partition's rows are known.
    total: Option<u64>,
    #[serde(rename = "per_partition")]
    spread: Option<SizesJson>,
    empty_partitions: usize,
    unknown_partitions: usize,
    upper_bound: bool,
    why_unknown: Option<String>,
}

impl RecordsJson {
    pub fn of(summary: &PlanSummary) -> Self {
        let mut json = Self {
            total: None,
            spread: None,
            empty_partitions: 0,
            unknown_partitions: summary.stats.count,
            upper_bound: summary.plan.filters_rows(),
            why_unknown: summary.why_rows_are_unknown(),
        };
        if let Ok(rows) = &summary.rows {
            json.total = (rows.unknown == 0).then_some(rows.total.most);
            json.spread = rows.stats.as_ref().map(SizesJson::of);
            json.empty_partitions = rows.empty;
            json.unknown_partitions = rows.unknown;
            json.upper_bound |= rows.total.exact().is_none();
        }
        json
    }
}

#[derive(PartialEq, Serialize)]
pub(super) struct FilterJson {
    folders: Option<usize>,
    folders_read: usize,
    pruned: Option<TotalsJson>,
    partition_columns: Vec<ColumnJson>,
    data_columns: Vec<String>,
    #[serde(flatten)]
    of_table: Option<SkippingJson>,
}

#[derive(PartialEq, Serialize)]
struct ColumnJson {
    name: String,
    #[serde(rename = "type")]
    data_type: String,
}

impl FilterJson {
    /// `None` without a `where` clause.
    pub fn of(summary: &PlanSummary) -> Option<Self> {
        let effect = summary.plan.inputs.filter_effect.as_ref()?;
        let mut partition_columns = vec![];
        for column in &effect.partition_columns {
            partition_columns.push(ColumnJson {
                name: column.name.clone(),
                data_type: column.data_type.name().to_lowercase(),
            });
        }
        let catalog = summary.plan.inputs.catalog.as_ref();
        let skipping = effect.skipping.as_ref();
        let has_unread = skipping.is_some_and(|skipping| skipping.has_unread_files);
        let lacks_count = has_unread || catalog.is_some_and(|catalog| catalog.lacks_folder_count);
        let lacks_files = has_unread || catalog.is_some_and(|catalog| catalog.lacks_pruned_files);
        Some(Self {
            folders: (!lacks_count).then_some(effect.folders),
            folders_read: effect.folders_read,
            pruned: (!lacks_files).then(|| TotalsJson::of(summary.pruned)),
            partition_columns,
            data_columns: effect.data_columns.clone(),
            of_table: skipping.map(SkippingJson::of),
        })
    }
}
