//! Picks the wanted values out of a file's `stats`, which is JSON.
//!
//! It is scanned in place and not parsed: this is most of the time that a large table takes, and a decimal must keep
//! all its digits.

use std::collections::BTreeMap;

use super::actions::Statistics;
use super::schema::Schema;
use crate::listing::table_log::delta::{FileStatistics, JsonStatistics, json_text};

const MAX_DEPTH: usize = 128;

/// The wanted columns, as a tree of their physical names.
#[derive(Default)]
pub struct Wanted {
    /// A column's place among a file's statistics.
    place: Option<usize>,
    fields: BTreeMap<String, Self>,
    /// At the root, how many columns there are.
    count: usize,
    bounds: Bounds,
}

/// Which JSON Spark takes for a column's bounds. Any other counts as missing. Mirrors `JacksonParser.makeConverter`.
#[derive(Clone, Copy, Default)]
enum Bounds {
    Integers,
    Floats,
    #[default]
    Any,
}

impl Bounds {
    fn of_type(name: &str) -> Self {
        match name {
            "byte" | "short" | "integer" | "long" => Self::Integers,
            "float" | "double" => Self::Floats,
            _ => Self::Any,
        }
    }

    fn take(self, json: &str) -> bool {
        match self {
            Self::Integers => json
                .bytes()
                .all(|byte| byte.is_ascii_digit() || byte == b'-'),
            // Only NaN and the infinities are strings.
            Self::Floats => !json.starts_with('"') || !json.contains(|c: char| c.is_ascii_digit()),
            Self::Any => true,
        }
    }
}

/// Which of a column's statistics a part of the log holds.
#[derive(Clone, Copy)]
pub enum Kind {
    Min,
    Max,
    Nulls,
}

impl Kind {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "minValues" => Some(Self::Min),
            "maxValues" => Some(Self::Max),
            "nullCount" => Some(Self::Nulls),
            _ => None,
        }
    }

    pub fn set<'a>(
        self,
        column: &mut JsonStatistics<'a>,
        value: impl Into<std::borrow::Cow<'a, str>>,
    ) {
        match self {
            Self::Min => column.min = value.into(),
            Self::Max => column.max = value.into(),
            Self::Nulls => column.nulls = value.into(),
        }
    }
}

impl Wanted {
    pub fn of(schema: &Schema) -> Self {
        let columns = schema
            .statistics_columns
            .iter()
            .map(|&index| &schema.columns[index]);
        Self::new(columns.map(|column| (&column.physical_path[..], &*column.type_name)))
    }

    /// From each column's physical path and type.
    fn new<'a>(columns: impl IntoIterator<Item = (&'a [String], &'a str)>) -> Self {
        let mut root = Self::default();
        for (place, (path, type_name)) in columns.into_iter().enumerate() {
            root.count += 1;
            let mut node = &mut root;
            for name in path {
                node = node.fields.entry(name.clone()).or_default();
            }
            node.place = Some(place);
            node.bounds = Bounds::of_type(type_name);
        }
        root
    }

    pub fn place_of(&self, path: &[String]) -> Option<usize> {
        path.iter()
            .try_fold(self, |node, name| node.fields.get(name))?
            .place
    }

    pub fn blank<'a>(&self) -> Vec<JsonStatistics<'a>> {
        vec![JsonStatistics::default(); self.count]
    }

    /// What is not JSON counts as no statistics, as in Spark's `from_json`.
    pub fn pick_from(&self, json: &str) -> Statistics {
        self.scan(json).unwrap_or_default()
    }

    fn scan(&self, json: &str) -> Option<Statistics> {
        let mut scanner = Scanner { rest: json };
        let mut rows = None;
        let mut columns = self.blank();
        scanner.take('{')?;
        while scanner.take('}').is_none() {
            let key = scanner.key()?;
            if let Some(kind) = Kind::named(key) {
                scanner.columns(Some(self), kind, &mut columns, 0)?;
            } else if key == "numRecords" {
                rows = scanner
                    .scalar()?
                    .parse::<i64>()
                    .ok()
                    .and_then(|rows| rows.try_into().ok());
                if self.count == 0 {
                    break;
                }
            } else {
                scanner.columns(None, Kind::Nulls, &mut columns, 0)?;
            }
            scanner.take(',');
        }
        Some(Statistics {
            rows,
            columns: FileStatistics::new(&columns),
            are_parsed: false,
        })
    }
}

struct Scanner<'a> {
    rest: &'a str,
}

impl<'a> Scanner<'a> {
    fn take(&mut self, mark: char) -> Option<()> {
        self.rest = self.rest.trim_ascii_start().strip_prefix(mark)?;
        Some(())
    }

    /// A string with its quotes, a number or a word.
    fn scalar(&mut self) -> Option<&'a str> {
        let text = self.rest.trim_ascii_start();
        let bytes = text.as_bytes();
        let mut end = 1;
        if *bytes.first()? == b'"' {
            loop {
                match *bytes.get(end)? {
                    b'"' => break,
                    b'\\' if *bytes.get(end + 1)? >= b' ' => end += 2,
                    ..b' ' => return None,
                    _ => end += 1,
                }
            }
            end += 1;
        } else {
            end = bytes
                .iter()
                .position(|byte| !byte.is_ascii_alphanumeric() && !b"+-.".contains(byte))?;
        }
        let (value, rest) = text.split_at_checked(end)?;
        self.rest = rest;
        (!value.is_empty()).then_some(value)
    }

    /// Without its quotes.
    fn key(&mut self) -> Option<&'a str> {
        let key = self.quoted_key()?;
        key.strip_prefix('"')?.strip_suffix('"')
    }

    fn quoted_key(&mut self) -> Option<&'a str> {
        let key = self.scalar()?;
        self.take(':')?;
        Some(key)
    }

    /// Passes one value, and notes what is wanted of it.
    fn columns(
        &mut self,
        wanted: Option<&Wanted>,
        kind: Kind,
        found: &mut [JsonStatistics<'a>],
        depth: usize,
    ) -> Option<()> {
        if depth > MAX_DEPTH {
            return None;
        }
        if self.take('{').is_some() {
            while self.take('}').is_none() {
                let name = json_text(self.quoted_key()?)?;
                let field = wanted.and_then(|wanted| wanted.fields.get(&*name));
                self.columns(field, kind, found, depth + 1)?;
                self.take(',');
            }
        } else if self.take('[').is_some() {
            while self.take(']').is_none() {
                self.columns(None, kind, found, depth + 1)?;
                self.take(',');
            }
        } else {
            let value = self.scalar()?;
            if let Some(wanted) = wanted
                && let Some(place) = wanted.place
                && wanted.bounds.take(value)
            {
                kind.set(&mut found[place], value);
            }
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_keep_their_digits_and_lose_their_escapes() {
        let price = ["price".to_owned()];
        let nested = ["point".to_owned(), "é\"".to_owned()];
        let wanted = Wanted::new([(&price[..], "decimal(22,2)"), (&nested[..], "string")]);
        let json = r#"{ "other": [1, {"price": 7}], "minValues": {"price": 12345678901234567890.12,
            "point": {"\u00e9\"": "a\t\"}"}}, "nullCount": {"price": 3}, "numRecords": 9 }"#;
        let picked = wanted.pick_from(json);
        assert_eq!(picked.rows, Some(9));
        assert_eq!(
            picked.columns.column(0).min.unwrap(),
            "12345678901234567890.12"
        );
        assert_eq!(picked.columns.column(0).max, None);
        assert_eq!(picked.columns.column(0).nulls, Some(3));
        assert_eq!(picked.columns.column(1).min.unwrap(), "a\t\"}");
        for (end, _) in json.char_indices() {
            assert!(wanted.pick_from(&json[..end]).columns.is_empty(), "{end}");
        }
    }
}
