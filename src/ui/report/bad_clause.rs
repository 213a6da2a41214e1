//! A `--where` that cannot be read: the place at fault, for people and as JSON.

use std::fmt;
use std::io::{self, Write};

use serde_json::json;
use unicode_width::UnicodeWidthStr;

use super::json_line::write_line;
use crate::spark::sql::ClauseError;
use crate::support::output::without_secrets;
use crate::support::text::printable;

/// How many characters are shown on each side of the place.
const CONTEXT: usize = 36;

#[derive(Debug)]
pub struct BadClause {
    /// As it was given.
    pub text: String,
    pub error: ClauseError,
}

impl BadClause {
    /// The clause around the place, and under it a line with a caret.
    pub fn pointer(&self) -> Option<[String; 2]> {
        let place = self.error.place?;
        let line = self.text.lines().nth(place.line - 1)?;
        // A part of a secret would not be recognised and taken out.
        if without_secrets(line) != line {
            return None;
        }
        let characters: Vec<char> = line.replace('\t', " ").chars().collect();
        let at = (place.column - 1).min(characters.len());
        let start = at.saturating_sub(CONTEXT);
        let end = (at + CONTEXT).min(characters.len());
        let shown = |part: &[char]| printable(&String::from_iter(part)).into_owned();
        let ellipsis = |is_cut| if is_cut { "…" } else { "" };
        let before = format!("  {}{}", ellipsis(start > 0), shown(&characters[start..at]));
        let after = shown(&characters[at..end]) + ellipsis(end < characters.len());
        let caret = " ".repeat(before.width()) + "^";
        Some([before + &after, caret])
    }

    pub fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        let place = self.error.place;
        let error = json!({
            "kind": "bad_clause",
            "message": self.error.message,
            "line": place.map(|place| place.line),
            "column": place.map(|place| place.column),
        });
        write_line(out, &json!({ "where": self.text, "error": error }))
    }
}

impl fmt::Display for BadClause {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "--where: {}", self.error)
    }
}

impl std::error::Error for BadClause {}
