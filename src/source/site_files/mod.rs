//! The site files in `HADOOP_CONF_DIR`, as Spark's driver reads them. Their values can be secrets, so no error quotes one.

mod layers;
mod variables;
mod xml;

use std::path::PathBuf;

use anyhow::Result;

use crate::settings::{HADOOP_PREFIX, Key, Settings, spelled_settings};
use layers::Layers;

/// It comes after `spark.hadoop.` keys, which override the files, `final` or not, and which their variables can name.
pub fn apply(settings: &mut Settings) -> Result<()> {
    let Some(class_path) = std::env::var_os("HADOOP_CONF_DIR") else {
        return Ok(());
    };
    let mut folders: Vec<PathBuf> = std::env::split_paths(&class_path).collect();
    folders.retain(|folder| folder.is_dir());
    let layers = Layers::read(&folders)?;

    let given = settings.clone();
    let look_up = |name: &str| given_text(&given, name).or_else(|| layers.text(name));
    for (name, value) in layers.values() {
        let mut text = variables::replaced(&value.text, look_up);
        match Key::from_hadoop(name) {
            Some(Key::DefaultFileSystem) => text = text.trim().to_owned(),
            // A bad value is shown, and a variable could have brought a secret into it.
            Some(key) if !settings.can_read(key, &text) => text.clone_from(&value.text),
            _ => {}
        }
        settings.set_from_site_file(name, &text, value.file);
    }
    Ok(())
}

/// The value of `spark.hadoop.NAME`.
fn given_text(settings: &Settings, name: &str) -> Option<String> {
    let Some(key) = Key::from_hadoop(name) else {
        let conf_name = format!("{HADOOP_PREFIX}{name}");
        return settings.other_conf().get(&conf_name).cloned();
    };
    let spelled = spelled_settings(settings).find(|spelled| spelled.key == key);
    Some(spelled?.value)
}
