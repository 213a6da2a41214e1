//! What the user gave that says how a store is reached.

use super::waits::Waits;
use crate::spark::settings::Settings;
use crate::support::cancel::Cancel;

/// It has no `Debug`, since the settings can hold secrets.
#[derive(Clone)]
pub struct Access {
    pub settings: Settings,
    /// `--instance-credentials`: a cloud machine's metadata address may be asked.
    pub asks_instance: bool,
    /// `--anonymous`: no credentials are looked for or sent, as for a public bucket.
    pub is_anonymous: bool,
    /// Ends the waits between retries.
    pub cancel: Cancel,
    /// Where the store's clients note why they wait.
    pub waits: Waits,
}

impl Access {
    /// With none of the flags.
    pub fn new(settings: &Settings) -> Self {
        Self {
            settings: settings.clone(),
            asks_instance: false,
            is_anonymous: false,
            cancel: Cancel::default(),
            waits: Waits::default(),
        }
    }
}
