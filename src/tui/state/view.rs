//! What is shown, apart from the data: the focus, the prompt, and where things were drawn.

use std::time::{Duration, Instant};

use ratatui::layout::{Position, Rect, Size};

use super::Cursor;
use crate::settings::{Key, Reader, Settings};
use crate::tui::layout::{self, Pane};
use crate::tune::Language;

/// How long a change, or a message, stays marked.
pub const MOMENT: Duration = Duration::from_secs(4);

#[derive(Clone, Copy, PartialEq)]
pub enum Overlay {
    Help,
    Snippet(Language),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Question {
    Value(Key),
    Filter,
    Goal,
}

pub struct Prompt {
    pub question: Question,
    pub text: String,
    pub error: Option<String>,
}

/// What a click on a part of the screen means.
#[derive(Clone, Copy)]
pub enum Target {
    Pane(Pane),
    /// The list inside a pane.
    Rows(Pane),
    Setting(Key),
    Reader(Reader),
}

pub struct View {
    pub size: Size,
    pub focus: Pane,
    /// The linked pane that Esc returns to.
    pub home: Pane,
    pub is_zoomed: bool,
    pub setting: Key,
    pub overlay: Option<Overlay>,
    pub overlay_scroll: Cursor,
    /// For the panes that the selection does not link.
    pub scrolls: [Cursor; Pane::ALL.len()],
    /// The snippet that the open overlay last put on the clipboard.
    pub copied: Option<String>,
    pub prompt: Option<Prompt>,
    pub message: Option<(String, Instant)>,
    /// The counts that have just been replaced.
    pub former_counts: Vec<(Reader, usize, Instant)>,
    /// Later ones lie on top.
    pub targets: Vec<(Rect, Target)>,
}

impl View {
    pub fn new(focus: Pane, setting: Key) -> Self {
        let (
            size,
            is_zoomed,
            overlay,
            overlay_scroll,
            scrolls,
            copied,
            prompt,
            message,
            former_counts,
            targets,
        ) = Default::default();
        Self {
            size,
            focus,
            home: Pane::Files,
            is_zoomed,
            setting,
            overlay,
            overlay_scroll,
            scrolls,
            copied,
            prompt,
            message,
            former_counts,
            targets,
        }
    }

    pub fn visible(&self) -> &'static [Pane] {
        layout::visible(self.size, self.focus, self.is_zoomed)
    }

    pub fn focus_on(&mut self, pane: Pane) {
        (self.focus, self.overlay) = (pane, None);
        if pane as usize <= Pane::Partitions as usize {
            self.home = pane;
        }
    }

    pub fn show(&mut self, overlay: Overlay) {
        (self.overlay, self.overlay_scroll, self.copied) = (Some(overlay), Cursor::default(), None);
    }

    pub fn ask(&mut self, question: Question, text: String) {
        self.prompt = Some(Prompt {
            question,
            text,
            error: None,
        });
    }

    pub fn say(&mut self, message: impl Into<String>) {
        self.message = Some((message.into(), Instant::now()));
    }

    pub fn target_at(&self, position: Position) -> Option<(Rect, Target)> {
        self.targets
            .iter()
            .rev()
            .find(|(area, _)| area.contains(position))
            .copied()
    }
}

/// The settings row: the reader's own first, then those of its neighbours, and any other that was given.
pub fn row_keys(reader: Reader, settings: &Settings) -> Vec<Key> {
    use Key::*;
    let mut keys = reader.formula_keys().to_vec();
    keys.extend(reader.whole_file_key());
    let shared: &[Key] = match reader.is_dataframe() {
        true => &[Cores, RecursiveLookup],
        false => &[
            Cores,
            Recursive,
            Nodes,
            Racks,
            Replication,
            Seed,
            MinPartitions,
            BlockSize,
            SplitMin,
            SplitMax,
            MinPerNode,
            MinPerRack,
        ],
    };
    let given = settings
        .given_keys()
        .filter(|key| key.spec().unit != crate::settings::Unit::Text)
        .filter(|&key| reader.uses(key) || settings.bad_value(key).is_some());
    for key in shared
        .iter()
        .copied()
        .chain(given)
        .chain([SmallSize, CompactSize])
    {
        if !keys.contains(&key) {
            keys.push(key);
        }
    }
    keys
}
