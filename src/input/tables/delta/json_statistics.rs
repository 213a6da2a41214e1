//! Picks the wanted values out of a file's `stats`, which is JSON.
//!
//! It is scanned in place and not parsed: this is most of the time that a large table takes, and a decimal must keep
//! all its digits.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use foldhash::fast::RandomState;
use rayon::prelude::*;

use super::actions::Statistics;
use super::model::{Statistic, StatisticsBatch};
use super::schema::Schema;
use crate::spark::sql::{DataType, Value};

const MAX_DEPTH: usize = 128;
/// Few enough to share the work among threads, and to free the statistics of files that are removed.
pub const FILES_IN_BATCH: usize = 1024;

/// The bytes of a number, or of a word such as `null`.
static IS_IN_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte <= b'z' {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.');
        byte += 1;
    }
    table
};

/// The columns whose statistics are read.
#[derive(Default, PartialEq)]
pub struct Wanted {
    root: Node,
    /// By their places among a file's statistics.
    types: Arc<[DataType]>,
}

/// In a tree of the columns' physical names.
#[derive(Default, PartialEq)]
struct Node {
    place: Option<usize>,
    fields: HashMap<String, Self, RandomState>,
}

/// One value of a wanted column, as JSON.
struct Found<'a> {
    place: usize,
    statistic: Statistic,
    json: &'a str,
}

impl Wanted {
    pub fn of(schema: &Schema) -> Self {
        Self::new(&schema.statistics_paths_and_types())
    }

    /// From each column's physical path and type.
    fn new(columns: &[(&[String], DataType)]) -> Self {
        let mut root = Node::default();
        for (place, (path, _)) in columns.iter().enumerate() {
            let mut node = &mut root;
            for name in *path {
                node = node.fields.entry(name.clone()).or_default();
            }
            node.place = Some(place);
        }
        let types = columns.iter().map(|&(_, data_type)| data_type).collect();
        Self { root, types }
    }

    pub fn place_of(&self, path: &[String]) -> Option<usize> {
        path.iter()
            .try_fold(&self.root, |node, name| node.fields.get(name))?
            .place
    }

    pub fn new_batch(&self, files: usize) -> StatisticsBatch {
        StatisticsBatch::new(self.types.clone(), files)
    }

    /// From each file's `stats`. What is not JSON counts as no statistics, as in Spark's `from_json`.
    pub fn read(&self, texts: &[Option<&str>]) -> Vec<Statistics> {
        let batches = texts.par_chunks(FILES_IN_BATCH);
        batches
            .flat_map_iter(|texts| self.read_batch(texts))
            .collect()
    }

    fn read_batch(&self, texts: &[Option<&str>]) -> Vec<Statistics> {
        let mut batch = self.new_batch(texts.len());
        let mut row_counts = vec![None; texts.len()];
        let mut found = vec![];
        for (file, text) in texts.iter().enumerate() {
            found.clear();
            let mut rows = None;
            if text
                .and_then(|text| self.scan(text, &mut rows, &mut found))
                .is_none()
            {
                continue;
            }
            row_counts[file] = rows;
            for value in &found {
                if is_taken(value, self.types[value.place]) {
                    let text = json_text(value.json);
                    let text = text.as_deref().map_or(Value::Null, Value::String);
                    batch.set(file, value.place, value.statistic, text);
                }
            }
        }
        let statistics = |(rows, columns)| Statistics {
            rows,
            columns,
            are_parsed: false,
        };
        row_counts
            .into_iter()
            .zip(batch.finish())
            .map(statistics)
            .collect()
    }

    /// `None` if it is not JSON.
    fn scan<'a>(
        &self,
        json: &'a str,
        rows: &mut Option<u64>,
        found: &mut Vec<Found<'a>>,
    ) -> Option<()> {
        let mut scanner = Scanner { json, place: 0 };
        scanner.take(b'{')?;
        while scanner.take(b'}').is_none() {
            let key = scanner.key()?;
            if let Some(statistic) = Statistic::named(key) {
                scanner.columns(Some((&self.root, statistic)), found, 0)?;
            } else if key == "numRecords" {
                let count = scanner.scalar()?.parse::<i64>().ok();
                *rows = count.and_then(|count| count.try_into().ok());
                if self.types.is_empty() {
                    break;
                }
            } else {
                scanner.columns(None, found, 0)?;
            }
            scanner.take(b',');
        }
        Some(())
    }
}

/// Whether Spark takes such JSON for the column. Any other counts as missing. Mirrors `JacksonParser.makeConverter`.
fn is_taken(found: &Found, data_type: DataType) -> bool {
    let json = found.json;
    match (found.statistic, data_type) {
        (Statistic::Nulls, _) | (_, DataType::Integer { .. }) => json
            .bytes()
            .all(|byte| byte.is_ascii_digit() || byte == b'-'),
        // Only NaN and the infinities are strings.
        (_, DataType::Float | DataType::Double) => {
            !json.starts_with('"') || !json.contains(|c: char| c.is_ascii_digit())
        }
        _ => true,
    }
}

/// The text of a JSON string or number. A number stays text, since a decimal can have more digits than a double.
fn json_text(value: &str) -> Option<Cow<'_, str>> {
    // These are short, and a search costs more to set up than a look at each byte.
    let has_escapes = || value.bytes().any(|byte| byte == b'\\');
    match value.strip_prefix('"') {
        Some(_) if has_escapes() => serde_json::from_str(value).ok().map(Cow::Owned),
        Some(rest) => rest.strip_suffix('"').map(Cow::Borrowed),
        None if value == "null" => None,
        None => Some(value.into()),
    }
}

struct Scanner<'a> {
    json: &'a str,
    /// Of the next byte.
    place: usize,
}

impl<'a> Scanner<'a> {
    /// The next byte that is no space.
    fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.json.as_bytes().get(self.place)? {
                b' ' | b'\t' | b'\n' | b'\r' => self.place += 1,
                byte => return Some(byte),
            }
        }
    }

    fn take(&mut self, mark: u8) -> Option<()> {
        (self.peek()? == mark).then(|| self.place += 1)
    }

    /// A string with its quotes, a number or a word.
    #[inline]
    fn scalar(&mut self) -> Option<&'a str> {
        let is_string = self.peek()? == b'"';
        let bytes = self.json.as_bytes();
        let start = self.place;
        let mut end = start;
        if is_string {
            end += 1;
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
            while IS_IN_WORD[usize::from(*bytes.get(end)?)] {
                end += 1;
            }
        }
        self.place = end;
        self.json.get(start..end).filter(|value| !value.is_empty())
    }

    /// Without its quotes.
    fn key(&mut self) -> Option<&'a str> {
        let key = self.quoted_key()?;
        key.strip_prefix('"')?.strip_suffix('"')
    }

    fn quoted_key(&mut self) -> Option<&'a str> {
        let key = self.scalar()?;
        self.take(b':')?;
        Some(key)
    }

    /// Passes one value, and notes what is wanted of it.
    fn columns(
        &mut self,
        wanted: Option<(&Node, Statistic)>,
        found: &mut Vec<Found<'a>>,
        depth: usize,
    ) -> Option<()> {
        if depth > MAX_DEPTH {
            return None;
        }
        if self.take(b'{').is_some() {
            while self.take(b'}').is_none() {
                let key = self.quoted_key()?;
                let mut field = None;
                if let Some((node, statistic)) = wanted {
                    let inner = node.fields.get(&*json_text(key)?);
                    field = inner.map(|inner| (inner, statistic));
                }
                // Nearly every value is a scalar that nobody wants, which is not worth a call.
                if field.is_none() && !matches!(self.peek()?, b'{' | b'[') {
                    self.scalar()?;
                } else {
                    self.columns(field, found, depth + 1)?;
                }
                self.take(b',');
            }
        } else if self.take(b'[').is_some() {
            while self.take(b']').is_none() {
                self.columns(None, found, depth + 1)?;
                self.take(b',');
            }
        } else {
            let json = self.scalar()?;
            if let Some((node, statistic)) = wanted
                && let Some(place) = node.place
            {
                found.push(Found {
                    place,
                    statistic,
                    json,
                });
            }
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spark::sql::Decimal;

    #[test]
    fn values_keep_their_digits_and_lose_their_escapes() {
        let price = ["price".to_owned()];
        let nested = ["point".to_owned(), "é\"".to_owned()];
        let wanted = Wanted::new(&[(&price, DataType::Decimal), (&nested, DataType::String)]);
        let json = r#"{ "other": [1, {"price": 7}], "minValues": {"price": 12345678901234567890.12,
            "point": {"\u00e9\"": "a\t\"}"}}, "nullCount": {"price": 3}, "numRecords": 9 }"#;
        let picked = wanted.read(&[Some(json)]).remove(0);
        assert_eq!(picked.rows, Some(9));
        assert_eq!(
            picked.columns.column(0).min,
            Value::Exact(Decimal {
                digits: 1_234_567_890_123_456_789_012,
                scale: 2
            })
        );
        assert_eq!(picked.columns.column(0).max, Value::Null);
        assert_eq!(picked.columns.column(0).nulls, Some(3));
        assert_eq!(picked.columns.column(1).min, Value::String("a\t\"}"));
        for (end, _) in json.char_indices() {
            assert!(
                wanted.read(&[Some(&json[..end])])[0].columns.is_empty(),
                "{end}"
            );
        }
    }
}
