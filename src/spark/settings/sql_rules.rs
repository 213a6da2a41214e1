//! The settings that change what a `where` clause means.

use jiff::tz::TimeZone;

use super::given::{BadValue, Settings};
use super::key_table::Key;
use super::version::SparkVersion;
use crate::spark::sql::{
    DataType, DoubledQuote, OptimiserRules, SqlRules, TimeParser, parse_time_zone,
};

impl SparkVersion {
    pub fn optimiser_rules(self, sql: &SqlRules) -> OptimiserRules<'_> {
        OptimiserRules {
            sql,
            propagates_to_all_comparisons: self.behaviour().propagates_to_all_comparisons,
            drops_zeros_and_ones: self >= Self::V4_0,
            knows_range_of_rand: self >= Self::V3_4,
            sees_nulls_through_invoked_functions: self >= Self::V4_0,
            unwraps_casts_to_date: self >= Self::V3_5,
            unwraps_casts_to_timestamp: self >= Self::V4_0,
        }
    }
}

impl Settings {
    pub fn sql_rules(&self) -> Result<SqlRules, BadValue> {
        let is_ansi = match self.set_by(Key::Ansi) {
            Some(_) => self.is_on(Key::Ansi)?,
            None => self.version.behaviour().is_ansi,
        };
        let time_zone = self.time_zone()?;
        let timestamp_type = self.text(Key::TimestampType).unwrap_or_default();
        let prefers_ntz = timestamp_type.trim().eq_ignore_ascii_case("TIMESTAMP_NTZ");
        Ok(SqlRules {
            is_ansi,
            is_case_sensitive: self.is_on(Key::CaseSensitive)?,
            now: self.now.instant(&time_zone),
            time_zone,
            release: self.version.release(),
            time_parser: self.time_parser()?,
            doubled_quote: self.doubled_quote()?,
            timestamp_type: if prefers_ntz {
                DataType::TimestampNtz
            } else {
                DataType::Timestamp
            },
        })
    }

    /// The release that made `''` a quote also brought the switch that undoes it.
    fn doubled_quote(&self) -> Result<DoubledQuote, BadValue> {
        let key = Key::ConsecutiveStrings;
        Ok(if self.release_has(key) && !self.is_on(key)? {
            DoubledQuote::IsOneQuote
        } else {
            DoubledQuote::IsNothing
        })
    }

    fn time_parser(&self) -> Result<TimeParser, BadValue> {
        let Some(name) = self.text(Key::TimeParser) else {
            let fails = self.version.behaviour().fails_on_legacy_dates;
            return Ok(if fails {
                TimeParser::Exception
            } else {
                TimeParser::Corrected
            });
        };
        name.trim().parse().map_err(|_| BadValue {
            key: Key::TimeParser,
            text: name.to_owned(),
            expected: "EXCEPTION, CORRECTED or LEGACY",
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
