//! The line in which the user types a value, a filter or a goal.

use crossterm::event::{Event, KeyEvent};
use tui_input::backend::crossterm::to_input_request;
use tui_input::{Input, InputRequest};

use crate::settings::Key;

/// In characters.
const LONGEST_ANSWER: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum PromptFor {
    Value(Key),
    Filter,
    Goal,
}

pub struct Prompt {
    pub purpose: PromptFor,
    pub editor: Input,
    /// Why the last answer was not taken.
    pub error: Option<String>,
}

impl Prompt {
    pub fn new(purpose: PromptFor, text: &str) -> Self {
        Self {
            purpose,
            editor: text.into(),
            error: None,
        }
    }

    pub fn press(&mut self, key: KeyEvent) {
        if let Some(edit) = to_input_request(&Event::Key(key)) {
            self.edit(edit);
        }
    }

    pub fn paste(&mut self, text: &str) {
        let characters = text.chars().filter(|character| !character.is_control());
        for character in characters.take(LONGEST_ANSWER) {
            self.edit(InputRequest::InsertChar(character));
        }
    }

    fn edit(&mut self, edit: InputRequest) {
        let is_full = self.editor.value().chars().count() >= LONGEST_ANSWER;
        if is_full && matches!(edit, InputRequest::InsertChar(_) | InputRequest::Yank) {
            return;
        }
        self.editor.handle(edit);
        self.error = None;
    }
}
