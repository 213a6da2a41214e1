//! What is inside the files: the rows that each partition of a plan gets.
//!
//! Parquet, ORC and Avro keep rows in groups, each of which goes whole to one chunk. `Contents` reads each file's
//! groups once and keeps them, a `RowIndex` holds them for one listing, and any plan's rows follow from that with no
//! further reading. Lines are different: they are counted anew for each plan, and only on request.

mod avro;
mod counter;
mod file_format;
mod footer_limit;
mod footers;
mod kept_footer;
mod line_format;
mod lines;
mod listed_file;
mod logged_rows;
mod missing_column;
mod orc;
mod parquet;
mod plan_rows;
mod retry;
mod row_counter;
mod row_groups;
mod row_index;
mod schema;
mod skipping;
mod stripes;
mod thrift;

pub use counter::{Contents, CountMode};
pub use file_format::FileFormat;
pub use footer_limit::BEYOND_THE_LIMIT;
pub use footers::read_file_rows;
pub use lines::FirstAndLast;
pub use missing_column::MissingColumn;
pub use plan_rows::{PlanRows, RowCount, RowsUnknown};
pub use retry::Retry;
pub use row_counter::RowCounter;
pub use row_groups::{FileRows, GroupedFormat, MAX_FOOTER_BYTES, MAX_GROUPS_IN_FOOTER, RowGroup};
pub use row_index::RowIndex;
pub use skipping::{avro_goes_by_suffix, ignores_corrupt_files, merges_schemas};
