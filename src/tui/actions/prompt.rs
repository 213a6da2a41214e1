//! Typing a value, a filter or a target.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::tui::layout::Pane;
use crate::tui::state::{Question, State};
use crate::tune::Goal;

const LONGEST: usize = 200;

pub fn press(state: &mut State, key: KeyEvent) {
    let has_control = key.modifiers.contains(KeyModifiers::CONTROL);
    match key.code {
        KeyCode::Enter => submit(state),
        KeyCode::Esc => {
            edit(state, String::clear);
            state.view.prompt = None;
        }
        KeyCode::Char('u') if has_control => edit(state, String::clear),
        KeyCode::Backspace => edit(state, erase_last),
        // Some terminals send Backspace this way.
        KeyCode::Char('h') if has_control => edit(state, erase_last),
        KeyCode::Char(c) if !has_control => paste(state, c.encode_utf8(&mut [0; 4])),
        _ => {}
    }
}

fn erase_last(text: &mut String) {
    text.pop();
}

pub fn paste(state: &mut State, pasted: &str) {
    edit(state, |text| {
        text.extend(
            pasted
                .chars()
                .filter(|c| !c.is_control())
                .take(LONGEST.saturating_sub(text.chars().count())),
        )
    });
}

fn edit(state: &mut State, change: impl FnOnce(&mut String)) {
    let Some(prompt) = &mut state.view.prompt else {
        return;
    };
    change(&mut prompt.text);
    prompt.error = None;
    if prompt.question == Question::Filter {
        state.request.filter.clone_from(&prompt.text);
    }
}

/// An empty answer resets the setting, or drops the target.
fn submit(state: &mut State) {
    let Some(mut prompt) = state.view.prompt.take() else {
        return;
    };
    let text = Some(prompt.text.trim()).filter(|text| !text.is_empty());
    let taken = match prompt.question {
        Question::Filter => Ok(()),
        Question::Value(key) => text
            .map(|text| key.parse(text))
            .transpose()
            .map(|value| state.request.settings.set(key, value)),
        Question::Goal => text.map(Goal::parse).transpose().map(|goal| {
            (state.tuning.goal, state.tuning.applies_when_ready) = (goal, false);
            state.view.focus_on(Pane::Tune);
        }),
    };
    if let Err(error) = taken {
        prompt.error = Some(error);
        state.view.prompt = Some(prompt);
    }
}
