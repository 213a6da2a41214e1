//! Words for what a plan recorded. Nothing here decides anything.

mod buckets;
mod figures;
mod filter;
mod formula;
mod iceberg;
mod labels;
mod no_effect;
mod provenance;
mod rows;
mod steps;
mod what_to_change;
mod why;

pub use buckets::{KEEP_BUCKETS, bucket_in, reads_buckets};
pub use figures::{skew, small_share, waves};
pub use filter::{filter_effect, why_nothing_is_skipped};
pub use formula::{cut_note, formula, formula_result};
pub use iceberg::{bin_name, slice_noun, slice_prefix, source_word};
pub use labels::{chunk, folder_state, short_name, skipped, why_kept_whole};
pub use no_effect::{cannot_change, no_effect, powerless};
pub use provenance::Provenance;
pub use rows::{Evenness, row_count, row_spread, row_totals, size_spread, why_rows_are_unknown};
pub use steps::{hosts, step};
pub use what_to_change::{setting_to_change, what_to_change, why_not_smaller_chunks};
pub use why::why_this_count;
