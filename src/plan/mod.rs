//! How Spark cuts files into partitions: a pure function of the files and the settings, with one file for each rule.
//!
//! `planner` picks the files with `select`, and runs one of the rules `text_file`, `combine`, `dataframe` and `iceberg`.
//! A rule works from a `RuleInput` and records what it decides in a `Trace`, which becomes the `Plan`.

mod chunk;
mod codec;
mod combine;
mod cutting;
mod dataframe;
mod failure;
mod file_chunks;
mod filter_effect;
mod finished;
mod formula;
mod iceberg;
mod iceberg_formula;
mod imagined;
mod input_files;
mod input_id;
mod jvm;
mod limited_by;
mod placement;
mod planner;
mod rack_hosts;
mod rule_input;
mod select;
mod split_hosts;
mod stats;
mod step;
mod steps;
mod support;
mod table_inputs;
mod text_file;
mod trace;

pub use chunk::{Chunk, MAX_CHUNKS};
pub use codec::Codec;
pub use cutting::KeptWhole;
pub use failure::{Failure, FailureKind, NoPlan};
pub use filter_effect::{ColumnSkipping, FilterEffect, Skipping, SkippingOutcome};
pub use finished::Plan;
pub use formula::{
    CombineFormula, CutFormula, Formula, MaxSize, Minimum, PackFormula, SharePerCore,
};
pub use iceberg::{iceberg_term, row_group_offsets};
pub use iceberg_formula::{AdaptiveSize, BinFormula, LEAST_ADAPTIVE_SIZE};
pub use imagined::ImaginedFile;
pub use input_files::{FileFate, InputFiles, InputId};
pub use limited_by::LimitedBy;
pub use placement::Placement;
pub use planner::Planner;
pub use split_hosts::HostShare;
pub use stats::Stats;
pub use step::{BinClosing, BinId, Closing, CutRule, Decision, Place, Shortfall, SliceId, Step};
pub use table_inputs::{ScannedFile, TableInputs};
