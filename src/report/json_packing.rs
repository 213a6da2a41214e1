//! The settings of Iceberg's rule, each with who set it, as the JSON document has them.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::explain::source_word;
use crate::plan::{Plan, Trace};

#[derive(Serialize)]
pub(super) struct PackingJson {
    /// What a bin has room for.
    split_size: u64,
    /// Whether the adaptive size replaced the target.
    adapted: bool,
    /// By the name of the table's property.
    settings: BTreeMap<&'static str, SettingJson>,
}

#[derive(Serialize)]
struct SettingJson {
    /// As Iceberg takes it.
    value: String,
    set_by: &'static str,
}

impl PackingJson {
    /// `None` unless the reader is Iceberg's.
    pub fn of(plan: &Plan) -> Option<Self> {
        let Trace::Bins(trace) = &plan.trace else {
            return None;
        };
        let bins = &trace.formula;
        let mut settings = BTreeMap::new();
        for (key, term) in bins.terms() {
            let setting = SettingJson {
                value: key.spell(term.value),
                set_by: source_word(term.source),
            };
            settings.insert(key.spec().table_property?, setting);
        }
        Some(Self {
            split_size: bins.split_size(),
            adapted: bins.is_adapted(),
            settings,
        })
    }
}
