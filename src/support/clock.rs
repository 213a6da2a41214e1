//! The time, in the listing's unit.

use std::time::{SystemTime, UNIX_EPOCH};

/// Seconds since 1970.
pub fn now() -> u32 {
    seconds_of(SystemTime::now())
}

pub fn seconds_of(time: SystemTime) -> u32 {
    time.duration_since(UNIX_EPOCH)
        .map_or(0, |since| since.as_secs().try_into().unwrap_or(u32::MAX))
}
