//! Reads what the user gave, in the settings or the environment. An empty value counts as none.

use crate::settings::{HADOOP_PREFIX, Settings};

pub fn variable(name: &str) -> Option<String> {
    trimmed(&std::env::var(name).ok()?)
}

/// `name` is as Hadoop knows it, such as `fs.s3a.endpoint`.
pub fn hadoop_key(settings: &Settings, name: &str) -> Option<String> {
    let name = format!("{HADOOP_PREFIX}{name}");
    trimmed(settings.other_conf().get(&name)?)
}

fn trimmed(value: &str) -> Option<String> {
    let value = value.trim();
    (!value.is_empty()).then(|| value.to_owned())
}
