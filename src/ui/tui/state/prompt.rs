//! The line in which the user types a value, a filter, a where clause, a write's keys or a goal.

use crossterm::event::{Event, KeyEvent};
use tui_input::backend::crossterm::to_input_request;
use tui_input::{Input, InputRequest};

use crate::spark::settings::Key;

/// In characters. A where clause has its own limit, and must never be shortened unseen.
const LONGEST_ANSWER: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum PromptFor {
    Value(Key),
    Filter,
    Clause,
    WriteKeys,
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
        if self.purpose == PromptFor::Clause {
            self.paste_clause(text);
            return;
        }
        let characters = text.chars().filter(|character| !character.is_control());
        for character in characters.take(LONGEST_ANSWER) {
            self.edit(InputRequest::InsertChar(character));
        }
    }

    /// SQL is often written on several lines, and their ends part words.
    fn paste_clause(&mut self, text: &str) {
        let mut characters = self.editor.value().chars();
        let mut value: String = characters.by_ref().take(self.editor.cursor()).collect();
        value.push_str(&text.replace(char::is_control, " "));
        let caret = value.chars().count();
        value.push_str(characters.as_str());
        self.editor = Input::new(value).with_cursor(caret);
        self.error = None;
    }

    fn edit(&mut self, edit: InputRequest) {
        let is_full = self.purpose != PromptFor::Clause
            && self.editor.value().chars().count() >= LONGEST_ANSWER;
        if is_full && matches!(edit, InputRequest::InsertChar(_) | InputRequest::Yank) {
            return;
        }
        self.editor.handle(edit);
        self.error = None;
    }
}
