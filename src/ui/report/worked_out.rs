//! What a `where` clause came to, in text and in JSON.

use serde::Serialize;

use crate::spark::settings::Settings;
use crate::spark::sql::Civil;

/// In text. JSON has the whole clause.
const MOST_CHARACTERS: usize = 300;

#[derive(Serialize)]
pub struct WorkedOut {
    #[serde(skip_serializing_if = "Option::is_none")]
    where_comes_to: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    now: Option<String>,
}

impl WorkedOut {
    pub fn of(settings: &Settings) -> Self {
        Self {
            where_comes_to: settings.clause_comes_to(),
            now: settings.clock_of_clause().map(Civil::timestamp_text),
        }
    }

    /// `None` for a clause with nothing to work out.
    pub fn sentence(&self) -> Option<String> {
        Some(match (self.short_clause(), &self.now) {
            (Some(clause), Some(now)) => format!("At {now} the filter comes to: {clause}"),
            (Some(clause), None) => format!("The filter comes to: {clause}"),
            (None, now) => format!("The filter is worked out at {}.", now.as_ref()?),
        })
    }

    pub fn short_clause(&self) -> Option<String> {
        let clause = self.where_comes_to.as_ref()?;
        Some(match clause.char_indices().nth(MOST_CHARACTERS) {
            Some((end, _)) => format!("{}…", &clause[..end]),
            None => clause.clone(),
        })
    }
}
