//! What the explorer starts from, and what it leaves behind.

use std::sync::Arc;
use std::time::Duration;

use super::theme::Theme;
use crate::contents::Effort;
use crate::settings::{Reader, Settings};
use crate::source::Source;
use crate::summary::{Analysis, Thresholds};

/// What the explorer shows first.
#[derive(Clone, Copy, PartialEq)]
pub enum Opening {
    Files,
    /// The allocation before its first step, where the picture says how to read it.
    Lesson,
    Comparison,
}

pub struct Launch {
    pub title: String,
    pub source: Source,
    pub settings: Settings,
    /// `None` lets the files choose.
    pub reader: Option<Reader>,
    pub opening: Opening,
    pub thresholds: Thresholds,
    /// How much may be read to count rows, until a key changes it.
    pub effort: Effort,
    pub poll: Option<Duration>,
    pub theme: Theme,
    pub uses_mouse: bool,
}

/// What was on screen when the explorer ended.
pub struct LastAnswer {
    pub settings: Settings,
    /// The readers of the headline.
    pub readers: Vec<Reader>,
    /// Whether `plan` would choose those readers by itself.
    pub has_default_readers: bool,
    /// `None` if the first scan had not ended.
    pub analysis: Option<Arc<Analysis>>,
    pub signal: Option<u8>,
}
