//! What the list of datasets starts from.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use crate::answer::lake::{LakeLimits, LakeQuestion};
use crate::input::lake::{Lake, Place};
use crate::ui::tui::launch::Launch;
use crate::ui::tui::theme::Theme;

type OpenDataset = dyn Fn(&Place) -> Result<Launch> + Send + Sync;

pub struct LakeLaunch {
    pub title: String,
    pub lake: Arc<Lake>,
    pub question: LakeQuestion,
    pub limits: LakeLimits,
    /// It may ask a store, and so runs off the screen's thread.
    pub open: Arc<OpenDataset>,
    pub poll: Option<Duration>,
    pub theme: Theme,
    pub uses_mouse: bool,
}
