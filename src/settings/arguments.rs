//! The settings that were given, spelled so that they can be given again.

use super::given::Settings;
use super::spec::{HADOOP_PREFIX, Home};
use super::table::Key;
use super::version::SparkVersion;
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

/// The arguments of `splitscope plan` that give these settings. Entries that change no plan stay out, since they may
/// be credentials.
pub fn to_arguments(settings: &Settings) -> Vec<String> {
    let mut words = vec![];
    let is_recursive = settings.is_recursive_for_all();
    for Spelled { key, value } in spelled_settings(settings) {
        let is_implied = is_recursive && matches!(key, Key::Recursive | Key::RecursiveLookup);
        if is_implied || settings.is_from_site_file(key) {
            continue;
        }
        let entry = format!("{}={value}", key.full_name());
        match key.spec().home {
            Home::Flag => push_flag(&mut words, key.spec().name, &value),
            Home::Hadoop | Home::Spark => push_flag(&mut words, "--conf", &entry),
            Home::ReadOption => push_flag(&mut words, "--option", &entry),
        }
    }
    for (name, value) in settings.own_other_conf() {
        if is_block_size_for_a_host(name) {
            push_flag(&mut words, "--conf", &format!("{name}={value}"));
        }
    }
    for pool in settings.pools.iter() {
        push_flag(&mut words, "--pool", pool);
    }
    if let Some(clause) = &settings.clause {
        push_flag(&mut words, "--where", clause.text());
    }
    if settings.version != SparkVersion::default() {
        push_flag(&mut words, "--spark-version", settings.version.name());
    }
    if is_recursive {
        words.push("--recursive".to_owned());
    }
    words
}

pub fn is_block_size_for_a_host(conf_name: &str) -> bool {
    let name = conf_name.strip_prefix(HADOOP_PREFIX).unwrap_or_default();
    let file_systems = FileSystem::all().iter();
    file_systems
        .filter_map(|file_system| file_system.block_size_key_for_host?.split_once('*'))
        .any(|(start, end)| name.starts_with(start) && name.ends_with(end))
}

fn push_flag(words: &mut Vec<String>, flag: &str, value: &str) {
    // A value that starts with a dash would be taken for the next flag.
    if value.starts_with('-') {
        words.push(format!("{flag}={value}"));
    } else {
        words.extend([flag.to_owned(), value.to_owned()]);
    }
}
