//! Picks one field out of a line of JSON without parsing the rest, which is most of a log.
//!
//! A quote inside a string is escaped, so `"name":` can only be a key.

use std::sync::OnceLock;

use anyhow::{Context, Result};
use memchr::memmem::Finder;
use serde::Deserialize;

/// The year 9999. Sums of times below this cannot overflow.
const LATEST_MOMENT: i64 = 253_402_300_799_000;

pub struct Field {
    name: &'static str,
    finder: OnceLock<Finder<'static>>,
}

impl Field {
    pub const fn named(name: &'static str) -> Self {
        Self {
            name,
            finder: OnceLock::new(),
        }
    }

    /// All that follows its first occurrence, at any depth.
    pub fn after<'a>(&self, json: &'a [u8]) -> Option<&'a [u8]> {
        let make = || Finder::new(&format!("\"{}\":", self.name)).into_owned();
        let finder = self.finder.get_or_init(make);
        let start = finder.find(json)? + finder.needle().len();
        Some(json[start..].trim_ascii_start())
    }

    pub fn optional<'a, T: Deserialize<'a>>(&self, json: &'a [u8]) -> Result<Option<T>> {
        let Some(rest) = self.after(json) else {
            return Ok(None);
        };
        // The parser's own message could quote a secret.
        let value = first_value(rest);
        let value = value.with_context(|| format!("its \"{}\" is damaged", self.name))?;
        Ok(Some(value))
    }

    pub fn required<'a, T: Deserialize<'a>>(&self, json: &'a [u8]) -> Result<T> {
        let value = self.optional(json)?;
        value.with_context(|| format!("it has no \"{}\"", self.name))
    }

    /// In milliseconds since 1970.
    pub fn moment(&self, json: &[u8]) -> Result<i64> {
        Ok(self.required::<i64>(json)?.clamp(0, LATEST_MOMENT))
    }

    /// 0 where it is missing, or negative for want of a measurement.
    pub fn count(&self, json: &[u8]) -> Result<u64> {
        Ok(self.optional::<i64>(json)?.unwrap_or(0).max(0) as u64)
    }
}

/// The value with which the text starts.
pub fn first_value<'a, T: Deserialize<'a>>(json: &'a [u8]) -> Option<T> {
    T::deserialize(&mut serde_json::Deserializer::from_slice(json)).ok()
}
