//! A new value for one setting.

use crate::settings::{Key, Settings};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Change {
    pub key: Key,
    pub value: i64,
}

impl Change {
    pub fn new(key: Key, value: i64) -> Self {
        Self { key, value }
    }

    pub fn apply_all(changes: &[Self], settings: &Settings) -> Settings {
        let mut result = settings.clone();
        for change in changes {
            result.set(change.key, Some(change.value));
        }
        result
    }
}
