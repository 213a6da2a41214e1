//! The settings that change what a `where` clause means.

use jiff::tz::TimeZone;

use super::given::{BadValue, Settings};
use super::key_table::Key;
use crate::spark::sql::{SqlRules, parse_time_zone};

impl Settings {
    pub fn sql_rules(&self) -> Result<SqlRules, BadValue> {
        let is_ansi = match self.set_by(Key::Ansi) {
            Some(_) => self.is_on(Key::Ansi)?,
            None => self.version.behaviour().is_ansi,
        };
        Ok(SqlRules {
            is_ansi,
            is_case_sensitive: self.is_on(Key::CaseSensitive)?,
            time_zone: self.time_zone()?,
        })
    }

    /// Spark's default is the zone of the machine that it runs on, for which this one's stands in.
    fn time_zone(&self) -> Result<TimeZone, BadValue> {
        let Some(name) = self.text(Key::TimeZone) else {
            return Ok(TimeZone::system());
        };
        parse_time_zone(name.trim()).ok_or_else(|| BadValue {
            key: Key::TimeZone,
            text: name.to_owned(),
            expected: "a zone such as UTC, Europe/Oslo, PST or +01:00",
        })
    }
}
