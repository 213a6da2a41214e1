//! The properties that make an Iceberg table plan, for every reader, as it does under some settings.

use strum::VariantArray;

use crate::spark::settings::{Key, Reader, Settings};

pub struct TableProperty {
    pub name: &'static str,
    pub value: String,
}

/// One for each given setting that a property can stand in for.
pub fn of(reader: Reader, settings: &Settings) -> Vec<TableProperty> {
    let given = |key: Key| {
        settings
            .get(key)
            .or_else(|| settings.get(key.session_key()?))
    };
    let mut properties = vec![];
    for &key in Key::VARIANTS {
        // The option split-size turns the adaptive size off, and the property for the target does not.
        let value = if key == Key::IcebergAdaptive && given(Key::IcebergSplitSize).is_some() {
            Some(0)
        } else {
            given(key)
        };
        if let (Some(name), Some(value)) = (key.spec().table_property, value)
            && reader.uses(key)
        {
            let value = key.spell(value);
            properties.push(TableProperty { name, value });
        }
    }
    properties
}
