//! The JSON of what takes time: the steps before a scan, and the estimate for its stage.

use serde::Serialize;

use super::json_parts::TotalsJson;
use crate::answer::analysis::StageTime;
use crate::answer::explanation::BeforeScan;
use crate::answer::job::Estimate;
use crate::spark::plan::Inference;

#[derive(Serialize)]
pub(super) struct StageTimeJson {
    estimate: Option<EstimateJson>,
    why_no_estimate: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    estimate_if_compacted: Option<EstimateJson>,
}

impl StageTimeJson {
    pub(super) fn of(time: &StageTime) -> Self {
        Self {
            estimate: time.estimate.as_ref().ok().map(EstimateJson::of),
            why_no_estimate: time.estimate.as_ref().err().copied(),
            estimate_if_compacted: time.if_compacted.as_ref().map(EstimateJson::of),
        }
    }
}

#[derive(Serialize)]
pub(super) struct EstimateJson {
    least_milliseconds: u64,
    most_milliseconds: u64,
    cores: u64,
    doubts: Vec<DoubtJson>,
}

#[derive(Serialize)]
struct DoubtJson {
    kind: &'static str,
    message: &'static str,
}

impl EstimateJson {
    pub(super) fn of(estimate: &Estimate) -> Self {
        let doubts = estimate.doubts.iter().map(|doubt| DoubtJson {
            kind: doubt.name(),
            message: doubt.sentence(),
        });
        Self {
            least_milliseconds: estimate.least,
            most_milliseconds: estimate.most,
            cores: estimate.cores,
            doubts: doubts.collect(),
        }
    }
}

#[derive(Serialize)]
pub(super) struct BeforeScanJson {
    listing: Option<ListingJson>,
    inference: Option<InferenceJson>,
}

#[derive(Serialize)]
struct ListingJson {
    folders: u64,
    jobs: u64,
    tasks: u64,
}

#[derive(Serialize)]
struct InferenceJson {
    reads: &'static str,
    of: TotalsJson,
    listing_tasks: u64,
}

impl BeforeScanJson {
    pub(super) fn of(before: &BeforeScan) -> Self {
        let preparation = &before.preparation;
        Self {
            listing: preparation.listing.as_ref().map(|listing| ListingJson {
                folders: listing.folders,
                jobs: listing.jobs,
                tasks: listing.tasks,
            }),
            inference: preparation.inference.map(|inference| InferenceJson {
                reads: match inference {
                    Inference::EveryByte => "every_byte",
                    Inference::FirstLine => "first_line",
                    Inference::EveryFooter => "every_footer",
                    Inference::OneFile => "one_file",
                },
                of: TotalsJson::of(before.files),
                listing_tasks: before.relisting_tasks.unwrap_or(0),
            }),
        }
    }
}
