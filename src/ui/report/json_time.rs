//! The JSON of what takes time: the steps before a scan, and the estimate for its stage.

use serde::Serialize;

use super::json_parts::TotalsJson;
use crate::answer::explanation::BeforeScan;
use crate::spark::plan::Inference;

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
