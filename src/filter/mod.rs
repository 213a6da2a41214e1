//! A `where` clause in Spark SQL: its syntax, its casts and its null logic.
//!
//! A [`Clause`] is parsed once. Bound to the types of some columns, it becomes a [`Predicate`], which can be tested on
//! a folder's values or held against a file's statistics.

mod bind;
mod calendar;
mod cast;
mod clause;
mod coerce;
mod constants;
mod error;
mod expression;
mod function;
mod infer;
mod like;
mod numbers;
mod parser;
mod predicate;
mod tokens;
mod value;
mod zone;

pub use bind::{Column, bind};
pub use calendar::Civil;
pub use cast::{SqlRules, cast};
pub use clause::Clause;
pub use coerce::widens_exactly;
pub use constants::Propagation;
pub use error::FilterError;
pub use expression::Comparison;
pub use function::Function;
pub use infer::{infer_column, unescape_path_name};
pub use like::LikePattern;
pub use predicate::{Check, Opaque, Predicate, Term, Test};
pub use value::{DataType, Decimal, Value};
pub use zone::parse_time_zone;
