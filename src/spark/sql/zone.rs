//! Time zones by the ids that Spark takes.
//!
//! Mirrors `SparkDateTimeUtils.getZoneId`, which calls Java's `ZoneId.of` with `ZoneId.SHORT_IDS`.

use std::sync::LazyLock;

use jiff::tz::{Offset, TimeZone, TimeZoneDatabase};
use regex::Regex;

/// Some are not what they seem: `BST` is Bangladesh's, and `EST` has no summer time.
const SHORT_IDS: [(&str, &str); 28] = [
    ("ACT", "Australia/Darwin"),
    ("AET", "Australia/Sydney"),
    ("AGT", "America/Argentina/Buenos_Aires"),
    ("ART", "Africa/Cairo"),
    ("AST", "America/Anchorage"),
    ("BET", "America/Sao_Paulo"),
    ("BST", "Asia/Dhaka"),
    ("CAT", "Africa/Harare"),
    ("CNT", "America/St_Johns"),
    ("CST", "America/Chicago"),
    ("CTT", "Asia/Shanghai"),
    ("EAT", "Africa/Addis_Ababa"),
    ("ECT", "Europe/Paris"),
    ("EST", "-05:00"),
    ("HST", "-10:00"),
    ("IET", "America/Indiana/Indianapolis"),
    ("IST", "Asia/Kolkata"),
    ("JST", "Asia/Tokyo"),
    ("MIT", "Pacific/Apia"),
    ("MST", "-07:00"),
    ("NET", "Asia/Yerevan"),
    ("NST", "Pacific/Auckland"),
    ("PLT", "Asia/Karachi"),
    ("PNT", "America/Phoenix"),
    ("PRT", "America/Puerto_Rico"),
    ("PST", "America/Los_Angeles"),
    ("SST", "Pacific/Guadalcanal"),
    ("VST", "Asia/Ho_Chi_Minh"),
];
/// Java still has these, after `SystemV/`. Each is also a zone in POSIX's syntax.
const SYSTEM_V: [&str; 13] = [
    "AST4", "AST4ADT", "CST6", "CST6CDT", "EST5", "EST5EDT", "HST10", "MST7", "MST7MDT", "PST8",
    "PST8PDT", "YST9", "YST9YDT",
];
/// The tz database has these, and Java leaves them out.
const NOT_IN_JAVA: [&str; 3] = ["Etc/Unknown", "Factory", "ROC"];
const MAX_OFFSET_SECONDS: i32 = 18 * 3_600;

/// Hours, minutes and seconds, with colons or without. Spark pads a lone digit of the hour, or of the minutes at the end.
static OFFSET: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x-u) ^ (?:UTC|GMT|UT)? ([+-]) (?:
          (\d\d?) (?: :([0-5]?\d) | :([0-5]\d) :([0-5]\d) )?
        | (\d\d) ([0-5]\d) ([0-5]\d)?
    ) $";
    Regex::new(pattern).expect("the pattern is valid")
});

/// A region such as `Europe/Oslo`, a short id such as `PST`, or an offset such as `+05:30` or `UTC+8`.
pub fn parse_time_zone(id: &str) -> Option<TimeZone> {
    if matches!(id, "Z" | "UT" | "UTC" | "GMT") {
        return Some(TimeZone::UTC);
    }
    let short = SHORT_IDS.iter().find(|(short, _)| *short == id);
    let id = short.map_or(id, |(_, full)| full);
    fixed_offset(id).or_else(|| region(id))
}

fn fixed_offset(id: &str) -> Option<TimeZone> {
    let captures = OFFSET.captures(id)?;
    let mut parts = captures.iter().skip(1).flatten();
    let sign = if parts.next()?.as_str() == "-" { -1 } else { 1 };
    let mut seconds = 0;
    for (digits, unit) in parts.zip([3_600, 60, 1]) {
        seconds += digits.as_str().parse::<i32>().ok()? * unit;
    }
    let offset = Offset::from_seconds(sign * seconds).ok()?;
    (seconds <= MAX_OFFSET_SECONDS).then(|| TimeZone::fixed(offset))
}

fn region(id: &str) -> Option<TimeZone> {
    if let Some(name) = id.strip_prefix("SystemV/")
        && SYSTEM_V.contains(&name)
    {
        // Summer time runs from the last Sunday of April to that of October.
        let summer = if name.ends_with("DT") {
            ",M4.5.0,M10.5.0"
        } else {
            ""
        };
        return TimeZone::posix(&format!("{name}{summer}")).ok();
    }
    // Java brings its own zones too, and a slim system lacks some, such as `US/Pacific`.
    let zone = TimeZoneDatabase::bundled().get(id).ok()?;
    // Letter case matters to Java, and not to `jiff`.
    (zone.iana_name() == Some(id) && !NOT_IN_JAVA.contains(&id)).then_some(zone)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_short_and_system_v_id_is_a_zone() {
        let system_v = SYSTEM_V.map(|name| format!("SystemV/{name}"));
        let short = SHORT_IDS.map(|(id, _)| id.to_owned());
        for id in short.iter().chain(&system_v) {
            assert!(parse_time_zone(id).is_some(), "{id}");
        }
    }
}
