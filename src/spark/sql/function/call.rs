//! One call of a function for one row: its arguments, by the types that its row in the table gave them.

use std::borrow::Cow;
use std::sync::Arc;

use jiff::tz::TimeZone;

use super::term::Term;
use super::{Body, Outcome, failure, unsupported};
use crate::spark::sql::calendar::Civil;
use crate::spark::sql::cast::{SqlRules, cast};
use crate::spark::sql::error::FilterError;
use crate::spark::sql::java_regex::JavaRegex;
use crate::spark::sql::like::LikePattern;
use crate::spark::sql::time_pattern::TimePattern;
use crate::spark::sql::value::{DataType, Decimal, DecimalSize, Value};
use crate::spark::sql::zone::parse_time_zone;

/// Keeps `repeat`, `replace` and their kin from filling the memory.
const MAX_TEXT_BYTES: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq)]
pub struct CallTypes {
    pub arguments: Vec<DataType>,
    pub result: DataType,
    /// Of a result that is a decimal, where it is known.
    pub size: Option<DecimalSize>,
}

/// The languages in which a string argument can be written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Language {
    Regex,
    Like,
    TimePattern,
    Zone,
}

#[derive(Debug)]
enum Program {
    Regex(JavaRegex),
    Like(LikePattern),
    TimePattern(TimePattern),
    Zone(TimeZone),
}

/// A string that has been read in its [`Language`].
#[derive(Clone, Debug)]
pub struct Compiled {
    text: String,
    program: Arc<Program>,
}

impl PartialEq for Compiled {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Compiled {
    pub(super) fn new(text: &str, language: Language) -> Outcome<Self> {
        let program = match language {
            Language::Regex => Program::Regex(JavaRegex::new(text)?),
            Language::Like => Program::Like(LikePattern::new(text)?),
            Language::TimePattern => Program::TimePattern(TimePattern::new(text)?),
            Language::Zone => Program::Zone(
                parse_time_zone(text)
                    .ok_or_else(|| failure(format!("'{text}' is not a time zone")))?,
            ),
        };
        Ok(Self {
            text: text.to_owned(),
            program: Arc::new(program),
        })
    }

    pub fn text(&self) -> &str {
        &self.text
    }
}

#[derive(Clone)]
pub struct Call<'a> {
    arguments: &'a [Term],
    pub(super) types: &'a CallTypes,
    row: &'a [Value],
    pub(super) rules: &'a SqlRules,
    /// Those of all the arguments, for a strict function. An array has a null in its place.
    pub(super) values: Vec<Value>,
}

impl<'a> Call<'a> {
    pub fn new(
        arguments: &'a [Term],
        types: &'a CallTypes,
        row: &'a [Value],
        rules: &'a SqlRules,
    ) -> Self {
        Self {
            arguments,
            types,
            row,
            rules,
            values: vec![],
        }
    }

    /// False at the first null, after which Spark works out no more.
    pub(super) fn work_out_arguments(&mut self) -> Outcome<bool> {
        for place in 0..self.count() {
            if self.types.arguments[place] == DataType::Other {
                self.values.push(Value::Null);
                continue;
            }
            let value = self.evaluate(place)?;
            if value.is_null() {
                return Ok(false);
            }
            self.values.push(value);
        }
        Ok(true)
    }

    /// Gives a decimal the scale of the result's type, and holds text to its limit.
    pub(super) fn finished(&self, value: Value) -> Outcome {
        match (&value, self.types.size) {
            (Value::Exact(number), Some(size)) => {
                let number = number.with_scale(size.scale);
                number.map(Value::Exact).ok_or_else(too_many_digits)
            }
            (Value::String(text), _) => check_length(text.len()).map(|()| value),
            _ => Ok(value),
        }
    }

    pub(super) fn count(&self) -> usize {
        self.arguments.len()
    }

    pub(super) fn evaluate(&self, place: usize) -> Outcome {
        self.arguments[place].evaluate(self.row, self.rules)
    }

    /// `None` for a null.
    pub(super) fn array(&self, place: usize) -> Outcome<Option<Vec<Value>>> {
        let Term::Call {
            function,
            arguments,
            types,
        } = &self.arguments[place]
        else {
            return self.evaluate(place).map(|_| None);
        };
        let Body::Array(body) = function.body else {
            return Err(self.wrong_type(place));
        };
        let mut call = Self::new(arguments, types, self.row, self.rules);
        if function.is_strict() && !call.work_out_arguments()? {
            return Ok(None);
        }
        body(&call)
    }

    /// Runs a strict function in ANSI mode, and makes null of its own failure, as the `try_` functions do.
    pub(super) fn attempt(&self, body: fn(&Call) -> Outcome) -> Outcome {
        match body(&self.under(&self.rules.with_ansi(true))) {
            Err(FilterError::SparkFails(_)) => Ok(Value::Null),
            outcome => outcome,
        }
    }

    /// Runs a strict function with ANSI mode off, so that bad input gives null, and a bad pattern still fails.
    pub(super) fn leniently(&self, body: fn(&Call) -> Outcome) -> Outcome {
        body(&self.under(&self.rules.with_ansi(false)))
    }

    fn under<'b>(&'b self, rules: &'b SqlRules) -> Call<'b> {
        Call {
            rules,
            ..self.clone()
        }
    }

    /// A table's log can hold a value that is not of its column's type.
    fn wrong_type(&self, place: usize) -> FilterError {
        let wanted = self.types.arguments[place].name();
        unsupported(format!("a function of a value that is not a {wanted}"))
    }

    pub(super) fn text(&self, place: usize) -> Outcome<&str> {
        match &self.values[place] {
            Value::String(text) => Ok(text),
            _ => Err(self.wrong_type(place)),
        }
    }

    pub(super) fn text_or<'b>(&'b self, place: usize, default: &'b str) -> Outcome<&'b str> {
        if place < self.count() {
            self.text(place)
        } else {
            Ok(default)
        }
    }

    pub(super) fn exact(&self, place: usize) -> Outcome<Decimal> {
        match self.values[place] {
            Value::Exact(number) => Ok(number),
            _ => Err(self.wrong_type(place)),
        }
    }

    pub(super) fn integer(&self, place: usize) -> Outcome<i64> {
        let number = self.values[place].as_integer();
        number.ok_or_else(|| self.wrong_type(place))
    }

    pub(super) fn integer_or(&self, place: usize, default: i64) -> Outcome<i64> {
        if place < self.count() {
            self.integer(place)
        } else {
            Ok(default)
        }
    }

    /// Of any number.
    pub(super) fn double(&self, place: usize) -> Outcome<f64> {
        match self.cast(place, DataType::Double)? {
            Value::Double(number) => Ok(number),
            _ => Err(self.wrong_type(place)),
        }
    }

    pub(super) fn cast(&self, place: usize, to: DataType) -> Outcome {
        let from = self.types.arguments[place];
        cast(&self.values[place], from, to, self.rules)
    }

    /// Days since 1970.
    pub(super) fn days(&self, place: usize) -> Outcome<i64> {
        match self.values[place] {
            Value::Date(days) => Ok(days.into()),
            _ => Err(self.wrong_type(place)),
        }
    }

    /// Microseconds since 1970.
    pub(super) fn instant(&self, place: usize) -> Outcome<i64> {
        match self.values[place] {
            Value::Timestamp(instant) => Ok(instant),
            _ => Err(self.wrong_type(place)),
        }
    }

    /// The zone in which a timestamp is read.
    pub(super) fn zone_of(&self, place: usize) -> TimeZone {
        self.rules.zone_of(self.types.arguments[place])
    }

    /// Of a date or a timestamp.
    pub(super) fn civil(&self, place: usize) -> Outcome<Civil> {
        match self.values[place] {
            Value::Date(days) => Ok(Civil::of_day(days)),
            _ => Ok(Civil::of_instant(
                self.instant(place)?,
                &self.zone_of(place),
            )),
        }
    }

    fn program(&self, place: usize, language: Language) -> Outcome<Cow<'_, Compiled>> {
        match &self.arguments[place] {
            Term::Compiled(compiled) => Ok(Cow::Borrowed(compiled)),
            _ => Compiled::new(self.text(place)?, language).map(Cow::Owned),
        }
    }

    pub(super) fn with_regex<T>(
        &self,
        place: usize,
        apply: impl FnOnce(&JavaRegex) -> Outcome<T>,
    ) -> Outcome<T> {
        match &*self.program(place, Language::Regex)?.program {
            Program::Regex(regex) => apply(regex),
            _ => Err(self.wrong_type(place)),
        }
    }

    pub(super) fn with_time_pattern(
        &self,
        place: usize,
        apply: impl FnOnce(&TimePattern) -> Outcome,
    ) -> Outcome {
        if place == self.count() {
            return apply(TimePattern::standard());
        }
        match &*self.program(place, Language::TimePattern)?.program {
            Program::TimePattern(pattern) => apply(pattern),
            _ => Err(self.wrong_type(place)),
        }
    }

    pub(super) fn is_like(&self, text: &str, place: usize) -> Outcome<bool> {
        match &*self.program(place, Language::Like)?.program {
            Program::Like(pattern) => Ok(pattern.matches(text)),
            _ => Err(self.wrong_type(place)),
        }
    }

    /// The zone that a string names.
    pub(super) fn zone(&self, place: usize) -> Outcome<TimeZone> {
        match &*self.program(place, Language::Zone)?.program {
            Program::Zone(zone) => Ok(zone.clone()),
            _ => Err(self.wrong_type(place)),
        }
    }
}

pub(super) fn check_length(bytes: usize) -> Outcome<()> {
    if bytes > MAX_TEXT_BYTES {
        return Err(unsupported("a string of more than 1 MiB"));
    }
    Ok(())
}

pub(super) fn too_many_digits() -> FilterError {
    unsupported("a decimal that needs more than 38 digits (cast it to DOUBLE)")
}
