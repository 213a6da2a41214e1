//! Everything besides the files that a plan depends on.

mod arguments;
mod cores;
mod effective;
mod given;
mod key;
mod reader;
mod reader_keys;
mod reader_spec;
mod spec;
mod sql_rules;
mod syntax;
mod table;
mod table_properties;
mod typed;
mod version;

pub use arguments::{Spelled, is_block_size_for_a_host, spelled_settings};
pub use cores::{Cores, CoresSource};
pub use effective::{DEFAULT_NODES, Effective};
pub use given::{BadValue, SetBy, Settings};
pub use reader::Reader;
pub use reader_spec::{Call, MaxSizeFrom, ReaderSpec, Records, Rule};
pub use spec::{HADOOP_PREFIX, Home, Spec, Support};
pub use syntax::Unit;
pub use table::Key;
pub use table_properties::{SourcedValue, ValueSource};
pub use typed::{parse_count, parse_size};
pub use version::{Scala, SparkVersion};
