//! How Spark cuts files into partitions: a pure function of the files and the settings.
//!
//! `planner` picks the files with `select`, and runs one of the `rules`. The rule gives an `Allocation` of chunks to
//! partitions, and a `Trace` of how it decided. Together they are the `Plan`.

mod allocation;
mod catalog_inputs;
mod checks;
mod chunk;
mod codec;
mod failure;
mod file_chunks;
mod filter_effect;
mod finished;
mod imagined;
mod input_files;
mod input_id;
pub(crate) mod jvm;
mod kept_whole;
mod key_groups;
mod placement;
mod planner;
mod rules;
mod select;
mod stats;
mod steps;
mod stripe_source;
mod table_details;
mod table_inputs;

pub use catalog_inputs::{BucketChoice, CatalogInputs, bucket_of_file};
pub use chunk::{Chunk, MAX_CHUNKS};
pub use codec::Codec;
pub use failure::{Failure, FailureKind, NoPlan};
pub use filter_effect::{
    ColumnSkipping, FilterEffect, HiddenKey, Misspelt, Skipping, SkippingOutcome,
};
pub use finished::Plan;
pub use imagined::ImaginedFile;
pub use input_files::{FileFate, InputFiles, InputId};
pub use kept_whole::KeptWhole;
pub use key_groups::KeyGroups;
pub use placement::Placement;
pub use planner::{FileColumns, Planner};
pub use rules::bins::{
    AdaptiveSize, BinClosing, BinId, BinsDecision, BinsFormula, BinsLimit, BinsTrace,
    LEAST_ADAPTIVE_SIZE, SliceId, iceberg_term, row_group_offsets,
};
pub use rules::buckets::BucketsTrace;
pub use rules::combine::{
    Closing, CombineDecision, CombineFormula, CombineLimit, CombineStep, CombineTrace, MaxSize,
    Minimum, Place, Shortfall,
};
pub use rules::cut::hosts::HostShare;
pub use rules::cut::{CutDecision, CutFormula, CutLimit, CutTrace};
pub use rules::hive::{FolderSplits, HiveDecision, HiveTrace, OrcSplit, SplitMethod, StripeSizes};
pub use rules::pack::{PackFormula, PackLimit, PackTrace};
pub use rules::{LimitedBy, ShareLimit, SharePerCore, ShareTerm, Trace};
pub use select::{FolderListing, Inference, Preparation, listing_tasks};
pub use select::{partitions_kept, why_table_is_refused};
pub use stats::Stats;
pub use steps::{Decision, Outcome, Step, Steps};
pub use stripe_source::{FileStripes, StripeRequest, StripeSource};
pub use table_details::{PlainFiles, Selection, TableDetails, TableRules, table_columns};
pub use table_inputs::{ScannedFile, TableInputs};
