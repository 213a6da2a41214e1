//! From "what do I get" to "what should I set". Every figure here comes from running the real planner.
//!
//! A `Tuner` plans the same files under changed settings. For advice, `search` tries values along each of a reader's
//! `routes`, `score` says which plan is better, and `rounding` makes the winning values easy to read.
//! Where the rows are known they are what counts, since a task reads whole `row_groups` and not its chunks' bytes.

mod advice;
mod balance;
mod bisect;
mod fastest;
mod figures;
mod goal;
mod out_of_reach;
mod rounding;
mod routes;
mod row_groups;
mod score;
mod scorer;
mod search;
mod snippet;
mod spark_call;
mod spark_options;
mod spark_paths;
mod sweep;
mod tuner;

pub use advice::Advice;
pub use balance::Balance;
pub use fastest::{Fastest, estimates_along};
pub use figures::{Figure, Figures, side_by_side};
pub use goal::Goal;
pub use out_of_reach::LargeFile;
pub use row_groups::LargeGroup;
pub use snippet::Language;
pub use spark_call::SparkCall;
pub use spark_options::{ReadOption, is_parsing_option};
pub use spark_paths::prefix as spark_path_prefix;
pub use sweep::{Point, Sweep, next_change};
pub use tuner::{Change, Tuner};
