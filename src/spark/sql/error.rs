//! Why a clause gives no answer.

use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub enum FilterError {
    /// Spark raises an error for this reason.
    SparkFails(String),
    /// Spark raises an error, since the table has no column of this name.
    NoSuchColumn {
        name: String,
        nearest: Option<String>,
    },
    /// Spark can evaluate this, and splitscope cannot. It is named as it would be in "cannot evaluate …".
    Unsupported(String),
    /// Spark chooses files by this part of `_metadata`, and splitscope does not.
    FileMetadata(String),
}

/// The text is not a clause.
#[derive(Clone, Debug, PartialEq)]
pub struct ClauseError {
    pub message: String,
    /// `None` where no one part is at fault.
    pub place: Option<Place>,
}

/// Both count from 1, and the column counts characters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub line: usize,
    pub column: usize,
}

impl ClauseError {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            place: None,
        }
    }
}

impl Place {
    pub fn after(text: &str) -> Self {
        let last_line = text.rsplit('\n').next().unwrap_or_default();
        Self {
            line: text.matches('\n').count() + 1,
            column: last_line.chars().count() + 1,
        }
    }
}

impl fmt::Display for ClauseError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let message = &self.message;
        match self.place {
            None => write!(formatter, "{message}"),
            Some(Place { line: 1, column }) => write!(formatter, "{message} (column {column})"),
            Some(Place { line, column }) => {
                write!(formatter, "{message} (line {line}, column {column})")
            }
        }
    }
}
