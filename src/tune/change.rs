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
        let mut changed = settings.clone();
        for change in changes {
            changed.set(change.key, Some(change.value));
        }
        changed
    }
}
