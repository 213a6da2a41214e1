//! The functions and operators that splitscope can evaluate. Any other is refused by name where it would matter.
//!
//! `table` has a row for each, `signature` fits a call's arguments to a row, and each family has a file of its own.
//! `typing` makes a `Term` of a value in a clause, which is then evaluated for each row.

mod arithmetic;
mod arrays;
mod call;
mod casts;
mod conditions;
mod dates;
mod hashes;
mod intervals;
mod math;
mod refusals;
mod regexes;
mod signature;
mod strings;
mod table;
mod term;
mod time_text;
mod typing;

use std::fmt;

pub use call::{Call, CallTypes, Compiled};
pub use hashes::hashed_bytes;
use signature::{Gives, Param};
use signature::{check_name, resolve};
pub use term::Term;
use typing::Typing;
pub(super) use typing::{Typed, Typer, is_tuple};

use super::cast::Release;
use super::error::FilterError;
use super::value::{DataType, Value};

type Outcome<T = Value> = Result<T, FilterError>;

/// One row of the table. A name has a row for each set of types that it takes.
pub struct Function {
    /// With spaces between them, unless the row is [internal](Self::is_internal).
    names: &'static str,
    takes: &'static [Param],
    gives: Gives,
    body: Body,
    since: Release,
    /// It stands for syntax, such as `CASE`, and has no name in Spark.
    is_internal: bool,
}

#[derive(Clone, Copy)]
enum Body {
    /// It is null if an argument is, and otherwise gets all their values.
    Strict(fn(&Call) -> Outcome),
    /// It works out only the arguments that it needs, and can make a value of a null.
    Lazy(fn(&Call) -> Outcome),
    /// It gives an array, which only a function of arrays can take.
    Array(fn(&Call) -> Outcome<Option<Vec<Value>>>),
    /// It is another way to write something else.
    Alias(fn(Vec<Typed>, &Typer) -> Typing),
    /// It is another way to write a cast.
    Cast(DataType),
}

impl Function {
    /// The first of its names.
    pub fn name(&self) -> &'static str {
        self.names().next().unwrap_or_default()
    }

    fn names(&self) -> impl Iterator<Item = &'static str> {
        let is_internal = self.is_internal;
        self.names.split(move |c| c == ' ' && !is_internal)
    }

    /// Whether it is null if an argument is.
    fn is_strict(&self) -> bool {
        match self.body {
            Body::Lazy(_) => false,
            Body::Array(_) => self.name() != "array",
            Body::Strict(_) | Body::Alias(_) | Body::Cast(_) => true,
        }
    }

    pub(super) fn evaluate(&self, mut call: Call) -> Outcome {
        let value = match self.body {
            Body::Strict(_) if !call.work_out_arguments()? => Value::Null,
            Body::Strict(body) | Body::Lazy(body) => body(&call)?,
            Body::Array(_) | Body::Alias(_) | Body::Cast(_) => {
                return Err(unsupported(format!(
                    "the whole array that {} gives (take one element, as with [0])",
                    self.name()
                )));
            }
        };
        call.finished(value)
    }
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// Whether a call of this name with no arguments gives the present.
pub(super) fn is_of_the_present(name: &str) -> bool {
    let mut rows = table::PRESENT.iter();
    rows.any(|row| row.names().any(|own| own == name))
}

/// The families by their titles in the manual, each with the names that a clause can call.
pub fn function_names() -> Vec<(&'static str, Vec<&'static str>)> {
    let names_of = |rows: &[Function]| {
        let public = rows.iter().filter(|row| !row.is_internal);
        let mut names: Vec<&str> = public.flat_map(Function::names).collect();
        names.sort_unstable();
        names.dedup();
        names
    };
    Vec::from(table::FAMILIES.map(|(title, rows)| (title, names_of(rows))))
}

fn unsupported(what: impl Into<String>) -> FilterError {
    FilterError::Unsupported(what.into())
}

fn failure(reason: impl Into<String>) -> FilterError {
    FilterError::SparkFails(reason.into())
}

/// The function of this name, with the arguments the other way round.
fn swapped(name: &str, mut arguments: Vec<Typed>, typer: &Typer) -> Typing {
    arguments.reverse();
    typer.apply(name, arguments)
}
