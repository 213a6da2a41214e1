//! Partition values and the bounds of columns. They are kept as text, which is compact and loses nothing in JSON.

use std::cmp::Ordering;
use std::fmt::{Display, Write};

/// How values of a type are written and ordered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ValueKind {
    /// Also a boolean as 0 or 1, a date in days, a timestamp in microseconds, and a decimal without its point.
    Integer,
    Float,
    /// Also bytes, in hexadecimal.
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Datum<'a> {
    Integer(i128),
    Float(f64),
    Text(&'a str),
}

impl ValueKind {
    pub fn parse(self, text: &str) -> Option<Datum<'_>> {
        match self {
            Self::Integer => text.parse().ok().map(Datum::Integer),
            Self::Float => text.parse().ok().map(Datum::Float),
            Self::Text => Some(Datum::Text(text)),
        }
    }
}

impl Datum<'_> {
    /// `None` if they are of different kinds. Mirrors `Comparators.forType`, to which -0.0 is below 0.0.
    pub fn compare(self, other: Datum) -> Option<Ordering> {
        match (self, other) {
            (Self::Integer(one), Datum::Integer(other)) => Some(one.cmp(&other)),
            (Self::Float(one), Datum::Float(other)) => Some(one.total_cmp(&other)),
            (Self::Text(one), Datum::Text(other)) => Some(one.cmp(other)),
            _ => None,
        }
    }
}

/// A value or none for each entry of a manifest, all in one string.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Values {
    text: String,
    /// Where each value ends in `text`.
    ends: Vec<u32>,
    /// Empty text is a value too.
    is_present: Vec<bool>,
}

impl Values {
    /// An entry past the end has none.
    pub fn get(&self, entry: usize) -> Option<&str> {
        if !*self.is_present.get(entry)? {
            return None;
        }
        let start = entry.checked_sub(1).map_or(0, |before| self.ends[before]);
        self.text.get(start as usize..self.ends[entry] as usize)
    }

    /// Up to the last entry that has one.
    pub fn iter(&self) -> impl Iterator<Item = Option<&str>> {
        (0..self.ends.len()).map(|entry| self.get(entry))
    }

    /// Entries are set in rising order. One that is set again keeps its first value.
    pub fn set(&mut self, entry: usize, value: impl Display) {
        if entry < self.ends.len() {
            return;
        }
        self.ends.resize(entry, self.text.len() as u32);
        self.is_present.resize(entry, false);
        write!(self.text, "{value}").expect("a string takes any text");
        self.ends.push(self.text.len() as u32);
        self.is_present.push(true);
    }

    pub fn shrink_to_fit(&mut self) {
        self.text.shrink_to_fit();
        self.ends.shrink_to_fit();
        self.is_present.shrink_to_fit();
    }
}
