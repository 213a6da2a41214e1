//! Which settings the header shows, and the order of the list of all settings.

use strum::VariantArray;

use super::choices::Choices;
use super::scene::Scene;
use crate::spark::files::Listing;
use crate::spark::plan::{Plan, iceberg_term};
use crate::spark::settings::{Key, Reader, Settings, SourcedValue, Support, Unit};

/// The settings that can change the answer, and the selected one in any case.
pub fn header_keys(choices: &Choices, scene: Option<&Scene>, selected: Key) -> Vec<Key> {
    let mut keys = candidates(choices.reader, &choices.settings);
    // Until the chosen reader is planned, nothing is known of what matters to it.
    if let Some(scene) = scene
        && scene.choices.reader == choices.reader
    {
        keys.extend(key_that_mends_failure(scene));
        keys.retain(|&key| key == selected || matters(scene, key));
    }
    keys.push(selected);
    without_repeats(keys)
}

/// The settings that the header may show for a reader, the most useful first.
pub fn candidates(reader: Reader, settings: &Settings) -> Vec<Key> {
    let mut keys = reader.formula_keys().to_vec();
    keys.push(Key::Cores);
    keys.extend(reader.whole_file_key());
    keys.extend([
        reader.recursion_key(),
        Key::Nodes,
        Key::Racks,
        Key::Replication,
    ]);
    for key in settings.given_keys() {
        // The header sums up the executors as a number of cores.
        let is_plain_number = key.spec().unit != Unit::Text && !key.describes_cluster();
        if (is_plain_number && reader.uses(key)) || settings.bad_value(key).is_some() {
            keys.push(key);
        }
    }
    keys
}

fn key_that_mends_failure(scene: &Scene) -> Option<Key> {
    scene.result().no_plan()?.failure()?.key
}

fn matters(scene: &Scene, key: Key) -> bool {
    let settings = &scene.choices.settings;
    let listing = &scene.tree().listing;
    let describes_simulation = matches!(key, Key::Nodes | Key::Racks | Key::Replication);
    if describes_simulation && settings.on(listing).cluster().is_none() {
        return false;
    }
    // An RDD reader notes the subfolders that it passes by. Hidden ones stay out with or without recursion.
    let met_no_subfolder = scene
        .plan()
        .is_some_and(|plan| plan.inputs.subfolders.is_empty());
    if key == Key::Recursive && met_no_subfolder && settings.set_by(key).is_none() {
        return false;
    }
    settings.bad_value(key).is_some() || !scene.is_unaffected_by(key)
}

/// The terms of the reader's formula, the other settings that it uses, and then those of other readers.
pub fn all_keys(reader: Reader, settings: &Settings) -> Vec<Key> {
    let mut keys = Key::VARIANTS.to_vec();
    keys.retain(|&key| key.spec().support == Support::Modelled || settings.set_by(key).is_some());
    keys.sort_by_key(|&key| !reader.uses(key));
    without_repeats([reader.formula_keys(), &keys].concat())
}

fn without_repeats(keys: Vec<Key>) -> Vec<Key> {
    let mut distinct = vec![];
    for key in keys {
        if !distinct.contains(&key) {
            distinct.push(key);
        }
    }
    distinct
}

/// The value in force of a setting that the plan's table can set too.
pub fn table_term(settings: &Settings, plan: Option<&Plan>, key: Key) -> Option<SourcedValue> {
    iceberg_term(&plan?.inputs, settings, key)
}

/// The value in force, or a dash where there is none.
pub fn value_text(settings: &Settings, listing: &Listing, plan: Option<&Plan>, key: Key) -> String {
    if let Some(term) = table_term(settings, plan, key) {
        return key.show(term.value);
    }
    if settings.bad_value(key).is_some() {
        return "invalid".to_owned();
    }
    if let Some(text) = settings.text(key) {
        return text.to_owned();
    }
    match settings.on(listing).value(key) {
        Some(value) => key.show(value),
        None => "–".to_owned(),
    }
}
