//! The errors that every stage of reading a clause can give.

use sqlparser::tokenizer::Location;

use crate::spark::sql::error::{ClauseError, Place};

/// Keeps a clause from exhausting the stack wherever its tree is walked. A chain of `AND`s or `OR`s is one level.
pub const MAX_DEPTH: usize = 100;

pub fn too_deep() -> ClauseError {
    ClauseError::new(format!(
        "it nests more than {MAX_DEPTH} levels deep, which is the limit"
    ))
}

/// `sqlparser` gives line 0 where it knows no place.
pub fn error_at(location: Location, message: impl Into<String>) -> ClauseError {
    let place = Place {
        line: location.line as usize,
        column: location.column as usize,
    };
    ClauseError {
        message: message.into(),
        place: (place.line > 0).then_some(place),
    }
}
