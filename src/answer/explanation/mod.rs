//! Words for what a plan recorded. Nothing here decides anything.

mod buckets;
mod count;
mod figures;
mod filter;
mod labels;
mod no_effect;
mod preparation;
mod provenance;
mod rows;
mod rules;

pub use buckets::{KEEP_BUCKETS, bucket_of, reads_buckets};
pub use count::{
    cut_note, formula, formula_result, setting_to_change, size_sentence, step, what_to_change,
    why_not_smaller_chunks, why_this_count,
};
pub use figures::{skew, small_share, waves};
pub use filter::{FilterOutcome, why_nothing_is_skipped};
pub use labels::{chunk, folder_state, hosts, short_name, skipped, why_kept_whole};
pub use no_effect::{cannot_change, no_effect, powerless, table_goes_by};
pub use preparation::BeforeScan;
pub use provenance::Provenance;
pub use rows::{Evenness, row_count, row_spread, row_totals, size_spread, why_rows_are_unknown};
pub use rules::{Narrator, bin_name, place_name, source_word};
