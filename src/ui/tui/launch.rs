//! What the explorer starts from, and what it leaves behind.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::theme::Theme;
use crate::answer::analysis::{Analysis, Thresholds};
use crate::answer::job::{CheckedScan, Job};
use crate::input::lake::Place;
use crate::input::rows::CountMode;
use crate::input::{OpenInput, Source};
use crate::spark::files::InputTree;
use crate::spark::settings::{Reader, Settings};

/// What the explorer shows first.
#[derive(Clone, Copy, PartialEq)]
pub enum Opening {
    Files,
    /// The allocation before its first step, where the picture says how to read it.
    Lesson,
    ReaderComparison,
}

pub struct Launch {
    pub title: String,
    pub input: OpenInput,
    /// What the input is at the start.
    pub source: Source,
    pub settings: Settings,
    /// `None` lets the files choose.
    pub reader: Option<Reader>,
    pub opening: Opening,
    pub thresholds: Thresholds,
    /// How much may be read to count rows, until a key changes it.
    pub count_mode: CountMode,
    pub poll: Option<Duration>,
    pub theme: Theme,
    pub uses_mouse: bool,
}

/// The scans of a job's event log.
pub struct JobLaunch {
    pub title: String,
    /// It has at least one step.
    pub job: Arc<Job>,
    /// The index of the scan to open at once.
    pub first: Option<usize>,
    /// Lists the files of the scan with this index, and compares its tasks with their plan.
    pub open: Arc<dyn Fn(usize) -> Result<OpenedScan> + Send + Sync>,
    pub theme: Theme,
    pub uses_mouse: bool,
}

pub struct OpenedScan {
    pub launch: Launch,
    pub tree: Arc<InputTree>,
    pub scan: Arc<CheckedScan>,
}

pub struct Exited {
    /// `None` if no scan was opened.
    pub explored: Option<LastAnswer>,
    /// The dataset of a lake that was explored.
    pub dataset: Option<Place>,
    pub signal: Option<u8>,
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
    pub scan: Option<Arc<CheckedScan>>,
}
