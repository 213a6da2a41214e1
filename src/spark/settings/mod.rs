//! Everything besides the files that a plan depends on.

mod catalog_reader;
mod clause_clock;
mod cores;
mod effective;
mod given;
mod key;
mod key_spec;
mod key_table;
mod moment;
mod reader;
mod reader_keys;
mod reader_spec;
mod sql_rules;
mod syntax;
mod table_properties;
mod typed;
mod version;
mod write_keys;

pub use catalog_reader::Conversion;
pub use cores::{Cores, CoresSource};
pub use effective::{DEFAULT_NODES, Effective, is_block_size_for_a_host};
pub use given::{BadValue, SetBy, Settings, Spelled, spelled_settings};
pub use key_spec::{HADOOP_PREFIX, Home, KeySpec, Support};
pub use key_table::Key;
pub use moment::Moment;
pub use reader::{Reader, RegisteredReader};
pub use reader_spec::{Call, MaxSizeFrom, ReaderSpec, Records, Rule};
pub use syntax::Unit;
pub use table_properties::{SourcedValue, ValueSource};
pub use typed::{parse_count, parse_size};
pub use version::{Scala, SparkVersion};
pub use write_keys::{WriteKey, WriteKeys};
