//! How things are shown, apart from the data: the focus, the overlay, the prompt, and where things were drawn.

use std::time::{Duration, Instant};

use ratatui::layout::{Position, Rect, Size};

use super::prompt::Prompt;
use crate::answer::tune::Language;
use crate::spark::settings::{Key, Reader};
use crate::ui::tui::cursor::Cursor;
use crate::ui::tui::layout::{self, Pane};

/// How long a message, a former count or a new file's mark stays on screen.
pub const NOTICE_TIME: Duration = Duration::from_secs(4);

/// What covers the panes.
#[derive(Clone, Copy, PartialEq)]
pub enum Overlay {
    Help,
    AllSettings,
    Snippet(Language),
    /// The tasks of an event log's scan, beside the predicted ones.
    RealTasks,
    CompactionCode,
    WriteForecast,
}

#[derive(Clone, Copy)]
pub enum Clickable {
    Pane(Pane),
    Setting(Key),
    AllSettings,
    Reader(Reader),
}

pub struct ClickArea {
    pub area: Rect,
    pub meaning: Clickable,
}

pub struct Message {
    pub text: String,
    since: Instant,
}

/// A reader's count of partitions before its latest change.
pub struct FormerCount {
    pub reader: Reader,
    pub count: usize,
    since: Instant,
}

/// The cursors of the panes that do not share the selection.
#[derive(Default)]
pub struct Scrolls {
    pub folders: Cursor,
    pub findings: Cursor,
    pub readers: Cursor,
    pub tune: Cursor,
    pub overlay: Cursor,
}

pub struct View {
    pub size: Size,
    pub focus: Pane,
    /// The linked pane that Esc returns to.
    pub home: Pane,
    pub is_zoomed: bool,
    /// Whether pane 3 shows the log instead of the picture.
    pub shows_log: bool,
    /// The selected setting.
    pub setting: Key,
    /// The setting was changed with + or -, and its plan has not come yet.
    pub awaits_adjusted_plan: bool,
    pub overlay: Option<Overlay>,
    pub scrolls: Scrolls,
    /// The snippet that the open overlay last put on the clipboard.
    pub copied: Option<String>,
    pub prompt: Option<Prompt>,
    pub message: Option<Message>,
    pub former_counts: Vec<FormerCount>,
    pub click_areas: Vec<ClickArea>,
}

impl View {
    pub fn new(focus: Pane, setting: Key) -> Self {
        Self {
            size: Size::default(),
            focus,
            home: if focus.is_linked() {
                focus
            } else {
                Pane::Files
            },
            is_zoomed: false,
            shows_log: false,
            setting,
            awaits_adjusted_plan: false,
            overlay: None,
            scrolls: Scrolls::default(),
            copied: None,
            prompt: None,
            message: None,
            former_counts: vec![],
            click_areas: vec![],
        }
    }

    pub fn visible_panes(&self) -> &'static [Pane] {
        layout::visible(self.size, self.focus, self.is_zoomed)
    }

    pub fn shows(&self, pane: Pane) -> bool {
        self.visible_panes().contains(&pane)
    }

    pub fn shows_timeline(&self) -> bool {
        self.is_zoomed && self.focus == Pane::Partitions
    }

    pub fn focus_on(&mut self, pane: Pane) {
        self.focus = pane;
        self.overlay = None;
        if pane.is_linked() {
            self.home = pane;
        }
    }

    pub fn open(&mut self, overlay: Overlay) {
        self.overlay = Some(overlay);
        self.scrolls.overlay = Cursor::default();
        self.copied = None;
    }

    pub fn toggle(&mut self, overlay: Overlay) {
        if self.overlay == Some(overlay) {
            self.overlay = None;
        } else {
            self.open(overlay);
        }
    }

    pub fn say(&mut self, text: impl Into<String>) {
        self.message = Some(Message {
            text: text.into(),
            since: Instant::now(),
        });
    }

    /// `count` is `None` where the reader had no plan.
    pub fn note_former_count(&mut self, reader: Reader, count: Option<usize>) {
        self.former_counts.retain(|former| former.reader != reader);
        if let Some(count) = count {
            self.former_counts.push(FormerCount {
                reader,
                count,
                since: Instant::now(),
            });
        }
    }

    pub fn expire_messages(&mut self) {
        self.message
            .take_if(|message| message.since.elapsed() > NOTICE_TIME);
        self.former_counts
            .retain(|former| former.since.elapsed() <= NOTICE_TIME);
    }

    pub fn clickable_at(&self, position: Position) -> Option<Clickable> {
        let mut areas = self.click_areas.iter();
        Some(areas.find(|own| own.area.contains(position))?.meaning)
    }
}
