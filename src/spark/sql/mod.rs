//! A `where` clause in Spark SQL: its syntax, its casts, its null logic, and what Spark's optimiser makes of it.
//!
//! A [`Clause`] is an [`Expression`] with its text. Bound to the types of some columns, it becomes a [`Predicate`],
//! which the `optimiser` simplifies. That is tested on a folder's [`Value`]s, or held against any other [`Bounds`].

mod bind;
pub mod bounds;
mod calendar;
mod cast;
mod clause;
mod coerce;
mod column;
mod error;
mod expression;
mod function;
mod infer;
mod java_regex;
mod like;
mod lookup;
mod names;
mod numbers;
mod optimiser;
mod predicate;
mod sql_text;
mod syntax;
mod time_pattern;
mod value;
mod value_array;
mod worked_out;
mod zone;

pub use bind::bind;
pub use bounds::Bounds;
pub use calendar::Civil;
pub use cast::{Release, SqlRules, TimeParser, cast, parse_moment};
pub use clause::Clause;
pub use column::Column;
pub use error::{ClauseError, FilterError, Place};
pub use expression::{ColumnName, Comparison, Expression};
pub use function::{Function, Term, function_names, hashed_bytes};
pub use infer::{infer_column, unescape_path_name};
pub use lookup::RowTest;
pub use names::{is_same_name, nearest_name, table_qualifier, with_and_without_alias};
pub use numbers::{floating_text, parse_floating};
pub use optimiser::{
    OnFolders, Optimised, OptimiserRules, TypedColumn, optimise, optimise_for_folders,
    optimise_with_keys,
};
pub use predicate::{Check, Predicate};
pub use syntax::DoubledQuote;
pub use value::{DataType, Decimal, Value, ValueRef, sorted_distinct};
pub use value_array::ValueArray;
pub use worked_out::{reads_clock, worked_out};
pub use zone::parse_time_zone;
