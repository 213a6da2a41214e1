//! `spark-defaults.conf`, as `spark-submit --properties-file` reads it.

use std::path::Path;

use anyhow::{Context, Result};
use java_properties::PropertiesIter;

use super::decode;
use crate::settings::Settings;

pub fn apply(path: &Path, settings: &mut Settings) -> Result<()> {
    let mut read = || -> Result<()> {
        let text = decode::small_text_file(path)?;
        let mut properties = PropertiesIter::new_with_encoding(text.as_bytes(), encoding_rs::UTF_8);
        Ok(properties.read_into(|name, value| {
            settings.set_conf(&name, value.trim(), crate::settings::SetBy::PropertiesFile)
        })?)
    };
    read().with_context(|| format!("the properties file {}", path.display()))
}
