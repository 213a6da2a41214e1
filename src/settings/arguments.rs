//! The settings that were given, spelled so that they can be given again.

use super::given::Settings;
use super::spec::HADOOP_PREFIX;
use super::table::Key;
use crate::listing::FileSystem;

pub struct Spelled {
    pub key: Key,
    pub value: String,
}

/// Each setting of the table that was given and that this release has.
pub fn spelled_settings(settings: &Settings) -> impl Iterator<Item = Spelled> {
    settings.given_keys().filter_map(|key| {
        let value = if let Some(number) = settings.get(key) {
            key.spell(number)
        } else if let Some(text) = settings.text(key) {
            text.to_owned()
        } else {
            settings.bad_value(key)?.text.clone()
        };
        Some(Spelled { key, value })
    })
}

pub fn is_block_size_for_a_host(conf_name: &str) -> bool {
    let name = conf_name.strip_prefix(HADOOP_PREFIX).unwrap_or_default();
    let file_systems = FileSystem::all().iter();
    file_systems
        .filter_map(|file_system| file_system.block_size_key_for_host?.split_once('*'))
        .any(|(start, end)| name.starts_with(start) && name.ends_with(end))
}
